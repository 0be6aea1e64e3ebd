"""The console: one page, its scripts and styles, and the way from a signed-in browser to the ordinary API."""

from pathlib import Path
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Route
from starlette.types import Receive, Scope, Send

from pictrait.gateway.backend import Backend
from pictrait.gateway.console.session import session_secret, sign_in, sign_out
from pictrait.gateway.pages.static_files import static_route

_HEADERS = {
    # With Trusted Types and no policy, the browser refuses to parse any string as HTML.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; connect-src 'self'; "
        "frame-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def routes(backend: Backend) -> list[BaseRoute]:
    shell = Path(__file__).with_name("shell.html").read_bytes()

    async def page(request: Request) -> Response:
        return HTMLResponse(shell, headers=_HEADERS)

    async def session(request: Request) -> Response:
        return await (sign_in if request.method == "POST" else sign_out)(request, backend)

    return [
        Route("/console/session", session, methods=["POST", "DELETE"]),
        Route("/console/v1/{call:path}", _SignedInApi()),
        static_route("/console/static", Path(__file__).with_name("static")),
        Route("/console", page),
        Route("/console/{place:path}", page),
    ]


class _SignedInApi:
    """Turns a call under /console/v1 into the same call under /v1, with the session's secret."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        secret = session_secret(request)
        query = [(name, value) for name, value in request.query_params.multi_items() if name != "session"]
        headers = [(name, value) for name, value in scope["headers"] if name != b"authorization"]
        scope.update(
            path=scope["path"].removeprefix("/console"),
            path_params={},
            query_string=urlencode(query).encode(),
            headers=[*headers, (b"authorization", f"Bearer {secret}".encode())],
        )
        await request.app.router(scope, receive, send)
