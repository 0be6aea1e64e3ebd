"""The gateway as a process."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing

import uvicorn

from pictrait.gateway.app import create_app
from pictrait.gateway.backend import Backend
from pictrait.gateway.connections import ClientConnection, counting_open_requests
from pictrait.gateway.settings import GatewaySettings
from pictrait.gateway.telemetry import with_telemetry
from pictrait.runtime.logs import log
from pictrait.runtime.ports import listen, tcp_listener
from pictrait.runtime.settings import Settings
from pictrait.runtime.telemetry.metrics import set_healthy

_GRACE_SECONDS = 5


async def serve(settings: Settings, announce: Callable[[int], None], stopping: asyncio.Event) -> None:
    own = GatewaySettings.load()
    listener = listen("gateway", settings, lambda port: tcp_listener(settings, port))
    async with aclosing(Backend(settings, own)) as backend:
        config = uvicorn.Config(
            counting_open_requests(with_telemetry(create_app(backend))),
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
        server = uvicorn.Server(config)
        stopper = asyncio.create_task(_stop_when_told(server, stopping))
        # The socket already listens, so a request that comes before uvicorn has started only waits for it.
        announce(listener.getsockname()[1])
        set_healthy(True)
        log.info("ready")
        await server.serve([listener])
        stopper.cancel()


async def _stop_when_told(server: uvicorn.Server, stopping: asyncio.Event) -> None:
    await stopping.wait()
    server.should_exit = True
