"""Sends files to a service's Files API."""

import hashlib
from collections.abc import Iterable, Iterator
from io import BufferedReader, BytesIO
from pathlib import Path

from pictrait.api.files.v1 import files_pb2 as pb
from pictrait.api.files.v1.files_pb2_grpc import FilesServiceStub
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.progress import Progress, no_progress
from pictrait.runtime.stream_bounds import StreamBudget

CHUNK_BYTES = 1 << 20
_FILES_PER_CALL = 5000


def upload(
    connection: Connection, sources: Iterable[tuple[str, Path | bytes]], progress: Progress = no_progress
) -> list[pb.File]:
    """Send the named files that the service lacks. Returns them all, in order."""
    stub, sources = connection.stub(FilesServiceStub), list(sources)
    files: list[pb.File] = []
    unsent = {}
    for name, source in sources:
        progress(0.2 * len(files) / len(sources), "Reading files")
        files.append(pb.File(name=name, sha256=_sha256(source)))
        unsent[files[-1].sha256] = name, source
    missing = [
        sha256
        for hashes in _batches(list(unsent))
        for sha256 in stub.FindMissingFiles(pb.FindMissingFilesRequest(sha256s=hashes)).sha256s
    ]

    def parts() -> Iterator[pb.UploadFilesRequest]:
        for sent, sha256 in enumerate(missing):
            progress(0.2 + 0.8 * sent / len(missing), "Uploading files")
            yield from _parts(*unsent[sha256])

    for sha256, stored in zip(missing, _send(stub, parts(), len(missing)), strict=True):
        if stored.sha256 != sha256:
            raise InvalidInputError(f"{stored.name}: the file changed while it was being sent. Try again.")
    return files


def _send(stub: FilesServiceStub, parts: Iterator[pb.UploadFilesRequest], file_count: int) -> Iterator[pb.File]:
    """In as many calls as a stream's bounds require."""
    pieces: list[str] = []
    while file_count:
        reply = stub.UploadFiles(_one_stream(parts, pieces))
        yield from reply.files
        file_count -= len(reply.files)
        if reply.files:
            pieces = []
        if reply.HasField("piece"):
            pieces.append(reply.piece)


def _one_stream(parts: Iterator[pb.UploadFilesRequest], pieces: list[str]) -> Iterator[pb.UploadFilesRequest]:
    """pieces: those of the file that the call before left unfinished."""
    budget = StreamBudget(_FILES_PER_CALL)
    for number, part in enumerate(parts):
        if number == 0:
            part.earlier_pieces.extend(pieces)
        # From half of the budget on, a file's end is the stream's end too, so that only large files come in pieces.
        is_final = budget.spend(part) >= (0.5 if part.last else 1)
        part.pause = is_final and not part.last
        yield part
        if is_final:
            return


def _batches(hashes: list[str]) -> Iterator[list[str]]:
    return (hashes[start : start + _FILES_PER_CALL] for start in range(0, len(hashes), _FILES_PER_CALL))


def _open(source: Path | bytes) -> BytesIO | BufferedReader:
    return BytesIO(source) if isinstance(source, bytes) else source.open("rb")


def _sha256(source: Path | bytes) -> str:
    with _open(source) as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _parts(name: str, source: Path | bytes) -> Iterator[pb.UploadFilesRequest]:
    with _open(source) as opened:
        while len(chunk := opened.read(CHUNK_BYTES)) == CHUNK_BYTES:
            yield pb.UploadFilesRequest(name=name, chunk=chunk)
        yield pb.UploadFilesRequest(name=name, chunk=chunk, last=True)
