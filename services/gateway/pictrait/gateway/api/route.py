"""One RPC as an HTTP call: fields from the path and from the query or a JSON body; the reply as JSON."""

import asyncio
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from google.protobuf.message import Message
from pydantic import TypeAdapter
from starlette.requests import Request
from starlette.responses import Response

from pictrait.gateway.api.json_shapes import input_shape, output_shape
from pictrait.gateway.api.proto_comments import comment
from pictrait.gateway.api.reply_json import json_of
from pictrait.gateway.api.request_checks import (
    SMALL_BYTES,
    admit,
    chunks_of,
    large_json,
    may_be_large,
    reporting_bad_fields,
)
from pictrait.gateway.backend import Backend, Rpc
from pictrait.runtime.errors import InvalidInputError

JSON = "application/json"
PRIVATE = {"Cache-Control": "no-store"}


@dataclass(frozen=True)
class Route:
    """A subclass changes how a call travels, and says so in the members that the OpenAPI document reads."""

    verb: str
    path: str
    rpc: Rpc

    media_type: ClassVar[str] = JSON
    takes_files: ClassVar[bool] = False
    compressed: ClassVar[bool] = True
    extra_parameters: ClassVar[tuple[dict[str, Any], ...]] = ()

    async def respond(self, request: Request, backend: Backend, secret: str) -> Response:
        has_large_body = self.role != "anyone" and self.has_body and may_be_large(request)
        if not has_large_body:
            message = await self.read(request)
            return await self.reply(await backend.call(self.rpc, message, secret))
        await admit(backend, secret, self.role)
        with backend.body_budget.reserve(0) as reservation:
            body = await large_json(request, backend.limits.max_json_bytes, reservation)
            message = await asyncio.to_thread(self._parsed, request, body)
            del body  # The call may be long.
            return await self.reply(await backend.call(self.rpc, message, secret))

    async def read(self, request: Request) -> Message:
        """For a call with no body, or a small one."""
        if self.has_body:
            chunks = [chunk async for chunk in chunks_of(request, SMALL_BYTES)]
            return self._parsed(request, b"".join(chunks))
        from_path = self._from_path(request)
        with reporting_bad_fields("query"):
            from_query = self._other_fields.validate_python(dict(request.query_params))
        return self._message(from_path, from_query)

    async def reply(self, message: Any) -> Response:
        if self.output is None:
            return Response(status_code=204)
        is_small = message.ByteSize() <= SMALL_BYTES
        return json_response(json_of(message) if is_small else await asyncio.to_thread(json_of, message))

    @property
    def has_body(self) -> bool:
        return self.verb not in ("GET", "DELETE")

    @property
    def name(self) -> str:
        return str(self.rpc.method.name)

    @property
    def role(self) -> str:
        return self.rpc.role

    @property
    def description(self) -> str:
        return comment(self.rpc.method.full_name)

    @cached_property
    def path_fields(self) -> frozenset[str]:
        return frozenset(re.findall(r"{(\w+)}", self.path))

    @cached_property
    def input(self) -> Any:
        """The shape of the fields that are not in the path."""
        return input_shape(self.rpc.method.input_type, self.path_fields)

    @cached_property
    def output(self) -> Any:
        """The shape of the reply, or None if there is none."""
        message = self.rpc.method.output_type
        return None if message.full_name == "google.protobuf.Empty" else output_shape(message)

    def _parsed(self, request: Request, body: bytes) -> Message:
        from_path = self._from_path(request)
        if request.scope["query_string"]:
            raise InvalidInputError("This call takes no query. Send its fields in a JSON body.")
        with reporting_bad_fields("body"):
            from_body = self._other_fields.validate_json(body or b"{}", strict=True)
        return self._message(from_path, from_body)

    def _from_path(self, request: Request) -> dict[str, Any]:
        with reporting_bad_fields("path"):
            return self._all_fields.validate_python(request.path_params)

    def _message(self, from_path: dict[str, Any], others: dict[str, Any]) -> Message:
        message: Message = self.rpc.request_class(**from_path, **others)
        return message

    @cached_property
    def _all_fields(self) -> TypeAdapter[dict[str, Any]]:
        return TypeAdapter(input_shape(self.rpc.method.input_type))

    @cached_property
    def _other_fields(self) -> TypeAdapter[dict[str, Any]]:
        """Checks the fields that are not in the path."""
        return TypeAdapter(self.input)


def json_response(body: bytes) -> Response:
    return Response(body, headers=PRIVATE, media_type=JSON)
