"""The Reports API.

Modules that need SciPy, scikit-learn or numba are imported on first use, so that the service starts quickly.
"""

from collections.abc import AsyncIterator

from pictrait.api.trainer.v1 import reports_pb2 as pb
from pictrait.api.trainer.v1.reports_pb2_grpc import ReportsServiceServicer
from pictrait.runtime.files.transfer import CHUNK_BYTES
from pictrait.runtime.hosting import Context
from pictrait.runtime.thread_pool import Threads
from pictrait.trainer.studies.workbench import Workbench

Chunks = AsyncIterator[pb.GetReportResponse]
_THREADS, _MAX_WAITING = 2, 100


class ReportsServicer(ReportsServiceServicer):
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        # Apart, so that strangers keep no researcher waiting.
        self._private, self._public = (Threads(name, _THREADS, _MAX_WAITING) for name in ("reports", "public reports"))

    async def GetReportPage(self, request: pb.GetReportPageRequest, context: Context) -> Chunks:
        for chunk in _chunks(await self._private.run(self._page, request.quiz, request.version)):
            yield chunk

    async def GetReportData(self, request: pb.GetReportDataRequest, context: Context) -> Chunks:
        for chunk in _chunks(await self._private.run(self._data, request.quiz, request.version)):
            yield chunk

    async def GetPublicReportPage(self, request: pb.GetPublicReportPageRequest, context: Context) -> Chunks:
        for chunk in _chunks(await self._public.run(self._public_page, request.quiz)):
            yield chunk

    def _page(self, quiz: str, version: int) -> bytes:
        from pictrait.trainer.validation.report.downloads import report_page

        return report_page(self._bench, quiz, version)

    def _data(self, quiz: str, version: int) -> bytes:
        from pictrait.trainer.validation.report.downloads import report_data

        return report_data(self._bench, quiz, version)

    def _public_page(self, quiz: str) -> bytes:
        from pictrait.trainer.validation.report.downloads import public_report_page

        return public_report_page(self._bench, quiz)


def _chunks(data: bytes) -> list[pb.GetReportResponse]:
    return [pb.GetReportResponse(chunk=data[start : start + CHUNK_BYTES]) for start in range(0, len(data), CHUNK_BYTES)]
