"""Puts the quiz service together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from threadpoolctl import threadpool_limits

from pictrait.api.quiz.v1 import (
    attempts_pb2,
    attempts_pb2_grpc,
    fieldwork_pb2,
    fieldwork_pb2_grpc,
    held_out_pb2,
    held_out_pb2_grpc,
    quizzes_pb2,
    quizzes_pb2_grpc,
    results_pb2,
    results_pb2_grpc,
)
from pictrait.quiz.attempts.life import Attempts
from pictrait.quiz.attempts.results import ResultsServicer
from pictrait.quiz.attempts.servicer import AttemptsServicer
from pictrait.quiz.attempts.store import AttemptStore
from pictrait.quiz.data.reader import AttemptReader
from pictrait.quiz.data.statistics import Counts
from pictrait.quiz.fieldwork.expiry import Expiry
from pictrait.quiz.fieldwork.servicer import FieldworkServicer
from pictrait.quiz.fieldwork.store import FieldworkStore
from pictrait.quiz.held_out.servicer import HeldOutServicer
from pictrait.quiz.held_out.store import HeldOutStore
from pictrait.quiz.quizzes.publishing import Publisher
from pictrait.quiz.quizzes.servicer import QuizzesServicer
from pictrait.quiz.quizzes.store import QuizStore
from pictrait.quiz.quizzes.version_file import VersionFiles
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.quiz.schema import MIGRATIONS
from pictrait.quiz.settings import QuizSettings
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.files.servicer import host_files
from pictrait.runtime.hosting import Host
from pictrait.runtime.keys.servicer import host_keys

_EXPIRY_SECONDS = 3600


@asynccontextmanager
async def open_service(host: Host) -> AsyncIterator[None]:
    settings = QuizSettings.load()
    with closing(Database(host.settings, "quiz", MIGRATIONS)) as database:
        quizzes, versions, fieldwork = QuizStore(database), VersionStore(database), FieldworkStore(database)
        store = AttemptStore(database, settings.max_waiting_answers)
        reader = AttemptReader(database, versions)
        attempts = Attempts(store, versions, settings.attempt_calls_per_second)
        files = host_files(host, versions.pictures_in_use)
        publisher = Publisher(quizzes, versions, store, files)
        host.add(
            quizzes_pb2_grpc.add_QuizzesServiceServicer_to_server,
            QuizzesServicer(publisher, quizzes, versions, store, reader, VersionFiles(files)),
            quizzes_pb2.DESCRIPTOR,
        )
        host.add(
            attempts_pb2_grpc.add_AttemptsServiceServicer_to_server,
            AttemptsServicer(attempts, store, quizzes, versions, fieldwork, publisher),
            attempts_pb2.DESCRIPTOR,
        )
        host.add(
            fieldwork_pb2_grpc.add_FieldworkServiceServicer_to_server,
            FieldworkServicer(fieldwork, versions, attempts, Counts(reader)),
            fieldwork_pb2.DESCRIPTOR,
        )
        host.add(
            results_pb2_grpc.add_ResultsServiceServicer_to_server,
            ResultsServicer(database, versions),
            results_pb2.DESCRIPTOR,
        )
        host.add(
            held_out_pb2_grpc.add_HeldOutServiceServicer_to_server,
            HeldOutServicer(HeldOutStore(database), versions),
            held_out_pb2.DESCRIPTOR,
        )
        host_keys(host)
        host.repeat(Expiry(fieldwork, store, versions).erase_expired, _EXPIRY_SECONDS)
        host.require(database.check)
        # The scorer's matrices are small, so more threads would only spin on the cores that respondents need.
        threadpool_limits(1)
        yield
