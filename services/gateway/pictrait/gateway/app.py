"""Everything that the gateway serves, put together."""

from fastapi import FastAPI
from starlette.requests import Request
from starlette.responses import Response

from pictrait.gateway import pictures, probes
from pictrait.gateway.api import endpoints
from pictrait.gateway.backend import Backend
from pictrait.gateway.console import serving as console
from pictrait.gateway.pages import views
from pictrait.gateway.pages.rendering import problem_page
from pictrait.gateway.problems import EXPECTED_ERRORS, problem_of
from pictrait.runtime.errors import PictraitError


def create_app(backend: Backend) -> FastAPI:
    # FastAPI's own OpenAPI document and telemetry are off: ours come from the protos and from `telemetry`.
    app = FastAPI(
        openapi_url=None, redirect_slashes=False, telemetry={"tracing": False, "metrics": False, "logs": False}
    )
    # Paths are tried in turn, and respondents ask for more pictures and scripts than anything else.
    app.router.routes += [pictures.route(backend), *views.STATIC_ROUTES]
    for part in (endpoints, probes, console, views):
        app.router.routes += part.routes(backend)
    # Starlette answers with the handler of `Exception` too, but then logs the error as a fault.
    for kind in (PictraitError, *EXPECTED_ERRORS, Exception):
        app.add_exception_handler(kind, _answer_failure)
    return app


async def _answer_failure(request: Request, error: Exception) -> Response:
    problem = problem_of(error)
    if "text/html" in request.headers.get("accept", "") and not request.scope["path"].startswith("/v1/"):
        return problem_page(request, problem)
    return problem.response()
