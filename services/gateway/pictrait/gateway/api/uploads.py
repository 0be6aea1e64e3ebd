"""RPCs that take files."""

import asyncio
from collections.abc import AsyncIterator
from functools import cached_property
from types import GenericAlias
from typing import Any

from google.protobuf.message import Message
from starlette.requests import Request
from starlette.responses import Response

from pictrait.api.files.v1.files_pb2 import UploadFilesRequest
from pictrait.gateway.api.file_parts import pieces_of
from pictrait.gateway.api.json_shapes import input_shape, object_shape, output_shape
from pictrait.gateway.api.reply_json import json_of_results
from pictrait.gateway.api.request_checks import SMALL_BYTES, admit, reporting_bad_fields
from pictrait.gateway.api.route import Route, json_response
from pictrait.gateway.backend import Backend
from pictrait.runtime.admission import Reservation
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.limits import MAX_UPLOADED_FILES

# The results are held until the last photo is in, since most clients read nothing while they are still sending.
_MAX_PHOTOS = 1000


class _WithFiles(Route):
    takes_files = True
    extra_parameters = (
        {
            "name": "name",
            "in": "query",
            "description": "The name of a file that is sent as the raw body.",
            "schema": {"type": "string"},
        },
    )


class Upload(_WithFiles):
    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        await admit(backend, secret, self.role)
        pieces = pieces_of(
            request,
            max_raw_bytes=max(backend.settings.max_image_bytes, backend.settings.max_table_bytes),
            max_bytes=backend.limits.max_upload_bytes,
            max_files=MAX_UPLOADED_FILES,
        )
        messages = (UploadFilesRequest(**piece._asdict()) async for piece in pieces)
        [reply] = await backend.upload(self.rpc, messages, secret)
        return await self.reply(reply)


class Photo(_WithFiles):
    """For a request message with `image` and `name`. Its other fields come from the query."""

    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        await admit(backend, secret, self.role)
        max_bytes = backend.settings.max_image_bytes + SMALL_BYTES
        with backend.body_budget.reserve(0) as reservation:
            photos = [photo async for photo in self.photos(request, backend, max_bytes, reservation)]
            if len(photos) != 1:
                raise InvalidInputError(f"This call takes one photo, not {len(photos)}. /docs has the call for many.")
            return await self.reply(await backend.call(self.rpc, photos[0], secret))

    async def photos(
        self, request: Request, backend: Backend, max_bytes: int, reservation: Reservation
    ) -> AsyncIterator[Message]:
        query = {name: value for name, value in request.query_params.items() if name != "name"}
        with reporting_bad_fields("query"):
            options = self._other_fields.validate_python(query)
        limit = backend.settings.max_image_bytes
        image = bytearray()
        async for piece in pieces_of(request, max_raw_bytes=limit, max_bytes=max_bytes, max_files=_MAX_PHOTOS):
            # One byte past the limit is enough for the service to refuse this photo by name and go on to the next.
            image += piece.chunk[: limit + 1 - len(image)]
            reservation.grow_to(len(image))
            if piece.last:
                photo = self.rpc.request_class(image=bytes(image), name=piece.name, **options)
                image.clear()
                yield photo

    @cached_property
    def input(self) -> Any:
        return input_shape(self.rpc.method.input_type, frozenset({"image", "name"}))

    @cached_property
    def extra_parameters(self) -> tuple[dict[str, Any], ...]:  # type: ignore[override]
        options = [
            {"name": name, "in": "query", "description": schema.pop("description", ""), "schema": schema}
            for name, schema in self._other_fields.json_schema()["properties"].items()
        ]
        return (*_WithFiles.extra_parameters, *options)


class Photos(Photo):
    """For a stream of such messages, with a reply to each."""

    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        await admit(backend, secret, self.role)
        with backend.body_budget.reserve(0) as reservation:
            photos = self.photos(request, backend, backend.limits.max_upload_bytes, reservation)
            replies = await backend.upload(self.rpc, photos, secret)
        return json_response(await asyncio.to_thread(json_of_results, replies))

    @cached_property
    def output(self) -> Any:
        return object_shape(
            f"{self.name}Results", results=GenericAlias(list, output_shape(self.rpc.method.output_type))
        )
