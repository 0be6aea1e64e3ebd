"""The respondent calls that are more than a plain route."""

import secrets
from typing import Any

from starlette.requests import Request
from starlette.responses import Response

from pictrait.api.quiz.v1 import attempts_pb2 as pb
from pictrait.gateway.api.downloads import attachment
from pictrait.gateway.api.reply_json import json_of
from pictrait.gateway.api.route import Route, json_response
from pictrait.gateway.backend import Backend


class Start(Route):
    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        # The address is held in memory for this alone: it is never stored, logged or sent on.
        backend.starts.spend(request.client.host if request.client else "")
        message: Any = await self.read(request)
        # The channel may send the call again, to another replica.
        message.request_id = message.request_id or secrets.token_hex(32)
        return await self.reply(await backend.call(self.rpc, message, secret))


class Answer(Route):
    # Compression would add a third to the gateway's work on this call. A minimal reply saves more bytes, for free.
    compressed = False
    extra_parameters = (
        {
            "name": "Prefer",
            "in": "header",
            "description": "`return=minimal` does what `minimal` does.",
            "schema": {"type": "string"},
        },
    )

    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        message: Any = await self.read(request)
        message.minimal |= "return=minimal" in request.headers.get("prefer", "")
        # Counted only once it has been read, so that a slow sender holds no place.
        with backend.answers.reserve():
            return json_response(json_of(await backend.call(self.rpc, message, secret)))


class AttemptCopy(Route):
    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        response = await super().respond(request, backend, secret)
        response.headers.update(attachment("my-answers.json"))
        return response


class OriginCheck(Route):
    compressed = False


class PreviewPicture(Route):
    media_type = "image/webp"
    compressed = False
    output = bytes

    async def reply(self, message: pb.PreviewPicture) -> Response:
        # It may show a real person's face, which must not stay on a rater's disk.
        headers = {"Cache-Control": "private, no-store", "Access-Control-Allow-Origin": "*"}
        return Response(message.webp, headers=headers, media_type=self.media_type)
