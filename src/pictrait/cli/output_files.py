"""Writes files whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from pictrait.api.files.v1.files_pb2 import DownloadFileRequest
from pictrait.api.files.v1.files_pb2_grpc import FilesServiceStub
from pictrait.cli.output import print_bytes
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import UnavailableError


def download(connection: Connection, sha256: str, target: Path) -> None:
    parts = connection.stub(FilesServiceStub).DownloadFile(DownloadFileRequest(sha256=sha256))
    save(target, (part.chunk for part in parts))


def save(target: Path, chunks: Iterable[bytes]) -> None:
    """If the stream breaks off or the disk fills, `target` stays as it was."""
    try:
        if target.exists() and os.path.samestat(target.stat(), os.fstat(1)):
            print_bytes(chunks)
        elif target.exists() and not target.is_file():
            # A pipe or a device must be written to, and never replaced.
            _write(target, chunks)
        else:
            _replace(target.resolve(), chunks)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UnavailableError(f"Cannot write {target}: {error.strerror}.") from None


def _replace(target: Path, chunks: Iterable[bytes]) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".pictrait-{os.getpid()}.part")
    try:
        draft.touch()
        if target.exists():
            # An export holds people's answers, and its owner may have closed it to others.
            shutil.copymode(target, draft)
        _write(draft, chunks)
        with draft.open("r+b") as written:
            os.fsync(written)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _write(target: Path, chunks: Iterable[bytes]) -> None:
    with target.open("wb") as opened:
        opened.writelines(chunks)
