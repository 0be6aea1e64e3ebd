"""Published pictures, straight from the blob store's public prefix."""

import re
from contextlib import suppress

from cachetools import TTLCache
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pictrait.gateway.backend import Backend
from pictrait.runtime.blobs import PUBLIC, open_blobs
from pictrait.runtime.errors import NotFoundError

_NAME = re.compile(r"[0-9a-f]{64}\.webp")
# A picture's name is the hash of its bytes, so it never changes.
# It is public, and an embedding site's share card draws it on a canvas.
_HEADERS = {"Cache-Control": "public, max-age=31536000, immutable", "Access-Control-Allow-Origin": "*"}
# A respondent loads five pictures for each answer. A deleted quiz's pictures outlast it by these seconds.
_CACHE_BYTES = 32_000_000
_CACHE_SECONDS = 10


def route(backend: Backend) -> Route:
    blobs = open_blobs(backend.settings)
    recent: TTLCache[str, bytes] = TTLCache(_CACHE_BYTES, _CACHE_SECONDS, getsizeof=len)

    async def read(name: str) -> bytes:
        if _NAME.fullmatch(name):
            with suppress(FileNotFoundError):
                stored = await blobs.get_async(f"{PUBLIC}/{name}")
                return bytes(await stored.bytes_async())
        raise NotFoundError("No published quiz has this picture.")

    async def picture(request: Request) -> Response:
        name = request.path_params["name"]
        if (webp := recent.get(name)) is None:
            webp = await read(name)
            if len(webp) <= _CACHE_BYTES:
                recent[name] = webp
        return Response(webp, headers=_HEADERS, media_type="image/webp")

    return Route("/pictures/{name}", picture)
