"""The Fieldwork API."""

import asyncio

from pictrait.api.quiz.v1 import fieldwork_pb2 as pb
from pictrait.api.quiz.v1.attempts_pb2 import Attempt
from pictrait.api.quiz.v1.fieldwork_pb2_grpc import FieldworkServiceServicer
from pictrait.quiz.attempts.life import Attempts
from pictrait.quiz.attempts.respondent_view import attempt_message
from pictrait.quiz.data.statistics import Counts
from pictrait.quiz.fieldwork.store import FieldworkStore
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.runtime.hosting import Context


class FieldworkServicer(FieldworkServiceServicer):
    def __init__(self, fieldwork: FieldworkStore, versions: VersionStore, attempts: Attempts, counts: Counts) -> None:
        self._fieldwork = fieldwork
        self._versions = versions
        self._attempts = attempts
        self._counts = counts

    def GetFieldwork(self, request: pb.GetFieldworkRequest, context: Context) -> pb.Fieldwork:
        return self._fieldwork.settings(request.quiz)

    def UpdateFieldwork(self, request: pb.UpdateFieldworkRequest, context: Context) -> pb.Fieldwork:
        return self._fieldwork.update(request.quiz, request.fieldwork, request.update_mask)

    async def StartPreview(self, request: pb.StartPreviewRequest, context: Context) -> Attempt:
        version = await asyncio.to_thread(self._versions.get, request.quiz, request.version)
        attempt, token = await self._attempts.preview(version, request.form)
        return attempt_message(attempt, version, token=token)

    def GetStatistics(self, request: pb.GetStatisticsRequest, context: Context) -> pb.Statistics:
        standing = self._fieldwork.standing(request.quiz)
        if standing.live_version_id and not request.version:
            version = self._versions.by_id(standing.live_version_id)
        else:
            version = self._versions.get(request.quiz, request.version)
        statistics = pb.Statistics(
            closed_by=standing.closed_by if standing.live_version_id else "unpublished",
            finished_in_all_versions=standing.finished,
        )
        statistics.MergeFrom(self._counts.of(version))
        if request.totals_only:
            statistics.ClearField("questions")
        return statistics
