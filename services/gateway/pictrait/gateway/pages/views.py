"""The pages, and the scripts and styles that they load."""

import re
from importlib.resources import files
from pathlib import Path

from cachetools import LRUCache
from grpc.aio import AioRpcError
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from pictrait.api.quiz.v1 import attempts_pb2 as pb
from pictrait.gateway.api.routes.quiz import attempts
from pictrait.gateway.backend import Backend
from pictrait.gateway.pages.rendering import page
from pictrait.gateway.pages.static_files import static_route
from pictrait.gateway.problems import problem_of
from pictrait.runtime.errors import NotFoundError, UnavailableError

STATIC_ROUTES = (
    static_route("/static/swagger", Path(str(files("fastapi_swagger.resources")))),
    static_route("/static", Path(__file__).with_name("static")),
)
_GET_QUIZ, _LIST_QUIZZES = attempts("GetPublishedQuiz"), attempts("ListPublishedQuizzes")
_QUIZZES_PER_PAGE = 24
_LANGUAGES = {"en": "English", "es": "Español", "zh": "中文", "ar": "العربية"}


def routes(backend: Backend) -> list[BaseRoute]:
    # So that a frame on another site still opens while the quiz is withdrawn or out of reach.
    last_origins: LRUCache[str, tuple[str, ...]] = LRUCache(1000)

    async def published(request: Request) -> pb.PublishedQuiz:
        wanted = pb.GetPublishedQuizRequest(quiz=request.path_params["quiz"])
        found: pb.PublishedQuiz = await backend.call(_GET_QUIZ, wanted)
        return found

    async def home(request: Request) -> Response:
        token = request.query_params.get("page", "")
        wanted = pb.ListPublishedQuizzesRequest(page_size=_QUIZZES_PER_PAGE, page_token=token)
        listing = await backend.call(_LIST_QUIZZES, wanted)
        return page(request, "home.html", listing=listing)

    async def quiz(request: Request) -> Response:
        values = {
            "attributes": _component_attributes(request),
            "languages": _language_links(request),
            "query": _query(request),
        }
        try:
            found = await published(request)
        except (AioRpcError, UnavailableError) as error:
            # The component is on this page too: an attempt under way can finish after its quiz is withdrawn.
            return page(
                request,
                "quiz.html",
                problem_of(error),
                last_origins.get(request.path_params["quiz"], ()),
                quiz=None,
                **values,
            )
        last_origins[found.name] = tuple(found.allowed_origins)
        return page(request, "quiz.html", None, found.allowed_origins, quiz=found, **values)

    async def about(request: Request) -> Response:
        found = await published(request)
        if not found.HasField("report"):
            raise NotFoundError("This quiz does not show how it was built.")
        return page(request, "about.html", quiz=found, report=found.report, query=_query(request))

    async def faces(request: Request) -> Response:
        return page(request, "faces.html")

    async def docs(request: Request) -> Response:
        return page(request, "docs.html")

    views = {"/": home, "/q/{quiz}": quiz, "/q/{quiz}/about": about, "/faces": faces, "/docs": docs}
    return [Route(path, view, middleware=[Middleware(GZipMiddleware, compresslevel=6)]) for path, view in views.items()]


def _query(request: Request) -> str:
    """For links between a quiz's pages, which must keep the participant id, the language and the form."""
    return f"?{request.query_params}" if request.query_params else ""


def _component_attributes(request: Request) -> dict[str, str | None]:
    link = request.query_params
    accepted = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("accept-language", ""))
    return {
        "quiz": request.path_params["quiz"],
        "lang": link.get("lang") or next((code for code in accepted if code in _LANGUAGES), None),
        **{name: link.get(name) for name in ("form", "group", "redirect")},
    }


def _language_links(request: Request) -> list[tuple[str, str, str]]:
    """Each language's code and name, and a query that keeps the rest of the link, such as a participant id."""
    return [(code, name, request.url.include_query_params(lang=code).query) for code, name in _LANGUAGES.items()]
