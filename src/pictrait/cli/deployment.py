"""The services that a command talks to: a named server's, the home's, or its own for as long as it runs."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import grpc

from pictrait.cli.output import progress_bar
from pictrait.runtime.channels import Connection, Stub, domain_errors
from pictrait.runtime.child_services import Children
from pictrait.runtime.discovery import PRIVATE_PREFIX, find
from pictrait.runtime.keys.credentials import home_key
from pictrait.runtime.readiness import wait_until_ready
from pictrait.runtime.settings import Settings


class Deployment:
    def __init__(self, settings: Settings, cleanup: ExitStack, children: Children | None = None) -> None:
        self.settings = settings
        self._cleanup = cleanup
        self._children = children
        self._connections: dict[str, Connection] = {}

    def connect(self, service: str) -> Connection:
        """Waits for a service on this machine that is still starting."""
        if service not in self._connections:
            address = self.settings.addresses.get(service) or self._wait_for(service)
            key = self.settings.key.get_secret_value() if self.settings.key else home_key(self.settings, "admin")
            self._connections[service] = self._cleanup.enter_context(closing(Connection(address, key, self.settings)))
        return self._connections[service]

    def link(self, path: str) -> str | None:
        """None if no gateway is running."""
        gateway = find("gateway", self.settings)
        scheme = "https" if self.settings.tls else "http"
        return f"{scheme}://{gateway}{path}" if gateway else None

    def _wait_for(self, service: str) -> str:
        with progress_bar() as progress:
            return wait_until_ready(service, self.settings, lambda: self._has_ended(service), progress)

    def _has_ended(self, service: str) -> bool:
        if self._children and service in self._children.processes:
            return self._children.has_ended(service)
        return find(service, self.settings) is None


@contextmanager
def reach(server: str | None, *services: str) -> Iterator[Deployment]:
    """Failed calls leave the block as domain errors."""
    settings = Settings.load()
    with ExitStack() as cleanup, domain_errors():
        if server:
            from pictrait.cli.remote import settings_for

            yield Deployment(settings_for(server, settings), cleanup)
            return
        children = None
        if absent := [service for service in services if not find(service, settings)]:
            private_run = cleanup.enter_context(TemporaryDirectory(prefix=PRIVATE_PREFIX, dir=settings.folder("run")))
            settings = settings.model_copy(update={"private_run": Path(private_run), "host": "127.0.0.1"})
            environment = {"PICTRAIT_PRIVATE_RUN": private_run, "PICTRAIT_HOST": "127.0.0.1"}
            children = cleanup.enter_context(closing(Children({**environment, "PICTRAIT_LOG_LEVEL": "warning"})))
            for service in absent:
                children.start(service)
        yield Deployment(settings, cleanup, children)


@contextmanager
def connected(server: str | None, service: str, *helpers: str) -> Iterator[Connection]:
    """helpers: the services that `service` will call, which are ready first."""
    with reach(server, service, *helpers) as deployment:
        for helper in helpers:
            deployment.connect(helper)
        yield deployment.connect(service)


@contextmanager
def calling(server: str | None, api: Callable[[grpc.Channel], Stub], service: str, *helpers: str) -> Iterator[Stub]:
    with connected(server, service, *helpers) as connection:
        yield connection.stub(api)
