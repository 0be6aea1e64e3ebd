"""A gRPC server with keys, health, reflection and a graceful stop, for a service to put its APIs on."""

import asyncio
import inspect
import ssl
from collections.abc import Callable, Coroutine
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any, TypeVar

import grpc
from google.protobuf.descriptor import FileDescriptor
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from pictrait.runtime.discovery import joined_address
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.interceptor import Context, Interceptor
from pictrait.runtime.keys.guard import Guard
from pictrait.runtime.keys.store import KeyStore
from pictrait.runtime.logs import log, log_failure
from pictrait.runtime.ports import listen
from pictrait.runtime.request_budget import RequestBudget
from pictrait.runtime.settings import Settings
from pictrait.runtime.telemetry.metrics import set_healthy

__all__ = ["Context", "Host", "OpenService"]

Servicer = TypeVar("Servicer")
OpenService = Callable[["Host"], AbstractAsyncContextManager[None]]
"""What each `pictrait.<service>.service` module has as `open_service`: it adds its APIs, yields once it is ready
to answer, and cleans up after the last call has ended."""

_CHECK_SECONDS = 2
_GRACE_SECONDS = 5


class Host:
    def __init__(self, service: str, settings: Settings) -> None:
        self.service = service
        self.settings = settings
        self.keys = KeyStore(settings)
        self.guard = Guard(self.keys, settings.key_calls_per_second)
        self._server = grpc.aio.server(
            interceptors=[Interceptor(self.guard, RequestBudget(settings.max_held_request_bytes))],
            options=[
                ("grpc.max_receive_message_length", settings.max_message_bytes),
                # A fixed window. The adaptive one grows until whole messages arrive that no call has asked for yet.
                ("grpc.http2.bdp_probe", 0),
                ("grpc.http2.lookahead_bytes", 1 << 20),
                ("grpc.so_reuseport", 0),
                # Callers may ping as often as they like. One that vanished gives up its streams within a minute.
                ("grpc.http2.max_ping_strikes", 0),
                ("grpc.keepalive_time_ms", 30_000),
                ("grpc.keepalive_timeout_ms", 30_000),
                ("grpc.http2.ping_timeout_ms", 30_000),
                # Clients look for new replicas only when a connection ends. Calls under way are left to finish.
                ("grpc.max_connection_age_ms", 120_000),
            ],
        )
        self._apis: list[str] = []
        self._checks: list[Callable[[], object]] = [self.keys.database.check]
        self._chores: list[tuple[Callable[[], object], float]] = []
        self._health = health.aio.HealthServicer()

    def add(self, add_to_server: Callable[[Servicer, Any], None], servicer: Servicer, proto: FileDescriptor) -> None:
        add_to_server(servicer, self._server)
        self._apis += [api.full_name for api in proto.services_by_name.values()]

    def require(self, check: Callable[[], object]) -> None:
        """The service is healthy only while `check`, a blocking or an async function, does not raise."""
        self._checks.append(check)

    def repeat(self, chore: Callable[[], object], every_seconds: float) -> None:
        """Run `chore` when the service starts, and then at intervals."""
        self._chores.append((chore, every_seconds))

    def bind(self) -> int:
        """Take a port. Calls that arrive before `serve` wait, instead of being refused."""
        return listen(self.service, self.settings, self._add_port)

    async def serve(self, open_service: OpenService, stopping: asyncio.Event) -> None:
        async with open_service(self):
            self.add(health_pb2_grpc.add_HealthServicer_to_server, self._health, health_pb2.DESCRIPTOR)
            reflection.enable_server_reflection([*self._apis, reflection.SERVICE_NAME], self._server)
            await self._update_health()
            await self._server.start()
            log.info("ready")
            chores = [*self._chores, (self._update_health, _CHECK_SECONDS)]
            tasks = [asyncio.create_task(_repeat(*chore, stopping)) for chore in chores]
            await stopping.wait()
            for task in tasks:
                task.cancel()
            await self._health.enter_graceful_shutdown()
            await self._server.stop(_GRACE_SECONDS)
        self.keys.database.close()

    def _add_port(self, port: int) -> int:
        address = joined_address(self.settings.host, port)
        cert = self.settings.tls_cert
        key = self.settings.tls_key
        if cert and key:
            try:
                # gRPC would say only that it cannot bind.
                ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(cert, key)
            except ssl.SSLError as error:
                raise InvalidInputError(
                    f"{cert} and {key} are not a certificate and its key ({error.reason})."
                ) from None
            credentials = grpc.ssl_server_credentials([(key.read_bytes(), cert.read_bytes())])
            return self._server.add_secure_port(address, credentials)
        if cert or key:
            raise InvalidInputError("Set both PICTRAIT_TLS_CERT and PICTRAIT_TLS_KEY, or neither.")
        return self._server.add_insecure_port(address)

    async def _update_health(self) -> None:
        status = health_pb2.HealthCheckResponse.SERVING
        try:
            for check in self._checks:
                await _run(check)
        except Exception as error:
            log.warning("not healthy", cause=str(error).partition("\n")[0])
            status = health_pb2.HealthCheckResponse.NOT_SERVING
        set_healthy(status == health_pb2.HealthCheckResponse.SERVING)
        for api in ("", *self._apis):
            await self._health.set(api, status)


def _run(work: Callable[[], object]) -> Coroutine[Any, Any, object]:
    return work() if inspect.iscoroutinefunction(work) else asyncio.to_thread(work)


async def _repeat(chore: Callable[[], object], every_seconds: float, stopping: asyncio.Event) -> None:
    while not stopping.is_set():
        try:
            await _run(chore)
        except Exception as error:
            log_failure("chore failed", error, chore=chore.__name__)
        with suppress(TimeoutError):
            await asyncio.wait_for(stopping.wait(), every_seconds)
