"""The files in a request, piece by piece as they arrive: a raw body is one file, and a multipart body any number."""

import logging
from collections.abc import AsyncIterator
from typing import NamedTuple

from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.requests import Request

from pictrait.gateway.api.request_checks import chunks_of
from pictrait.runtime.errors import InvalidInputError, TooLargeError

_UNNAMED = "upload"

# A malformed body is reported to its sender; the parser need not put it in the operator's log too.
logging.getLogger("python_multipart").setLevel(logging.ERROR)


class Piece(NamedTuple):
    name: str
    chunk: bytes
    last: bool


async def pieces_of(request: Request, *, max_raw_bytes: int, max_bytes: int, max_files: int) -> AsyncIterator[Piece]:
    media_type, options = parse_options_header(request.headers.get("content-type"))
    if media_type.lower() != b"multipart/form-data":
        name = request.query_params.get("name", _UNNAMED)
        async for chunk in chunks_of(request, max_raw_bytes, name):
            yield Piece(name, chunk, last=False)
        yield Piece(name, b"", last=True)
        return
    try:
        form = _Form(options.get(b"boundary", b""), max_files)
        async for chunk in chunks_of(request, max_bytes):
            for piece in form.feed(chunk):
                yield piece
        if not form.ended:
            raise InvalidInputError("The multipart body ends before its last boundary. Send it again.")
    except FormParserError as error:
        raise InvalidInputError("The body is not valid multipart/form-data. Check its boundary.") from error


class _Form:
    """Starlette's form parser would first spool every file to disk."""

    def __init__(self, boundary: bytes, max_files: int) -> None:
        self.ended = False
        self._max_files = max_files
        self._files = 0
        self._name = ""
        self._headers = bytearray()
        self._pieces: list[Piece] = []
        self._parser = MultipartParser(
            boundary,
            {
                "on_header_begin": lambda: self._headers.extend(b"\n"),
                "on_header_field": lambda data, start, end: self._headers.extend(data[start:end].lower()),
                "on_header_value": lambda data, start, end: self._headers.extend(data[start:end]),
                "on_headers_finished": self._begin_file,
                "on_part_data": lambda data, start, end: self._add(bytes(data[start:end]), last=False),
                "on_part_end": lambda: self._add(b"", last=True),
                "on_end": self._end,
            },
        )

    def feed(self, chunk: bytes) -> list[Piece]:
        self._pieces = []
        self._parser.write(chunk)
        return self._pieces

    def _begin_file(self) -> None:
        disposition = bytes(self._headers).partition(b"\ncontent-disposition")[2].partition(b"\n")[0]
        self._headers.clear()
        name = parse_options_header(disposition)[1].get(b"filename")
        if name is None:
            raise InvalidInputError("Every part of the body must be a file. With curl, write -F file=@PATH.")
        self._name = name.decode(errors="replace") or _UNNAMED
        self._files += 1
        if self._files > self._max_files:
            raise TooLargeError(f"{self._name}: this call takes at most {self._max_files:,} files. Send fewer at once.")

    def _add(self, chunk: bytes, last: bool) -> None:
        # A piece becomes a message, which costs more to send than its bytes do to join.
        if self._pieces and not self._pieces[-1].last:
            chunk = self._pieces.pop().chunk + chunk
        self._pieces.append(Piece(self._name, chunk, last))

    def _end(self) -> None:
        self.ended = True
