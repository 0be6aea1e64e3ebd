"""One service's files in the blob store."""

import hashlib
import re
import secrets
import shutil
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import UTC, datetime, timedelta
from io import BufferedIOBase
from tempfile import TemporaryFile
from typing import IO, cast

from obstore.store import ObjectStore

from pictrait.api.files.v1.files_pb2 import File
from pictrait.runtime.blobs import delete_blobs, delete_drafts, for_each_blob, make_durable
from pictrait.runtime.errors import InvalidInputError, NotFoundError
from pictrait.runtime.files.pieces import PieceStore
from pictrait.runtime.limits import too_large

_SHA256 = re.compile(r"[0-9a-f]{64}")
_UNUSED_LIFETIME = timedelta(days=1)


class FileStore:
    def __init__(self, blobs: ObjectStore, service: str) -> None:
        self.blobs = blobs
        self.pieces = PieceStore(blobs, service)
        self._prefix = f"{service}/files"
        self._promises = f"{service}/promises"

    def path(self, sha256: str) -> str:
        if not _SHA256.fullmatch(sha256):
            raise InvalidInputError(f'"{sha256[:80]}" is not a SHA-256. Give 64 lower-case hexadecimal digits.')
        return f"{self._prefix}/{sha256}"

    def missing(self, sha256s: Iterable[str]) -> list[str]:
        distinct = list(dict.fromkeys(sha256s))
        present = for_each_blob(self.blobs, self._has, distinct)
        return [sha256 for sha256, is_present in zip(distinct, present, strict=True) if not is_present]

    def promise(self, sha256s: Collection[str]) -> list[str]:
        """Like `missing`, but the others are kept for another day, since whoever asked will not send them."""
        missing = self.missing(sha256s)
        if present := set(sha256s).difference(missing):
            self.blobs.put(f"{self._promises}/{secrets.token_hex(8)}", " ".join(present).encode())
        return missing

    def secure(self, files: Collection[File]) -> None:
        """Check that the files are there, and on disk, before a record refers to them."""
        names = {file.sha256: file.name for file in files}
        for sha256 in self.missing(names):
            raise not_uploaded(names[sha256] or sha256)
        make_durable(self.blobs, map(self.path, names))

    def add(self, name: str, data: bytes) -> File:
        sha256 = hashlib.sha256(data).hexdigest()
        self.put(sha256, data)
        return File(name=name, sha256=sha256)

    def put(self, sha256: str, content: bytes | IO[bytes]) -> None:
        self.blobs.put(self.path(sha256), content)

    def join(self, pieces: Sequence[str], rest: IO[bytes]) -> str:
        """Stores the file that starts with those pieces, if any, and returns its hash."""
        if not pieces:
            return self._put_by_hash(rest)
        with TemporaryFile() as whole:
            whole.writelines(self.pieces.read(pieces))
            shutil.copyfileobj(rest, whole)
            sha256 = self._put_by_hash(whole)
        self.pieces.delete(pieces)
        return sha256

    def read(self, file: File, max_bytes: int) -> bytes:
        try:
            stored = self.blobs.get(self.path(file.sha256))
        except FileNotFoundError:
            raise not_uploaded(file.name or file.sha256) from None
        if stored.meta["size"] > max_bytes:
            raise too_large(file.name, max_bytes)
        data = bytes(stored.bytes())
        if hashlib.sha256(data).hexdigest() != file.sha256:
            self.delete([file.sha256])
            raise NotFoundError(f"{file.name or file.sha256}: the stored copy was damaged. Upload it again.")
        return data

    def delete(self, sha256s: Iterable[str]) -> None:
        delete_blobs(self.blobs, map(self.path, sha256s))

    def sweep(self, in_use: Callable[[], Collection[str]]) -> None:
        """Delete the files that nothing has come to use, such as the tables of an import that failed."""
        cutoff = datetime.now(UTC) - _UNUSED_LIFETIME
        delete_drafts(self.blobs, cutoff)
        self.pieces.sweep(cutoff)
        old = {
            blob["path"].rpartition("/")[2]
            for blob in self.blobs.list(self._prefix, chunk_size=1000).collect()
            if blob["last_modified"] < cutoff
        }
        for promise in self.blobs.list(self._promises).collect():
            if promise["last_modified"] < cutoff:
                delete_blobs(self.blobs, [promise["path"]])
            elif old:
                old -= set(bytes(self.blobs.get(promise["path"]).bytes()).decode().split())
        if old:
            self.delete(old.difference(in_use()))

    def _put_by_hash(self, content: IO[bytes]) -> str:
        content.seek(0)
        sha256 = hashlib.file_digest(cast(BufferedIOBase, content), "sha256").hexdigest()
        content.seek(0)
        self.put(sha256, content)
        return sha256

    def _has(self, sha256: str) -> bool:
        try:
            self.blobs.head(self.path(sha256))
        except FileNotFoundError:
            return False
        return True


def not_uploaded(name: str) -> NotFoundError:
    return NotFoundError(f"{name}: this service has no such file. Upload it first.")
