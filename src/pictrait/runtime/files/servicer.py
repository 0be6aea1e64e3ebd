"""The Files API."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection
from tempfile import SpooledTemporaryFile

from pictrait.api.files.v1 import files_pb2 as pb
from pictrait.api.files.v1 import files_pb2_grpc
from pictrait.runtime.admission import Capacity
from pictrait.runtime.blobs import open_blobs
from pictrait.runtime.errors import InvalidInputError, TooLargeError
from pictrait.runtime.files.store import FileStore, not_uploaded
from pictrait.runtime.files.transfer import CHUNK_BYTES
from pictrait.runtime.hosting import Context, Host
from pictrait.runtime.limits import MAX_UPLOADED_FILES, too_large

SWEEP_SECONDS = 3600
_MAX_NAME_LENGTH = 1024
_MAX_PIECES = 2000


def host_files(host: Host, in_use: Callable[[], Collection[str]]) -> FileStore:
    """in_use: gives the hashes of the files that the service's records refer to."""
    store = FileStore(open_blobs(host.settings), host.service)
    max_bytes = max(host.settings.max_image_bytes, host.settings.max_table_bytes)
    servicer = FilesServicer(store, max_bytes, host.settings.max_upload_streams)
    host.add(files_pb2_grpc.add_FilesServiceServicer_to_server, servicer, pb.DESCRIPTOR)

    def sweep_blob_store() -> None:
        store.sweep(in_use)

    host.repeat(sweep_blob_store, SWEEP_SECONDS)
    return store


class FilesServicer(files_pb2_grpc.FilesServiceServicer):
    def __init__(self, store: FileStore, max_bytes: int, max_streams: int) -> None:
        self._store = store
        self._max_bytes = max_bytes
        self._streams = Capacity(
            max_streams, "The service is taking in as many uploads as it can. Try again in a moment."
        )

    def FindMissingFiles(self, request: pb.FindMissingFilesRequest, context: Context) -> pb.FindMissingFilesResponse:
        return pb.FindMissingFilesResponse(sha256s=self._store.promise(request.sha256s))

    async def UploadFiles(
        self, request_iterator: AsyncIterator[pb.UploadFilesRequest], context: Context
    ) -> pb.UploadFilesResponse:
        reply, parts = pb.UploadFilesResponse(), aiter(request_iterator)
        with self._streams.reserve():
            async for first in parts:
                _check_may_start(first, reply)
                await self._receive(first, parts, reply)
        return reply

    async def DownloadFile(
        self, request: pb.DownloadFileRequest, context: Context
    ) -> AsyncIterator[pb.DownloadFileResponse]:
        try:
            stored = await self._store.blobs.get_async(self._store.path(request.sha256))
        except FileNotFoundError:
            raise not_uploaded(request.sha256) from None
        async for chunk in stored.stream(min_chunk_size=CHUNK_BYTES):
            yield pb.DownloadFileResponse(chunk=bytes(chunk))

    async def _receive(
        self, first: pb.UploadFilesRequest, rest: AsyncIterator[pb.UploadFilesRequest], reply: pb.UploadFilesResponse
    ) -> None:
        """Stores one file, or a piece of one, and adds it to the reply."""
        pieces = first.earlier_pieces
        earlier_bytes = await asyncio.to_thread(self._store.pieces.total_bytes, pieces) if pieces else 0
        with SpooledTemporaryFile(16 * CHUNK_BYTES) as spool:
            async for part in _parts_of_file(first, rest):
                if earlier_bytes + spool.tell() + len(part.chunk) > self._max_bytes:
                    raise too_large(first.name, self._max_bytes)
                spool.write(part.chunk)
            spool.seek(0)
            if part.last:
                reply.files.add(name=first.name, sha256=await asyncio.to_thread(self._store.join, pieces, spool))
            else:
                reply.piece = await asyncio.to_thread(self._store.pieces.add, spool)


async def _parts_of_file(
    first: pb.UploadFilesRequest, rest: AsyncIterator[pb.UploadFilesRequest]
) -> AsyncIterator[pb.UploadFilesRequest]:
    part: pb.UploadFilesRequest | None = first
    while part is not None:
        yield part
        if part.last or part.pause:
            return
        part = await anext(rest, None)
    raise InvalidInputError(f"{first.name}: the upload ended before the file's last chunk. Send it again.")


def _check_may_start(first: pb.UploadFilesRequest, reply: pb.UploadFilesResponse) -> None:
    if reply.HasField("piece"):
        raise InvalidInputError("A message came after a pause. End the call there, and go on in another.")
    if len(reply.files) == MAX_UPLOADED_FILES:
        raise TooLargeError(f"One upload takes at most {MAX_UPLOADED_FILES:,} files. Send fewer at once.")
    if len(first.name) > _MAX_NAME_LENGTH:
        raise InvalidInputError(f"{first.name[:80]}…: the name is over {_MAX_NAME_LENGTH:,} characters.")
    if len(first.earlier_pieces) > _MAX_PIECES:
        raise TooLargeError(f"{first.name}: a file may have at most {_MAX_PIECES:,} pieces. Send larger ones.")
