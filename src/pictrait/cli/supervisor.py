"""Keeps the home's services running, each in a process of its own."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial

from pictrait.cli.interruption import Interrupted
from pictrait.cli.output import progress_bar, remark, warn
from pictrait.runtime.child_services import Children
from pictrait.runtime.discovery import claim, find, supervise
from pictrait.runtime.keys.credentials import home_key_file
from pictrait.runtime.ports import listen, tcp_listener
from pictrait.runtime.readiness import wait_until_ready
from pictrait.runtime.services import GRPC_SERVICES
from pictrait.runtime.settings import Settings

_LONGEST_PAUSE_SECONDS = 60


class Supervisor:
    def __init__(self, settings: Settings, children: Children, locks: ExitStack) -> None:
        self.settings = settings
        self.children = children
        self._locks = locks

    def start(self, *services: str) -> None:
        for service in services:
            self._locks.enter_context(supervise(service, self.settings))
            # Waits for the service of a server that was just killed, whose address would pass for this one's.
            with claim(service, self.settings):
                pass
        for service in services:
            self.children.start(service)

    def wait_for(self, service: str) -> str:
        with progress_bar() as progress:
            address = wait_until_ready(service, self.settings, partial(self.children.has_ended, service), progress)
        # Links and clients must go on working if the service is restarted.
        self.children.environment[f"PICTRAIT_PORTS__{service.upper()}"] = address.rpartition(":")[2]
        return address

    def describe(self) -> None:
        addresses = {service: find(service, self.settings) for service in GRPC_SERVICES}
        if running := [f"{service} {address}" for service, address in addresses.items() if address]:
            remark(f"gRPC: {', '.join(running)}")
        if gateway := find("gateway", self.settings):
            remark(f"Console: http://{gateway}/console")
        if running and not self.settings.admin_key:
            remark(f"Admin key: in {home_key_file(self.settings, 'admin')}")

    def keep_running(self) -> None:
        """Restart whatever ends, more slowly if it keeps ending, until Ctrl-C."""
        remark("Press Ctrl-C to stop.")
        started = dict.fromkeys(self.children.processes, time.monotonic())
        pauses = dict.fromkeys(self.children.processes, 1.0)
        try:
            while True:
                time.sleep(0.2)
                for service in filter(self.children.has_ended, started):
                    age = time.monotonic() - started[service]
                    if age >= pauses[service]:
                        warn(f"The {service} service has stopped. Starting it again.")
                        was_steady = age > 2 * _LONGEST_PAUSE_SECONDS
                        pauses[service] = 1 if was_steady else min(2 * pauses[service], _LONGEST_PAUSE_SECONDS)
                        started[service] = time.monotonic()
                        self.children.start(service)
        except Interrupted:
            remark("Stopping.")


@contextmanager
def supervising(port: int | None, *, quiet: bool = False) -> Iterator[Supervisor]:
    environment = {} if port is None else {"PICTRAIT_PORTS__GATEWAY": str(port)}
    if quiet:
        environment["PICTRAIT_LOG_LEVEL"] = "warning"
    settings = Settings.load()
    if port and not find("gateway", settings):
        # Otherwise a port that is taken would show only after the slower services had started.
        with_port = settings.model_copy(update={"ports": {"gateway": port}})
        listen("gateway", with_port, partial(tcp_listener, settings)).close()
    with ExitStack() as locks, closing(Children(environment)) as children:
        yield Supervisor(settings, children, locks)
