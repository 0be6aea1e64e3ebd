"""The parts of an HTTP request: its credential, its bounded body and its checked fields."""

import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager

from pydantic import ValidationError
from starlette.requests import Request

from pictrait.api.keys.v1 import keys_pb2
from pictrait.gateway.backend import Backend, Rpc
from pictrait.runtime.admission import Reservation
from pictrait.runtime.errors import InvalidInputError, TooLargeError, UnauthenticatedError
from pictrait.runtime.keys.roles import check_role, no_key

SMALL_BYTES = 65_536
"""The most that is read from a caller whose key has not been checked, and that is converted on the event loop."""

CHECK_KEY = Rpc("quiz", keys_pb2.DESCRIPTOR.services_by_name["KeysService"].methods_by_name["CheckKey"])

_MAX_JSON_VALUES = 400_000
_BEARER = re.compile(r"bearer +([!-~]{1,1024}) *", re.IGNORECASE | re.ASCII)


def secret_of(request: Request, role: str) -> str:
    header = request.headers.get("authorization")
    if header is None:
        if role == "anyone":
            return ""
        raise no_key()
    if found := _BEARER.fullmatch(header):
        return found[1]
    raise UnauthenticatedError('The Authorization header must be "Bearer", a space, and the key or token.')


async def admit(backend: Backend, secret: str, role: str) -> None:
    """Refuse a key before its large body is read. The service that does the work checks it again."""
    key = await backend.call(CHECK_KEY, keys_pb2.CheckKeyRequest(), secret)
    check_role(key.role, role)


def may_be_large(request: Request) -> bool:
    return "transfer-encoding" in request.headers or _declared_bytes(request) > SMALL_BYTES


async def chunks_of(request: Request, max_bytes: int, name: str = "The request's body") -> AsyncIterator[bytes]:
    def check(size: int) -> None:
        if size > max_bytes:
            raise TooLargeError(f"{name} is larger than the limit of {max_bytes:,} bytes. Send less in one request.")

    check(_declared_bytes(request))
    received = 0
    async for chunk in request.stream():
        received += len(chunk)
        check(received)
        yield chunk


async def large_json(request: Request, max_bytes: int, reservation: Reservation) -> bytes:
    body = bytearray()
    values = 0
    async for chunk in chunks_of(request, max_bytes):
        body += chunk
        reservation.grow_to(len(body))
        # Counted without parsing: parsed, a two-byte value can take a kilobyte.
        values += sum(map(chunk.count, b",[{"))
        if values > _MAX_JSON_VALUES:
            raise TooLargeError(f"The body has more than {_MAX_JSON_VALUES:,} values. Send less in one request.")
    return bytes(body)


@contextmanager
def reporting_bad_fields(place: str) -> Iterator[None]:
    """Raise pydantic's first error as one that names its field. place: where the fields came from, such as "body"."""
    try:
        yield
    except ValidationError as error:
        raise InvalidInputError(_describe(error, place)) from None


def _describe(error: ValidationError, place: str) -> str:
    first = error.errors(include_url=False, include_context=False, include_input=False)[0]
    field = "".join(f"[{part}]" if isinstance(part, int) else f".{part[:80]}" for part in first["loc"]).lstrip(".")
    if first["type"] == "extra_forbidden":
        return f'The {place} has an unknown field "{field}". /docs lists the fields of this call.'
    where = f'The {place}, field "{field}"' if field else f"The {place}"
    return f"{where}: {first['msg'].removeprefix('Value error, ')}."


def _declared_bytes(request: Request) -> int:
    return int(request.headers.get("content-length", 0))
