"""Waiting for a service on this machine to come up."""

import time
from collections.abc import Callable
from contextlib import closing, suppress

import grpc
from grpc_health.v1 import health_pb2, health_pb2_grpc

from pictrait.runtime.channels import Connection
from pictrait.runtime.discovery import find
from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.settings import Settings

_POLL_SECONDS = 0.01


def wait_until_ready(service: str, settings: Settings, has_ended: Callable[[], bool]) -> str:
    """Returns the service's address. There is no time limit: a first start may have model weights to download."""
    while not has_ended():
        address = find(service, settings)
        # The gateway announces itself only once it answers.
        if address and (service == "gateway" or _answers(address, settings)):
            return address
        time.sleep(_POLL_SECONDS)
    raise UnavailableError(f"The {service} service could not start. Its log says why.")


def _answers(address: str, settings: Settings) -> bool:
    with closing(Connection(address, "", settings)) as connection, suppress(grpc.RpcError):
        connection.stub(health_pb2_grpc.HealthStub).Check(health_pb2.HealthCheckRequest(), timeout=1)
        return True
    return False
