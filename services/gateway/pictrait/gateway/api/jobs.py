"""Calls on a job, which go to the service that its id names."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress
from dataclasses import replace

from grpc.aio import AioRpcError
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from pictrait.gateway.api.reply_json import json_of
from pictrait.gateway.api.route import PRIVATE, Route
from pictrait.gateway.backend import Backend, Rpc
from pictrait.gateway.problems import problem_of
from pictrait.runtime.errors import PictraitError
from pictrait.runtime.services import JOB_HELPERS

# Under the minute after which proxies and clients tend to give up on a silent request.
_WAIT_SECONDS = 50
# Otherwise nginx holds lines back until it has a buffer full of them.
_UNBUFFERED = {"X-Accel-Buffering": "no"}


class OnJob(Route):
    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        return await self.reply(await backend.call(self.host(request), await self.read(request), secret))

    def host(self, request: Request) -> Rpc:
        """An id that names no service goes to the route's own, which checks the key and finds no such job."""
        service = request.path_params["id"].partition("-")[0]
        return replace(self.rpc, service=service) if service in JOB_HELPERS else self.rpc


class Wait(OnJob):
    name = "WaitForJob"
    description = f"Returns the job once it is done, or as it stands after {_WAIT_SECONDS} seconds. Check `done`."

    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        message = await self.read(request)
        async with aclosing(backend.stream(self.host(request), message, secret)) as states:
            latest = await anext(states)
            with suppress(TimeoutError):
                async with asyncio.timeout(_WAIT_SECONDS):
                    async for state in states:
                        latest = state
        return await self.reply(latest)


class Watch(OnJob):
    media_type = "application/x-ndjson"
    compressed = False

    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        states = backend.stream(self.host(request), await self.read(request), secret)
        first = await anext(states)

        async def lines() -> AsyncIterator[bytes]:
            async with aclosing(states):
                yield json_of(first) + b"\n"
                try:
                    async for state in states:
                        yield json_of(state) + b"\n"
                except (AioRpcError, PictraitError) as error:
                    yield bytes(problem_of(error).response().body) + b"\n"

        return StreamingResponse(lines(), headers={**PRIVATE, **_UNBUFFERED}, media_type=self.media_type)
