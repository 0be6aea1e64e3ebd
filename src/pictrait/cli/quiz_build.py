"""Builds a quiz and fetches the version that results."""

from pictrait.api.quiz.v1.quizzes_pb2 import GetVersionRequest, Version
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1.trainer_pb2 import BuildQuizRequest, NewQuizRequest
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.cli.deployment import Deployment
from pictrait.cli.job_progress import run_job


def build_version(deployment: Deployment, request: BuildQuizRequest) -> Version:
    quizzes = deployment.connect("quiz").stub(QuizzesServiceStub)
    trainer = deployment.connect("trainer")
    result = run_job(trainer, trainer.stub(TrainerServiceStub).BuildQuiz, request)
    return quizzes.GetVersion(GetVersionRequest(quiz=result["quiz"], number=int(result["version"])))


def new_quiz(deployment: Deployment, request: NewQuizRequest) -> dict[str, str]:
    """Returns the job's result."""
    deployment.connect("quiz")
    trainer = deployment.connect("trainer")
    return run_job(trainer, trainer.stub(TrainerServiceStub).NewQuiz, request)
