"""Every failure as an RFC 9457 problem document."""

from dataclasses import dataclass, field
from http import HTTPStatus

from grpc import StatusCode
from grpc.aio import AioRpcError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse, Response

from pictrait.runtime.statuses import status_of

MEDIA_TYPE = "application/problem+json"
EXPECTED_ERRORS = (AioRpcError, HTTPException, ClientDisconnect)

HTTP_STATUSES = {
    StatusCode.INVALID_ARGUMENT: 400,
    StatusCode.UNAUTHENTICATED: 401,
    StatusCode.PERMISSION_DENIED: 403,
    StatusCode.NOT_FOUND: 404,
    StatusCode.ALREADY_EXISTS: 409,
    StatusCode.FAILED_PRECONDITION: 409,
    StatusCode.ABORTED: 409,
    StatusCode.OUT_OF_RANGE: 413,
    StatusCode.RESOURCE_EXHAUSTED: 429,
    StatusCode.UNIMPLEMENTED: 501,
    StatusCode.UNAVAILABLE: 503,
    StatusCode.CANCELLED: 503,
    StatusCode.DEADLINE_EXCEEDED: 504,
}
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}, 503: {"Retry-After": "1"}}
_DETAILS = {
    StatusCode.DEADLINE_EXCEEDED: "The server did not answer in time. Try again.",
    StatusCode.CANCELLED: "The server is restarting. Try again in a moment.",
}


@dataclass(frozen=True)
class Problem:
    status: int
    code: StatusCode
    detail: str
    headers: dict[str, str] = field(default_factory=dict)

    def document(self) -> dict[str, object]:
        title = HTTPStatus(self.status).phrase
        return {
            "type": "about:blank",
            "title": title,
            "status": self.status,
            "detail": self.detail,
            "code": self.code.name,
        }

    def response(self) -> Response:
        return JSONResponse(self.document(), self.status, self.headers, MEDIA_TYPE)


def problem_of(error: Exception) -> Problem:
    match error:
        case HTTPException(status_code=405):
            headers = dict(error.headers or {"Allow": "GET, HEAD"})
            return Problem(405, StatusCode.UNIMPLEMENTED, f"This path takes only {headers['Allow']}.", headers)
        case HTTPException():
            code, detail = StatusCode.NOT_FOUND, "There is nothing at this path. /docs lists the API."
        case ClientDisconnect():
            code, detail = StatusCode.INVALID_ARGUMENT, "The request ended early. Send it again."
        case AioRpcError():
            code, detail = error.code(), _DETAILS.get(error.code()) or error.details() or error.code().name
        case _:
            code, detail = status_of(error)
    status = HTTP_STATUSES.get(code, 500)
    return Problem(status, code, detail, _HEADERS.get(status, {}))
