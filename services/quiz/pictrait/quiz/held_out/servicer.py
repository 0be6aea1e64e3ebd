"""The HeldOut API."""

import asyncio
from collections.abc import AsyncIterator

from google.protobuf.empty_pb2 import Empty

from pictrait.api.quiz.v1 import held_out_pb2 as pb
from pictrait.api.quiz.v1.held_out_pb2_grpc import HeldOutServiceServicer
from pictrait.quiz.data.chunks import in_chunks
from pictrait.quiz.held_out.store import HeldOutStore
from pictrait.quiz.held_out.table import check_row, held_out_file
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.runtime.errors import InvalidInputError, NotFoundError
from pictrait.runtime.hosting import Context
from pictrait.runtime.thread_pool import Threads

_MAX_EXPORTS = 100


class HeldOutServicer(HeldOutServiceServicer):
    def __init__(self, store: HeldOutStore, versions: VersionStore) -> None:
        self._store = store
        self._versions = versions
        self._thread = Threads("held-out exports", 1, _MAX_EXPORTS)

    async def ExportHeldOut(
        self, request: pb.ExportHeldOutRequest, context: Context
    ) -> AsyncIterator[pb.ExportHeldOutResponse]:
        version = await asyncio.to_thread(self._versions.get, request.quiz, request.version)
        count = await asyncio.to_thread(self._store.count, version)
        if not count:
            raise NotFoundError(
                f"Version {version.number} of {version.quiz} has no held-out rows. They are made by a build or an "
                "evaluation's analysis on this server, and erased with their study. Build the quiz again to get them."
            )
        erased = max(version.content.report.provenance.people - count, 0)
        chunks = in_chunks(held_out_file(version.content, self._store.batches(version)))
        async for chunk in self._thread.each(chunks):
            yield pb.ExportHeldOutResponse(chunk=chunk, erased=erased)

    def SaveHeldOut(self, request: pb.SaveHeldOutRequest, context: Context) -> Empty:
        version = self._versions.get(request.quiz, request.version)
        tested = version.content.report.provenance.people
        if not 0 <= request.first_row <= tested - len(request.people):
            raise InvalidInputError(f"The version's report has {tested:,} people. Send no row beyond those.")
        for position, person in enumerate(request.people, request.first_row):
            check_row(version.content, person, position)
        self._store.save(version, request.study, request.first_row, request.people)
        return Empty()

    def DeleteHeldOut(self, request: pb.DeleteHeldOutRequest, context: Context) -> Empty:
        self._store.delete_study(request.study)
        return Empty()
