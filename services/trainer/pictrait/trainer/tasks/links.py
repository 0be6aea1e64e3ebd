"""Opens and closes the links of the quizzes that collect data for the trainer."""

from contextlib import suppress

from pictrait.api.quiz.v1 import quizzes_pb2 as pb
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.runtime.channels import Connection, domain_errors
from pictrait.runtime.errors import NotFoundError, PreconditionError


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
