"""Liveness and readiness."""

import asyncio

from grpc.aio import AioRpcError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from pictrait.gateway.backend import Backend
from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.services import GRPC_SERVICES

# Under the one second that Kubernetes gives a probe, so that a stuck service cannot make the gateway look unready.
_CHECK_SECONDS = 0.7


def routes(backend: Backend) -> list[BaseRoute]:
    unready_while = backend.limits.unready_while

    async def alive(request: Request) -> Response:
        return JSONResponse({"alive": True})

    async def ready(request: Request) -> Response:
        found = await asyncio.gather(*(_state(backend, service) for service in GRPC_SERVICES))
        states = dict(zip(GRPC_SERVICES, found, strict=True))
        # Respondents need no other service.
        is_ready = states["quiz"] == "SERVING" and not (unready_while and unready_while.exists())
        return JSONResponse({"ready": is_ready, "services": states}, 200 if is_ready else 503)

    return [Route("/healthz", alive), Route("/readyz", ready)]


async def _state(backend: Backend, service: str) -> str:
    try:
        return await backend.health(service, _CHECK_SECONDS)
    except (AioRpcError, UnavailableError):
        return "UNREACHABLE"
