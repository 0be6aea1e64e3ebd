"""Signing in with no database.

The key is split into two random halves. The browser keeps one in a cookie that no script can read, and the other in the
storage of the gateway's origin, which no other site can read. A cookie alone would not do: browsers send it to every
port of a host. A call must bring both halves, so it cannot be forged from another site either.
"""

import secrets

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from pictrait.gateway.api.request_checks import admit, secret_of
from pictrait.gateway.api.route import PRIVATE
from pictrait.gateway.backend import Backend
from pictrait.runtime.errors import ForbiddenError, UnauthenticatedError

_HEADER = "x-console-session"
_PATH = "/console"
_LIFETIME_SECONDS = 12 * 3600


async def sign_in(request: Request, backend: Backend) -> Response:
    _refuse_other_sites(request)
    key = secret_of(request, "viewer")
    await admit(backend, key, "viewer")
    half = secrets.token_bytes(len(key))
    response = JSONResponse({"session": half.hex()}, headers=PRIVATE)
    response.set_cookie(
        _cookie_name(request),
        _joined(key.encode(), half).hex(),
        max_age=_LIFETIME_SECONDS,
        path=_PATH,
        # The page's own origin tells of HTTPS that ends at a proxy.
        secure=request.headers.get("origin", request.url.scheme).startswith("https"),
        httponly=True,
        samesite="strict",
    )
    return response


def sign_out(request: Request) -> Response:
    _refuse_other_sites(request)
    response = Response(status_code=204)
    response.delete_cookie(_cookie_name(request), path=_PATH)
    return response


def key_of(request: Request) -> bytes:
    _refuse_other_sites(request)
    half = request.headers.get(_HEADER, "")
    if not half and request.method == "GET":
        # A picture, a frame or a download cannot send a header.
        half = request.query_params.get("session", "")
    try:
        key = _joined(bytes.fromhex(request.cookies.get(_cookie_name(request), "")), bytes.fromhex(half))
    except ValueError:
        key = b""
    if not key:
        raise UnauthenticatedError("You are signed out. Sign in again at /console.")
    return key


def _joined(one: bytes, other: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(one, other, strict=True))


def _cookie_name(request: Request) -> str:
    """Two gateways on one host share a cookie jar."""
    return f"pictrait-console-{request.url.port or 0}"


def _refuse_other_sites(request: Request) -> None:
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise ForbiddenError("Only the console's own pages may make this call. Other programs call /v1 with a key.")
