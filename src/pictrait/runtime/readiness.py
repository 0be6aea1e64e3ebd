"""Waiting for a service on this machine to come up."""

import time
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

import grpc

from pictrait.runtime.channels import Connection
from pictrait.runtime.discovery import find, relay_start_progress
from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.progress import Progress, no_progress
from pictrait.runtime.settings import Settings

_POLL_SECONDS = 0.01


def wait_until_ready(
    service: str, settings: Settings, has_ended: Callable[[], bool], progress: Progress = no_progress
) -> str:
    """Returns the service's address. There is no time limit: a first start may have model weights to download."""
    while not has_ended():
        address = find(service, settings)
        # The gateway announces itself only once it answers.
        if address and (service == "gateway" or _answers(address, settings)):
            return address
        relay_start_progress(service, settings, progress)
        time.sleep(_POLL_SECONDS)
    raise UnavailableError(f"The {service} service could not start. Its log says why.")


def _answers(address: str, settings: Settings) -> bool:
    with closing(Connection(address, "", settings)) as connection, suppress(grpc.RpcError):
        # By its path and with an empty request, since the health stubs would tie a client to one protobuf release.
        check: Any = connection.stub(lambda channel: channel.unary_unary("/grpc.health.v1.Health/Check"))
        check(b"", timeout=1)
        return True
    return False
