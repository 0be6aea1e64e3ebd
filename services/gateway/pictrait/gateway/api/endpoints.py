"""The route table, and its OpenAPI document, as Starlette routes."""

import asyncio
from collections import defaultdict
from functools import cache

from pydantic_core import to_json
from starlette import routing
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from pictrait.gateway.api.attempts import Answer, OriginCheck
from pictrait.gateway.api.cors import CrossOrigin, is_for_respondents, open_to_apps
from pictrait.gateway.api.openapi import document
from pictrait.gateway.api.request_checks import secret_of
from pictrait.gateway.api.route import JSON, Route
from pictrait.gateway.api.route_table import ROUTES
from pictrait.gateway.backend import Backend


def routes(backend: Backend) -> list[routing.BaseRoute]:
    by_path: dict[str, list[Route]] = defaultdict(list)
    for route in sorted(ROUTES, key=_matching_order):
        by_path[route.path].append(route)
    return [
        *(routing.Route(path, _app_of(calls, backend)) for path, calls in by_path.items()),
        routing.Route("/openapi.json", _openapi, middleware=[Middleware(GZipMiddleware)]),
    ]


def _matching_order(route: Route) -> int:
    """Paths are tried in turn."""
    if isinstance(route, Answer | OriginCheck):
        return 0  # The busiest.
    if "}:" in route.path:
        return 1  # "/jobs/{id}" would match "/jobs/1:wait" too.
    return 2


def _app_of(calls: list[Route], backend: Backend) -> ASGIApp:
    app = _Resource({route.verb: _endpoint(route, backend) for route in calls})
    if all(route.rpc.service == "faces" and route.role == "visitor" for route in calls):
        return open_to_apps(app)
    open_verbs = [route.verb for route in calls if is_for_respondents(route)]
    return CrossOrigin(app, open_verbs, backend) if open_verbs else app


class _Resource:
    """All verbs of one path, so that a 405 can name them all."""

    def __init__(self, verbs: dict[str, ASGIApp]) -> None:
        self._verbs = verbs | {"HEAD": verbs["GET"]} if "GET" in verbs else verbs

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] not in self._verbs:
            raise HTTPException(405, headers={"Allow": ", ".join(sorted(self._verbs))})
        await self._verbs[scope["method"]](scope, receive, send)


def _endpoint(route: Route, backend: Backend) -> ASGIApp:
    async def endpoint(scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope, receive)
        response = await route.respond(request, backend, secret_of(request, route.role))
        await response(scope, receive, send)

    return GZipMiddleware(endpoint, minimum_size=1500, compresslevel=1) if route.compressed else endpoint


async def _openapi(request: Request) -> Response:
    return Response(await asyncio.to_thread(_document_json), media_type=JSON)


@cache
def _document_json() -> bytes:
    return to_json(document(ROUTES))
