"""RPCs that send a file as a stream of messages, for a browser to save or to show."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing
from typing import Any, ClassVar
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from pictrait.gateway.api.reply_json import json_of
from pictrait.gateway.api.route import PRIVATE, Route
from pictrait.gateway.backend import Backend

# A report holds researchers' text, so it gets no script, no network and no access to this origin.
_SANDBOX = "sandbox; default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'self'"


def attachment(file_name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{quote(file_name)}"'}


class Download(Route):
    """For messages with a `chunk`."""

    media_type = "application/octet-stream"
    compressed = False
    file_name: ClassVar[str] = "{sha256}"
    output: Any = bytes

    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        replies = backend.stream(self.rpc, await self.read(request), secret)
        # A refusal comes before the first chunk, while the status can still say so. A later failure breaks the
        # connection, so that no client takes part of a file for the whole.
        first = await anext(replies, self.rpc.reply_class())

        async def chunks() -> AsyncIterator[bytes]:
            async with aclosing(replies):
                yield await self.chunk_of(first)
                async for reply in replies:
                    yield await self.chunk_of(reply)

        name = self.file_name.format_map({"layout": "wide", **request.query_params, **request.path_params})
        return StreamingResponse(chunks(), 200, {**PRIVATE, **attachment(name)}, self.media_type)

    async def chunk_of(self, reply: Any) -> bytes:
        return bytes(reply.chunk)


class Export(Download):
    media_type = "text/csv"
    compressed = True
    file_name = "{quiz}-{layout}.csv"


class HeldOutExport(Export):
    file_name = "{quiz}-held-out.csv"


class StudyExport(Download):
    media_type = "application/zip"
    file_name = "{study}-tables.zip"


class VersionFile(Download):
    file_name = "{quiz}-{number}.pictrait"


class AttemptStream(Download):
    media_type = "application/x-ndjson"
    compressed = True
    file_name = "{quiz}-attempts.ndjson"
    description = "Sends all of a quiz's attempts, the oldest first. Each line of JSON holds a batch, as `attempts`."

    async def chunk_of(self, reply: Any) -> bytes:
        return await asyncio.to_thread(json_of, reply) + b"\n"


class _Shown(Download):
    """A file that a browser shows instead of saving."""

    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        response = await super().respond(request, backend, secret)
        disposition = response.headers["Content-Disposition"].replace("attachment", "inline", 1)
        response.headers.update({"Content-Disposition": disposition, "Content-Security-Policy": _SANDBOX})
        return response


class ReportPage(_Shown):
    media_type = "text/html"
    compressed = True
    file_name = "{quiz}-report.html"


class ReportData(_Shown):
    media_type = "application/json"
    compressed = True
    file_name = "{quiz}-report.json"
    output = dict[str, Any]


class Thumbnail(_Shown):
    media_type = "image/webp"
    file_name = "thumbnail.webp"

    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        response = await super().respond(request, backend, secret)
        response.headers["Cache-Control"] = "private, max-age=3600"
        return response
