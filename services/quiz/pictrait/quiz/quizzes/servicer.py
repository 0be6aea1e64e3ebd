"""The Quizzes API."""

import asyncio
from collections.abc import AsyncIterator

from google.protobuf.empty_pb2 import Empty

from pictrait.api.quiz.v1 import quizzes_pb2 as pb
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceServicer
from pictrait.quiz import notices
from pictrait.quiz.attempts.store import AttemptStore
from pictrait.quiz.data.chunks import in_chunks, in_responses
from pictrait.quiz.data.export import export
from pictrait.quiz.data.reader import AttemptReader
from pictrait.quiz.data.records import attempt_records
from pictrait.quiz.quizzes.publishing import Publisher
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.quiz.quizzes.store import QuizStore
from pictrait.quiz.quizzes.version_file import VersionFiles
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.runtime.clock import timestamp
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.hosting import Context
from pictrait.runtime.thread_pool import Threads

_MAX_STREAMS = 1000


class QuizzesServicer(QuizzesServiceServicer):
    def __init__(
        self,
        publisher: Publisher,
        quizzes: QuizStore,
        versions: VersionStore,
        attempts: AttemptStore,
        reader: AttemptReader,
        version_files: VersionFiles,
    ) -> None:
        self._publisher = publisher
        self._quizzes = quizzes
        self._versions = versions
        self._attempts = attempts
        self._reader = reader
        self._version_files = version_files
        # One for all streams: more would gain nothing, and each would take the interpreter from respondents.
        self._thread = Threads("streams", 1, _MAX_STREAMS)

    def CreateVersion(self, request: pb.CreateVersionRequest, context: Context) -> pb.Version:
        return self._to_message(self._publisher.add_version(request.quiz, request.content, request.request_id))

    def GetVersion(self, request: pb.GetVersionRequest, context: Context) -> pb.Version:
        return self._to_message(self._versions.get(request.quiz, request.number))

    def GetQuiz(self, request: pb.GetQuizRequest, context: Context) -> pb.Quiz:
        return self._quizzes.get(request.quiz)

    def ListQuizzes(self, request: pb.ListQuizzesRequest, context: Context) -> pb.ListQuizzesResponse:
        quizzes, token = self._quizzes.page(request)
        return pb.ListQuizzesResponse(quizzes=quizzes, next_page_token=token)

    def PublishQuiz(self, request: pb.PublishQuizRequest, context: Context) -> pb.PublishQuizResponse:
        version = self._versions.get(request.quiz, request.version)
        quiz = self._quizzes.get(request.quiz)
        live = self._versions.get(request.quiz, quiz.live_version) if quiz.live_version else None
        warnings = notices.before_publishing(version, live, quiz.closed_by)
        if not request.validate_only:
            listed = request.listed if request.HasField("listed") else None
            self._publisher.publish(version, listed, _expected_live(request))
        return pb.PublishQuizResponse(quiz=self._quizzes.get(request.quiz), warnings=warnings)

    def RollBackQuiz(self, request: pb.RollBackQuizRequest, context: Context) -> pb.Quiz:
        self._quizzes.roll_back(request.quiz, _expected_live(request))
        return self._quizzes.get(request.quiz)

    def UnpublishQuiz(self, request: pb.UnpublishQuizRequest, context: Context) -> pb.Quiz:
        self._quizzes.make_live(request.quiz, None)
        return self._quizzes.get(request.quiz)

    def DeleteQuiz(self, request: pb.DeleteQuizRequest, context: Context) -> Empty:
        self._publisher.delete(request.quiz, request.force)
        return Empty()

    def ListAttempts(self, request: pb.ListAttemptsRequest, context: Context) -> pb.ListAttemptsResponse:
        # An unknown quiz is an error, not an empty list.
        self._versions.get(request.quiz, 0)
        batches, token = self._reader.page(request.quiz, request)
        response = pb.ListAttemptsResponse(next_page_token=token)
        for batch in batches:
            response.attempts.extend(attempt_records(batch, full=True))
        return response

    def FindAttempt(self, request: pb.FindAttemptRequest, context: Context) -> pb.FindAttemptResponse:
        if not request.WhichOneof("which"):
            raise InvalidInputError('Name the attempt to find, by "attempt" or by "participant_id".')
        batch = self._reader.find(request.quiz, request.attempt, request.participant_id.strip())
        [record] = attempt_records(batch, full=True)
        agreed_to = self._versions.wordings(batch.version)[record.wording_revision]
        return pb.FindAttemptResponse(attempt=record, agreed_to=agreed_to)

    async def StreamAttempts(
        self, request: pb.StreamAttemptsRequest, context: Context
    ) -> AsyncIterator[pb.StreamAttemptsResponse]:
        versions = await asyncio.to_thread(self._versions.of_quiz, request.quiz, request.version)
        batches = self._reader.batches(
            versions, finished_only=request.finished_only, retakers_only=request.retakers_only
        )
        records = (record for batch in batches for record in attempt_records(batch, request.full))
        async for response in self._thread.each(in_responses(records)):
            yield response

    async def ExportAttempts(
        self, request: pb.ExportAttemptsRequest, context: Context
    ) -> AsyncIterator[pb.ExportAttemptsResponse]:
        versions = await asyncio.to_thread(self._versions.of_quiz, request.quiz, request.version)
        async for chunk in self._thread.each(in_chunks(export(request.layout, versions, self._reader))):
            yield pb.ExportAttemptsResponse(chunk=chunk)

    def EraseAttempt(self, request: pb.EraseAttemptRequest, context: Context) -> Empty:
        if request.attempt:
            self._attempts.erase(quiz=request.quiz, id=request.attempt)
        elif request.participant_id:
            self._attempts.erase_participant(request.quiz, request.participant_id.strip())
        else:
            raise InvalidInputError('Name the attempt to erase, by "attempt" or by "participant_id".')
        return Empty()

    async def ExportVersion(
        self, request: pb.ExportVersionRequest, context: Context
    ) -> AsyncIterator[pb.ExportVersionResponse]:
        version = await asyncio.to_thread(self._versions.get, request.quiz, request.number)
        content = await asyncio.to_thread(self._versions.corrected_content, version)
        async for chunk in self._thread.each(in_chunks(self._version_files.write(content))):
            yield pb.ExportVersionResponse(chunk=chunk)

    def ImportVersion(self, request: pb.ImportVersionRequest, context: Context) -> pb.Version:
        content = self._version_files.read(request.file)
        return self._to_message(self._publisher.add_version(request.quiz, content, request.request_id))

    def _to_message(self, version: ServedVersion) -> pb.Version:
        return pb.Version(
            quiz=version.quiz,
            number=version.number,
            create_time=timestamp(version.create_time),
            content=self._versions.corrected_content(version),
        )


def _expected_live(request: pb.PublishQuizRequest | pb.RollBackQuizRequest) -> int | None:
    return request.expected_live_version if request.HasField("expected_live_version") else None
