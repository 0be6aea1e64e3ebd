"""Which other sites' pages may call: those that a quiz lists, and any that holds a token for faces."""

from collections.abc import Collection

from cachetools import TTLCache
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pictrait.api.quiz.v1 import attempts_pb2 as pb
from pictrait.gateway.api.route import Route
from pictrait.gateway.api.routes.quiz import attempts
from pictrait.gateway.backend import Backend
from pictrait.gateway.problems import EXPECTED_ERRORS, problem_of
from pictrait.runtime.errors import ForbiddenError, PictraitError

_CHECK = attempts("CheckOrigin")
# How long a site that was taken off the list may go on calling.
_CACHE_SECONDS = 30
_MAX_ORIGIN_LENGTH = 300
_PREFLIGHT = {"Access-Control-Allow-Headers": "Authorization, Content-Type, Prefer", "Access-Control-Max-Age": "600"}


def is_for_respondents(route: Route) -> bool:
    return route.role == "anyone" and bool(route.path_fields & {"quiz", "attempt_id"})


def open_to_apps(app: ASGIApp) -> ASGIApp:
    """For the calls that a token allows. The token is all that they go by, so the page's origin adds nothing."""

    async def with_problems(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await app(scope, receive, send)
        except (PictraitError, *EXPECTED_ERRORS) as error:
            await problem_of(error).response()(scope, receive, send)

    return CORSMiddleware(with_problems, ["*"], ["POST"], ["Authorization"], expose_headers=["Retry-After"])


def _is_from_own_page(headers: dict[bytes, bytes]) -> bool:
    if site := headers.get(b"sec-fetch-site"):
        return site == b"same-origin"
    origin_host = headers[b"origin"].partition(b"://")[2]
    return origin_host == headers.get(b"host")


class CrossOrigin:
    """Goes around one path's app. verbs: those of its verbs that are for respondents."""

    def __init__(self, app: ASGIApp, verbs: Collection[str], backend: Backend) -> None:
        self._app = app
        self._verbs = verbs
        self._backend = backend
        self._preflight = {**_PREFLIGHT, "Access-Control-Allow-Methods": ", ".join(sorted(verbs))}
        self._allowed: TTLCache[tuple[str, str, str], bool] = TTLCache(20_000, _CACHE_SECONDS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        origin = headers.get(b"origin")
        is_preflight = scope["method"] == "OPTIONS"
        verb = headers.get(b"access-control-request-method", b"").decode("latin-1") if is_preflight else scope["method"]
        if not origin or _is_from_own_page(headers) or verb not in self._verbs:
            await self._app(scope, receive, send)
            return

        async def send_readable(message: Message) -> None:
            if message["type"] == "http.response.start":
                cors = (b"access-control-allow-origin", origin), (b"access-control-expose-headers", b"Retry-After")
                message = {**message, "headers": [*message["headers"], *cors, (b"vary", b"Origin")]}
            await send(message)

        try:
            if await self._allows(origin.decode("latin-1"), Request(scope)):
                app = Response(status_code=204, headers=self._preflight) if is_preflight else self._app
                await app(scope, receive, send_readable)
                return
        except (PictraitError, *EXPECTED_ERRORS) as error:
            # A page must be able to tell a refusal, which it shows, from a lost connection, which it retries.
            await problem_of(error).response()(scope, receive, send_readable)
            return
        if is_preflight or headers.get(b"sec-fetch-site"):
            raise ForbiddenError("This site may not embed the quiz. Add it to the quiz's allowed_origins.")
        # Browsers send no Sec-Fetch-Site over plain HTTP, so this may be our own page behind a proxy that changes Host.
        await self._app(scope, receive, send)

    async def _allows(self, origin: str, request: Request) -> bool:
        """Also true where there is nothing to call, so that a page can read that its attempt is gone."""
        quiz = request.path_params.get("quiz", "")
        attempt = request.path_params.get("attempt_id", "")
        if (origin, quiz, attempt) in self._allowed:
            return True
        subject = {"quiz": quiz} if quiz else {"attempt": attempt}
        asked = pb.CheckOriginRequest(origin=origin, **subject)
        answer: pb.CheckOriginResponse = await self._backend.call(_CHECK, asked)
        if answer.allowed and len(origin) <= _MAX_ORIGIN_LENGTH:
            self._allowed[origin, quiz, attempt] = True
        return answer.allowed or not answer.found
