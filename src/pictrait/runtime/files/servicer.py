"""The Files API."""

import asyncio
import hashlib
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
                if len(reply.files) == MAX_UPLOADED_FILES:
                    raise TooLargeError(f"One upload takes at most {MAX_UPLOADED_FILES:,} files. Send fewer at once.")
                if len(first.name) > _MAX_NAME_LENGTH:
                    raise InvalidInputError(f"{first.name[:80]}…: the name is over {_MAX_NAME_LENGTH:,} characters.")
                reply.files.append(await self._receive(first, parts))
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

    async def _receive(self, part: pb.UploadFilesRequest, rest: AsyncIterator[pb.UploadFilesRequest]) -> pb.File:
        name, digest = part.name, hashlib.sha256()
        with SpooledTemporaryFile(16 * CHUNK_BYTES) as spool:
            while True:
                if spool.tell() + len(part.chunk) > self._max_bytes:
                    raise too_large(name, self._max_bytes)
                spool.write(part.chunk)
                digest.update(part.chunk)
                if part.last:
                    break
                following = await anext(rest, None)
                if following is None:
                    raise InvalidInputError(f"{name}: the upload ended before the file's last chunk. Send it again.")
                part = following
            spool.seek(0)
            await asyncio.to_thread(self._store.put, digest.hexdigest(), spool)
        return pb.File(name=name, sha256=digest.hexdigest())
