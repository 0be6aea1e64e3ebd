"""The gateway as a process."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager, aclosing, nullcontext
from typing import cast

import uvicorn

from pictrait.gateway.app import create_app
from pictrait.gateway.backend import Backend
from pictrait.gateway.connections import ClientConnection
from pictrait.gateway.settings import GatewaySettings
from pictrait.gateway.telemetry import watched
from pictrait.runtime.logs import log
from pictrait.runtime.ports import listen, tcp_listener
from pictrait.runtime.settings import Settings
from pictrait.runtime.telemetry.metrics import set_healthy

_GRACE_SECONDS = 5
_TICKS_PER_SECOND = 10


async def serve(settings: Settings, announce: Callable[[int], None], stopping: asyncio.Event) -> None:
    own = GatewaySettings.load()
    listener = listen("gateway", settings, lambda port: tcp_listener(settings, port))
    async with aclosing(Backend(settings, own)) as backend:
        config = uvicorn.Config(
            watched(create_app(backend)),
            http=ClientConnection,
            ws="none",
            lifespan="off",
            # An access log would hold respondents' addresses.
            access_log=False,
            log_config=None,
            log_level="error",
            server_header=False,
            headers=[("x-content-type-options", "nosniff")],
            proxy_headers=bool(own.trusted_proxies),
            forwarded_allow_ips=own.trusted_proxies,
            timeout_keep_alive=own.max_silent_seconds,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        await _Server(config, lambda: announce(listener.getsockname()[1]), stopping).serve([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, announce: Callable[[], None], stopping: asyncio.Event) -> None:
        super().__init__(config)
        self._announce = announce
        self._stopping = stopping

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        """The process owns the signals."""
        return nullcontext()

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._announce()
        set_healthy(True)
        log.info("ready")

    async def on_tick(self, counter: int) -> bool:
        if counter % _TICKS_PER_SECOND == 0:
            for connection in list(self.server_state.connections):
                cast(ClientConnection, connection).drop_if_stalled(self.config.timeout_keep_alive)
        return await super().on_tick(counter) or self._stopping.is_set()
