"""The Fieldwork API."""

import asyncio

from pictrait.api.quiz.v1 import fieldwork_pb2 as pb
from pictrait.api.quiz.v1.attempts_pb2 import Attempt
from pictrait.api.quiz.v1.fieldwork_pb2_grpc import FieldworkServiceServicer
from pictrait.quiz.attempts.life import Attempts
from pictrait.quiz.attempts.respondent_view import attempt_message
from pictrait.quiz.data.statistics import Counts
from pictrait.quiz.fieldwork.store import FieldworkStore
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.runtime.errors import InvalidInputError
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
        expected = request.expected if request.HasField("expected") else None
        return self._fieldwork.update(request.quiz, request.fieldwork, request.update_mask, expected)

    def GetWording(self, request: pb.GetWordingRequest, context: Context) -> pb.Wordings:
        return self._wordings(self._version(request.quiz, request.version))

    def UpdateWording(self, request: pb.UpdateWordingRequest, context: Context) -> pb.Wordings:
        version = self._version(request.quiz, request.version)
        texts = {field.name: text.strip() for field, text in request.ListFields() if field.name in ("title", "consent")}
        expected_revision = request.expected_revision if request.HasField("expected_revision") else None
        self._versions.correct_wording(version, texts, expected_revision)
        return self._wordings(version)

    async def StartPreview(self, request: pb.StartPreviewRequest, context: Context) -> Attempt:
        version = await asyncio.to_thread(self._versions.get, request.quiz, request.version)
        attempt, token = await self._attempts.preview(version, request.form)
        return attempt_message(attempt, version, token=token)

    def GetStatistics(self, request: pb.GetStatisticsRequest, context: Context) -> pb.Statistics:
        standing = self._fieldwork.standing(request.quiz)
        statistics = pb.Statistics(
            closed_by=standing.closed_by if standing.live_version_id else "unpublished",
            finished_in_all_versions=standing.finished,
        )
        if request.all_versions:
            if request.version:
                raise InvalidInputError("Give either version or all_versions.")
            statistics.MergeFrom(self._counts.totals_of(self._versions.of_quiz(request.quiz)))
        else:
            statistics.MergeFrom(self._counts.of(self._version(request.quiz, request.version)))
        if request.totals_only:
            statistics.ClearField("questions")
        return statistics

    def _version(self, quiz: str, number: int) -> ServedVersion:
        """number: 0 for the live one, or else the newest."""
        if not number and (live := self._fieldwork.standing(quiz).live_version_id):
            return self._versions.by_id(live)
        return self._versions.get(quiz, number)

    def _wordings(self, version: ServedVersion) -> pb.Wordings:
        *earlier, in_force = self._versions.wordings(version)
        return pb.Wordings(in_force=in_force, earlier=earlier)
