"""Gives each HTTP request an id, and counts, times and traces it."""

import time

from starlette.applications import Starlette
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pictrait.runtime.logs import log
from pictrait.runtime.telemetry.metrics import HTTP_REQUESTS
from pictrait.runtime.telemetry.traces import REQUEST_ID_HEADER, request_id, serving

_CARRIED = {REQUEST_ID_HEADER.encode(), b"traceparent", b"tracestate"}
_CLIENT_LEFT = 499


def with_telemetry(app: Starlette) -> ASGIApp:
    # A route's pattern stands for its paths, which may hold an attempt's id, and are the caller's to choose.
    patterns = {id(route.endpoint): route.path for route in app.routes if isinstance(route, Route)}

    async def watch(scope: Scope, receive: Receive, send: Send) -> None:
        status = _CLIENT_LEFT
        start = time.perf_counter()

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (REQUEST_ID_HEADER.encode(), request_id.get().encode())]
            await send(message)

        carried = {name.decode(): value.decode("latin-1") for name, value in scope["headers"] if name in _CARRIED}
        with serving(scope["method"], carried) as span:
            try:
                await app(scope, receive, send_with_id)
            finally:
                route = patterns.get(id(scope.get("endpoint")), "other")
                seconds = time.perf_counter() - start
                HTTP_REQUESTS.record(route, str(status), seconds)
                log.debug("request", method=scope["method"], route=route, status=status, seconds=seconds)
                if span:
                    span.update_name(f"{scope['method']} {route}")
                    span.set_attribute("http.response.status_code", status)

    return watch
