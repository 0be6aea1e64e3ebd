"""The trainer's calls to the quiz service: read versions and their finished attempts, and open or close links."""

from collections.abc import Iterator
from contextlib import suppress

from google.protobuf.timestamp_pb2 import Timestamp

from pictrait.api.quiz.v1 import quizzes_pb2 as pb
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.runtime.channels import Connection, domain_errors
from pictrait.runtime.errors import NotFoundError, PreconditionError
from pictrait.runtime.names import SIMULATED_ID_PREFIX

REHEARSED = "This quiz was built on real people, but those who evaluated it were simulated."


def is_simulated(person: str) -> bool:
    return person.lower().startswith(SIMULATED_ID_PREFIX)


def is_careless(attempt: pb.AttemptRecord) -> bool:
    """Too many honest people fail a repeat for that alone to cost them their place."""
    return any(flag != "failed-repeat" for flag in attempt.flags)


def get_version(quiz_service: Connection, quiz: str, number: int = 0) -> pb.Version:
    """The newest, unless a number is given."""
    with domain_errors():
        return quiz_service.stub(QuizzesServiceStub).GetVersion(pb.GetVersionRequest(quiz=quiz, number=number))


def same_version(quiz_service: Connection, quiz: str, number: int, create_time: Timestamp) -> pb.Version | None:
    """None if it has been deleted, even where another quiz has taken its name."""
    with suppress(NotFoundError):
        version = get_version(quiz_service, quiz, number)
        return version if version.create_time == create_time else None
    return None


def finished_attempts(quiz_service: Connection, version: pb.Version) -> Iterator[pb.AttemptRecord]:
    request = pb.StreamAttemptsRequest(quiz=version.quiz, version=version.number, finished_only=True)
    batches = quiz_service.stub(QuizzesServiceStub).StreamAttempts(request)
    with domain_errors():
        for batch in batches:
            yield from batch.attempts


def live_version(quiz_service: Connection, quiz: str) -> int:
    """0 if the quiz is not published, or does not exist."""
    try:
        with domain_errors():
            return quiz_service.stub(QuizzesServiceStub).GetQuiz(pb.GetQuizRequest(quiz=quiz)).live_version
    except NotFoundError:
        return 0


def publish(quiz_service: Connection, version: pb.Version) -> None:
    request = pb.PublishQuizRequest(quiz=version.quiz, version=version.number)
    with domain_errors():
        quiz_service.stub(QuizzesServiceStub).PublishQuiz(request)


def retire(quiz_service: Connection, quiz: str) -> None:
    """Deletes the quiz if nobody has started it. Otherwise it is unpublished, and keeps its answers."""
    quizzes = quiz_service.stub(QuizzesServiceStub)
    with domain_errors():
        quizzes.UnpublishQuiz(pb.UnpublishQuizRequest(quiz=quiz))
    with suppress(PreconditionError), domain_errors():
        quizzes.DeleteQuiz(pb.DeleteQuizRequest(quiz=quiz))
