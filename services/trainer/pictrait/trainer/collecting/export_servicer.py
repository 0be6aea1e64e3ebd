"""The Exports API.

Modules that need SciPy, scikit-learn or numba are imported on first use, so that the service starts quickly.
"""

from collections.abc import AsyncIterator

from pictrait.api.trainer.v1 import exports_pb2 as pb
from pictrait.api.trainer.v1.exports_pb2_grpc import ExportsServiceServicer
from pictrait.runtime.files.transfer import CHUNK_BYTES
from pictrait.runtime.hosting import Context
from pictrait.runtime.thread_pool import Threads
from pictrait.trainer.studies.workbench import Workbench

_MAX_WAITING = 10


class ExportsServicer(ExportsServiceServicer):
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        # One at a time, since each holds a whole study in memory.
        self._thread = Threads("study exports", 1, _MAX_WAITING)

    async def ExportStudy(
        self, request: pb.ExportStudyRequest, context: Context
    ) -> AsyncIterator[pb.ExportStudyResponse]:
        archive, notes = await self._thread.run(self._export, request)
        for start in range(0, len(archive), CHUNK_BYTES):
            yield pb.ExportStudyResponse(chunk=archive[start : start + CHUNK_BYTES], notes=[] if start else notes)

    def _export(self, request: pb.ExportStudyRequest) -> tuple[bytes, list[str]]:
        from pictrait.trainer.collecting.loaded_study import load_whole_study
        from pictrait.trainer.collecting.study_tables import study_archive

        loaded = load_whole_study(self._bench, request.study, keep_careless=request.keep_careless)
        return study_archive(loaded), loaded.notes
