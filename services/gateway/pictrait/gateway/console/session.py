"""Signing in and out. The Keys API holds the sessions, so every replica of the gateway knows when one has ended.

A session's secret is split into two random halves. The browser keeps one in a cookie that no script can read, and the
other in the storage of the gateway's origin, which no other site can read. A cookie alone would not do: browsers send
it to every port of a host. A call must bring both halves, so it cannot be forged from another site either.
"""

import re
import secrets
import time
from http import HTTPStatus

from grpc.aio import AioRpcError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from pictrait.api.keys.v1.keys_pb2 import EndSessionRequest, StartSessionRequest
from pictrait.gateway.api.request_checks import secret_of
from pictrait.gateway.api.route import PRIVATE
from pictrait.gateway.api.routes.keys import keys
from pictrait.gateway.backend import Backend
from pictrait.gateway.problems import problem_of
from pictrait.runtime.errors import ForbiddenError, UnauthenticatedError

_HEADER = "x-console-session"
_PATH = "/console"
_SECRET = re.compile(rb"[!-~]+")


async def sign_in(request: Request, backend: Backend) -> Response:
    _refuse_other_sites(request)
    session = await backend.call(keys("StartSession"), StartSessionRequest(), secret_of(request, "viewer"))
    half = secrets.token_bytes(len(session.secret))
    response = JSONResponse({"session": half.hex()}, headers=PRIVATE)
    response.set_cookie(
        _cookie_name(request),
        _joined(session.secret.encode(), half).hex(),
        max_age=session.expire_time.seconds - int(time.time()),
        path=_PATH,
        # The page's own origin tells of HTTPS that ends at a proxy.
        secure=request.headers.get("origin", request.url.scheme).startswith("https"),
        httponly=True,
        samesite="strict",
    )
    return response


async def sign_out(request: Request, backend: Backend) -> Response:
    try:
        await backend.call(keys("EndSession"), EndSessionRequest(), session_secret(request))
    except (UnauthenticatedError, AioRpcError) as error:
        # A session that has already ended is no failure.
        if problem_of(error).status != HTTPStatus.UNAUTHORIZED:
            raise
    response = Response(status_code=204)
    response.delete_cookie(_cookie_name(request), path=_PATH)
    return response


def session_secret(request: Request) -> str:
    _refuse_other_sites(request)
    half = request.headers.get(_HEADER, "")
    if not half and request.method == "GET":
        # A picture, a frame or a download cannot send a header.
        half = request.query_params.get("session", "")
    try:
        secret = _joined(bytes.fromhex(request.cookies.get(_cookie_name(request), "")), bytes.fromhex(half))
    except ValueError:
        secret = b""
    if not _SECRET.fullmatch(secret):
        raise UnauthenticatedError("You are signed out. Sign in again at /console.")
    return secret.decode()


def _joined(one: bytes, other: bytes) -> bytes:
    return bytes(a ^ b for a, b in zip(one, other, strict=True))


def _cookie_name(request: Request) -> str:
    """Two gateways on one host share a cookie jar."""
    return f"pictrait-session-{request.url.port or 0}"


def _refuse_other_sites(request: Request) -> None:
    if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
        raise ForbiddenError("Only the console's own pages may make this call. Other programs call /v1 with a key.")
