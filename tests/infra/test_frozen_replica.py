"""A quiz replica stops, as on a node that hangs, while its transaction holds a lock that the other replica needs."""

import signal
from contextlib import contextmanager

import psycopg
import pytest

from pictrait.api.quiz.v1.attempts_pb2 import AnswerRequest, StartAttemptRequest
from pictrait.api.quiz.v1.attempts_pb2_grpc import AttemptsServiceStub
from pictrait.api.quiz.v1.fieldwork_pb2 import GetStatisticsRequest
from pictrait.api.quiz.v1.fieldwork_pb2_grpc import FieldworkServiceStub
from pictrait.api.quiz.v1.quizzes_pb2 import PublishQuizRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.runtime.channels import bearer
from tests.infra.cluster import Cluster
from tests.infra.crowd import Crowd
from tests.infra.servers import scaled_settings
from tests.quiz.samples import publish_sample
from tests.server import eventually


@pytest.fixture(scope="module")
def settings(postgres, s3):
    return scaled_settings(postgres, s3)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory, settings):
    with Cluster(tmp_path_factory.mktemp("frozen"), settings, {"gateway": 1, "quiz": 2}) as cluster:
        cluster.start()
        yield cluster


def finish_an_attempt(replica, quiz):
    attempts = replica.stub(AttemptsServiceStub)
    attempt = attempts.StartAttempt(StartAttemptRequest(quiz=quiz, consent=True))
    answer = AnswerRequest(attempt_id=attempt.id, question_id="a1", options=["a1-0"])
    return attempts.Answer.future(answer, metadata=bearer(attempt.token), timeout=120)


def list_the_quiz(replica, quiz):
    return replica.stub(QuizzesServiceStub).PublishQuiz.future(PublishQuizRequest(quiz=quiz, listed=True), timeout=120)


@contextmanager
def frozen_with_the_quizs_row(cluster, database_url, quiz, write):
    """The test holds the row until the replica's write waits for it, and lets go once the replica is stopped."""
    process = cluster.replicas["quiz", 1].children.processes["quiz"]
    with psycopg.connect(database_url) as holder:
        holder.execute("SELECT FROM pictrait_quiz.quizzes WHERE name = %s FOR NO KEY UPDATE", [quiz])
        call = write(cluster.connect("quiz", 1), quiz)
        eventually(lambda: holder.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
        process.send_signal(signal.SIGSTOP)
    try:
        yield call
    finally:
        process.send_signal(signal.SIGCONT)


@pytest.mark.parametrize(
    # The frozen write is rolled back. A client repeats an answer by itself, which must then count once.
    ("write", "status", "finishes"),
    [(finish_an_attempt, "OK", 1), (list_the_quiz, "UNAVAILABLE", 0)],
)
def test_answers_move_to_the_other_replica_when_one_freezes(cluster, settings, write, status, finishes):
    quiz = write.__name__
    publish_sample(cluster.connect("quiz"), quiz, formats=["pick-one"], traits=["openness"])
    # The gateway is then connected to both replicas.
    with Crowd(cluster.url, quiz) as before:
        eventually(lambda: before.answers > 20)

    database_url = settings["PICTRAIT_DATABASE_URL"]
    with frozen_with_the_quizs_row(cluster, database_url, quiz, write) as call, Crowd(cluster.url, quiz) as during:
        eventually(lambda: during.answers > 20, seconds=120)

    assert 504 not in during.failures
    assert call.code().name == status
    statistics = cluster.connect("quiz", 1).stub(FieldworkServiceStub).GetStatistics(GetStatisticsRequest(quiz=quiz))
    assert statistics.finished_in_all_versions == before.answers + during.answers + finishes
