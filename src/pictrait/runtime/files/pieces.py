"""The first parts of files whose upload goes on in a later call, which any replica may get."""

import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import IO

from obstore.store import ObjectStore

from pictrait.runtime.blobs import delete_blobs, for_each_blob
from pictrait.runtime.errors import InvalidInputError, NotFoundError

_PIECE_ID = re.compile(r"[0-9a-f]{32}")


class PieceStore:
    def __init__(self, blobs: ObjectStore, service: str) -> None:
        self._blobs = blobs
        self._prefix = f"{service}/pieces"

    def add(self, content: IO[bytes]) -> str:
        piece = secrets.token_hex(16)
        self._blobs.put(self._path(piece), content)
        return piece

    def total_bytes(self, pieces: Sequence[str]) -> int:
        with _still_stored():
            return sum(for_each_blob(self._blobs, lambda piece: self._blobs.head(self._path(piece))["size"], pieces))

    def read(self, pieces: Sequence[str]) -> Iterator[bytes]:
        with _still_stored():
            for piece in pieces:
                yield from map(bytes, self._blobs.get(self._path(piece)).stream())

    def delete(self, pieces: Sequence[str]) -> None:
        delete_blobs(self._blobs, map(self._path, pieces))

    def sweep(self, before: datetime) -> None:
        """Deletes the pieces of uploads that were given up."""
        stored = self._blobs.list(self._prefix).collect()
        delete_blobs(self._blobs, [blob["path"] for blob in stored if blob["last_modified"] < before])

    def _path(self, piece: str) -> str:
        if not _PIECE_ID.fullmatch(piece):
            raise InvalidInputError(f'"{piece[:80]}" is not a piece. Give the `piece` that an earlier upload returned.')
        return f"{self._prefix}/{piece}"


@contextmanager
def _still_stored() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise NotFoundError("An earlier piece of this file is gone. Send the file again from its start.") from None
