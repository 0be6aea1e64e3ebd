"""Templates as responses, under a policy that lets a page load nothing but the gateway's own files."""

from collections.abc import Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from pictrait.gateway.problems import Problem

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors {}"
)
_HEADERS = {"Referrer-Policy": "no-referrer", "Cache-Control": "no-cache"}

_templates = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)


def page(
    request: Request, template: str, problem: Problem | None = None, framed_by: Sequence[str] = (), **values: Any
) -> Response:
    # A policy writes an origin that has no host, such as "myapp://", as "myapp:".
    ancestors = " ".join(each.removesuffix("//") for each in framed_by)
    headers = _HEADERS | {"Content-Security-Policy": _POLICY.format(ancestors or "'none'")}
    origin = str(request.base_url).removesuffix("/")
    html = _templates.get_template(template).render(origin=origin, problem=problem, **values)
    if problem:
        return HTMLResponse(html, problem.status, headers | problem.headers)
    return HTMLResponse(html, headers=headers)


def problem_page(request: Request, problem: Problem) -> Response:
    return page(request, "problem.html", problem)
