"""A guard between each client's socket and uvicorn.

uvicorn by itself reads headers of any size, waits for ever on a client that has stalled, and loses the body of a
request that offers HTTP/2. So the guard parses each request first and passes it on. It uses uvicorn's protocol only as
an `asyncio.Protocol`.
"""

import asyncio
from http import HTTPStatus
from typing import Any, cast

import uvicorn
from grpc import StatusCode
from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser, parse_url
from starlette.types import ASGIApp, Receive, Scope, Send
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from pictrait.gateway.problems import Problem

_MAX_HEAD_BYTES = 65_536

_NOT_HTTP = Problem(
    400, StatusCode.INVALID_ARGUMENT, "The request is not valid HTTP/1.1. This port has no TLS or gRPC."
)
_LARGE_HEAD = Problem(
    431,
    StatusCode.OUT_OF_RANGE,
    f"The address and headers are larger than the limit of {_MAX_HEAD_BYTES:,} bytes. Shorten them, or clear cookies.",
)


def counting_open_requests(app: ASGIApp) -> ASGIApp:
    """Tells each connection when it is being answered, since its client may then be silent."""

    async def count(scope: Scope, receive: Receive, send: Send) -> None:
        connection: ClientConnection = scope["state"]["connection"]
        connection.open_requests += 1
        try:
            await app(scope, receive, send)
        finally:
            connection.open_requests -= 1

    return count


class ClientConnection(asyncio.Protocol):
    """For uvicorn's `http` option. The app must be wrapped in `counting_open_requests`."""

    def __init__(self, config: uvicorn.Config, app_state: dict[str, Any], **arguments: Any) -> None:
        self.open_requests = 0
        self._uvicorn: asyncio.Protocol = HttpToolsProtocol(
            config=config, app_state={**app_state, "connection": self}, **arguments
        )
        self._max_stalled_seconds = config.timeout_keep_alive
        self._stalled_seconds = 0
        self._unsent_bytes = 0
        self._parser = self._new_parser()
        # Since the last piece of a body or the end of a request, so that trailers count too.
        self._head_bytes = 0
        self._is_in_body = False

    # What the event loop calls.

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        self._uvicorn.connection_made(transport)
        self._check_again()

    def connection_lost(self, error: Exception | None) -> None:
        self._next_check.cancel()
        self._uvicorn.connection_lost(error)

    def pause_writing(self) -> None:
        self._uvicorn.pause_writing()

    def resume_writing(self) -> None:
        self._stalled_seconds = 0
        self._uvicorn.resume_writing()

    def data_received(self, data: bytes) -> None:
        self._stalled_seconds = 0
        while data and not self._transport.is_closing():
            room = _MAX_HEAD_BYTES - self._head_bytes
            piece, data = data[:room], data[room:]
            self._head_bytes += len(piece)
            try:
                self._parser.feed_data(piece)
            except HttpParserUpgrade as offer:
                end_of_head = offer.args[0]
                data = self._decline_upgrade() + piece[end_of_head:] + data
            except HttpParserError:
                self._refuse(_NOT_HTTP)
            if self._head_bytes == _MAX_HEAD_BYTES:
                self._refuse(_LARGE_HEAD)

    # What the parser calls.

    def on_message_begin(self) -> None:
        self._url = b""
        self._header_lines: list[bytes] = []
        self._is_chunked = False

    def on_url(self, piece: bytes) -> None:
        self._url += piece

    def on_header(self, name: bytes, value: bytes) -> None:
        name = name.lower()
        if name == b"transfer-encoding":
            self._is_chunked = True
        if name != b"upgrade":
            self._header_lines.append(b"%b: %b\r\n" % (name, value))

    def on_headers_complete(self) -> None:
        self._head_bytes = 0
        if self._parser.should_upgrade():
            return
        # Raises for an address that uvicorn would refuse in plain text.
        parse_url(self._url).path.decode("ascii")
        self._is_in_body = True
        self._uvicorn.data_received(self._head())

    def on_body(self, piece: bytes) -> None:
        self._head_bytes = 0
        self._uvicorn.data_received(b"%x\r\n%b\r\n" % (len(piece), piece) if self._is_chunked else piece)

    def on_message_complete(self) -> None:
        self._head_bytes = 0
        if self._is_in_body and self._is_chunked:
            self._uvicorn.data_received(b"0\r\n\r\n")
        self._is_in_body = False

    def _new_parser(self) -> HttpRequestParser:
        parser = HttpRequestParser(self)
        # As in uvicorn: a request with "Connection: close" is answered, whatever follows it.
        parser.set_dangerous_leniencies(lenient_data_after_close=True)
        return parser

    def _head(self) -> bytes:
        """The request line and the headers, without any offer to upgrade."""
        method = self._parser.get_method()
        version = self._parser.get_http_version().encode()
        return b"%b %b HTTP/%b\r\n%b\r\n" % (method, self._url, version, b"".join(self._header_lines))

    def _decline_upgrade(self) -> bytes:
        """Java's client and `curl --http2` offer HTTP/2. Returns the head, to be parsed again without the offer."""
        if self._parser.get_method() == b"CONNECT":
            self._refuse(_NOT_HTTP)
        head = self._head()
        self._parser = self._new_parser()
        return head

    def _refuse(self, problem: Problem) -> None:
        if self._transport.is_closing():
            return
        response = problem.response()
        status = f"HTTP/1.1 {problem.status} {HTTPStatus(problem.status).phrase}\r\n".encode()
        headers = b"".join(b"%b: %b\r\n" % header for header in (*response.raw_headers, (b"connection", b"close")))
        self._transport.write(b"%b%b\r\n%b" % (status, headers, bytes(response.body)))
        self._transport.close()

    def _check_again(self) -> None:
        self._next_check = asyncio.get_running_loop().call_later(1, self._drop_if_stalled)

    def _drop_if_stalled(self) -> None:
        """Time counts while the client should be sending or reading, and is not."""
        unsent_bytes = self._transport.get_write_buffer_size()
        should_read = unsent_bytes > 0
        should_send = self._transport.is_reading() and (self._is_in_body or not self.open_requests)
        if (should_read or should_send) and unsent_bytes == self._unsent_bytes:
            self._stalled_seconds += 1
        else:
            self._stalled_seconds = 0
        self._unsent_bytes = unsent_bytes
        if self._stalled_seconds > self._max_stalled_seconds:
            self._transport.abort()
        else:
            self._check_again()
