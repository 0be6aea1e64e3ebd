"""Which port a service listens on."""

import socket
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.services import USUAL_PORTS
from pictrait.runtime.settings import Settings

Bound = TypeVar("Bound")


def listen(service: str, settings: Settings, bind: Callable[[int], Bound]) -> Bound:
    """Bind the port in the settings; with none there, the service's usual port or else any free one."""
    ports = [settings.ports[service]] if service in settings.ports else [USUAL_PORTS[service], 0]
    if settings.private_run:
        ports = [0]
    for port in ports:
        # Sockets raise the first and gRPC the second.
        with suppress(OSError, RuntimeError):
            return bind(port)
    raise PreconditionError(
        f"The {service} service cannot listen on {settings.host}, port {ports[0]}: the port is in use, or the address "
        "is not this machine's. Choose another."
    )


def tcp_listener(settings: Settings, port: int) -> socket.socket:
    return socket.create_server(
        (settings.host, port), family=socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    )
