"""The Attempts API."""

import asyncio

from google.protobuf.empty_pb2 import Empty

from pictrait.api.quiz.v1 import attempts_pb2 as pb
from pictrait.api.quiz.v1.attempts_pb2_grpc import AttemptsServiceServicer
from pictrait.quiz.attempts.life import Attempts
from pictrait.quiz.attempts.respondent_view import attempt_copy, attempt_message, published_quiz
from pictrait.quiz.attempts.store import AttemptStore
from pictrait.quiz.attempts.stored import StoredAttempt, no_such_attempt
from pictrait.quiz.fieldwork.admission import Arrival
from pictrait.quiz.fieldwork.links import completion_link
from pictrait.quiz.fieldwork.settings import allows_origin
from pictrait.quiz.fieldwork.store import FieldworkStore, not_published
from pictrait.quiz.quizzes.publishing import Publisher
from pictrait.quiz.quizzes.store import QuizStore
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.runtime.errors import NotFoundError
from pictrait.runtime.hosting import Context
from pictrait.runtime.keys.credentials import bearer_secret


class AttemptsServicer(AttemptsServiceServicer):
    def __init__(
        self,
        attempts: Attempts,
        store: AttemptStore,
        quizzes: QuizStore,
        versions: VersionStore,
        fieldwork: FieldworkStore,
        publisher: Publisher,
    ) -> None:
        self._attempts = attempts
        self._store = store
        self._quizzes = quizzes
        self._versions = versions
        self._fieldwork = fieldwork
        self._publisher = publisher

    def GetPublishedQuiz(self, request: pb.GetPublishedQuizRequest, context: Context) -> pb.PublishedQuiz:
        return self._published(request.quiz)

    def ListPublishedQuizzes(
        self, request: pb.ListPublishedQuizzesRequest, context: Context
    ) -> pb.ListPublishedQuizzesResponse:
        names, token = self._quizzes.listed_names(request)
        return pb.ListPublishedQuizzesResponse(quizzes=map(self._published, names), next_page_token=token)

    async def StartAttempt(self, request: pb.StartAttemptRequest, context: Context) -> pb.Attempt:
        arrival = Arrival(
            request.quiz,
            request.form,
            request.participant_id,
            request.redirect_url,
            request.group,
            request.consent_id,
            dict(request.link_parameters),
        )
        attempt, token = await self._attempts.start(arrival, request.consent, request.request_id)
        return await self._reply(attempt, token=token)

    async def GetAttempt(self, request: pb.GetAttemptRequest, context: Context) -> pb.Attempt:
        return await self._reply(await self._attempts.get(request.attempt_id, _token(context)))

    async def Answer(self, request: pb.AnswerRequest, context: Context) -> pb.Attempt:
        milliseconds = request.milliseconds if request.HasField("milliseconds") else None
        attempt = await self._attempts.answer(
            request.attempt_id, _token(context), request.question_id, request.options, milliseconds
        )
        return await self._reply(attempt, minimal=request.minimal)

    async def RateFit(self, request: pb.RateFitRequest, context: Context) -> pb.Attempt:
        return await self._reply(await self._attempts.rate_fit(request.attempt_id, _token(context), request.rating))

    async def DeleteAttempt(self, request: pb.DeleteAttemptRequest, context: Context) -> Empty:
        await self._attempts.erase(request.attempt_id, _token(context))
        return Empty()

    async def DownloadAttempt(self, request: pb.DownloadAttemptRequest, context: Context) -> pb.AttemptCopy:
        attempt = await self._attempts.get(request.attempt_id, _token(context))
        version = self._versions.by_id(attempt.version_id)
        wordings = await asyncio.to_thread(self._versions.wordings, version)
        return attempt_copy(attempt, version, wordings[attempt.wording_revision])

    def GetPreviewPicture(self, request: pb.GetPreviewPictureRequest, context: Context) -> pb.PreviewPicture:
        attempt = self._store.get(request.preview_id)
        form = self._versions.by_id(attempt.version_id).forms[attempt.form]
        is_rating = form.has_private_pictures and attempt.finish_time is None
        if not (attempt.is_preview or is_rating):
            raise no_such_attempt()
        return pb.PreviewPicture(webp=self._publisher.picture(form, request.sha256))

    async def CheckOrigin(self, request: pb.CheckOriginRequest, context: Context) -> pb.CheckOriginResponse:
        if not (request.quiz or request.attempt):
            return pb.CheckOriginResponse()
        return await asyncio.to_thread(self._check_origin, request)

    def _check_origin(self, request: pb.CheckOriginRequest) -> pb.CheckOriginResponse:
        try:
            if request.attempt:
                quiz = self._versions.by_id(self._store.get(request.attempt).version_id).quiz
                origins = self._fieldwork.settings(quiz).allowed_origins
            else:
                origins = self._published(request.quiz).allowed_origins
        except NotFoundError:
            return pb.CheckOriginResponse()
        return pb.CheckOriginResponse(found=True, allowed=allows_origin(origins, request.origin))

    def _published(self, quiz: str) -> pb.PublishedQuiz:
        standing = self._fieldwork.standing(quiz)
        if standing.live_version_id is None:
            raise not_published(quiz)
        version = self._versions.by_id(standing.live_version_id)
        return published_quiz(version, self._versions.wordings(version)[-1], standing)

    async def _reply(self, attempt: StoredAttempt, *, minimal: bool = False, token: str | None = None) -> pb.Attempt:
        version, redirect_url = self._versions.by_id(attempt.version_id), None
        # A preview is sent nowhere: a panel would take it for a participant.
        if attempt.finish_time is not None and attempt.quiz:
            settings = await asyncio.to_thread(self._fieldwork.settings, attempt.quiz)
            redirect_url = completion_link(settings, attempt)
        return attempt_message(attempt, version, minimal=minimal, token=token, redirect_url=redirect_url)


def _token(context: Context) -> str:
    return bearer_secret(context.invocation_metadata())
