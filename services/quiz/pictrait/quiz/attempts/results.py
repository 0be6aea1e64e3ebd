"""The Results API, and its SQL."""

import sqlalchemy as sa

from pictrait.api.quiz.v1 import results_pb2 as pb
from pictrait.api.quiz.v1.results_pb2_grpc import ResultsServiceServicer
from pictrait.quiz.attempts.participants import of_participant
from pictrait.quiz.attempts.respondent_view import attempt_message
from pictrait.quiz.attempts.stored import SELECT_ATTEMPTS, StoredAttempt, from_row, no_such_attempt
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.quiz.schema import attempts
from pictrait.runtime.clock import SECOND, timestamp
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import InvalidInputError, PreconditionError
from pictrait.runtime.hosting import Context
from pictrait.runtime.paging import read_page

_LATEST_SECONDS = 10**12


class ResultsServicer(ResultsServiceServicer):
    def __init__(self, database: Database, versions: VersionStore) -> None:
        self._database = database
        self._versions = versions

    def FindResult(self, request: pb.FindResultRequest, context: Context) -> pb.AttemptResult:
        if not request.WhichOneof("which"):
            raise InvalidInputError('Name the result to find, by "attempt" or by "participant_id".')
        with self._database.reading() as connection:
            if request.attempt:
                wanted = sa.and_(attempts.c.quiz == request.quiz, attempts.c.id == request.attempt)
            else:
                wanted = of_participant(connection, request.quiz, request.participant_id.strip())
            last_finished_first = attempts.c.finish_time.desc().nulls_last()
            row = connection.execute(SELECT_ATTEMPTS.where(wanted).order_by(last_finished_first).limit(1)).first()
        if row is None:
            raise no_such_attempt()
        if row.finish_time is None:
            raise PreconditionError("The attempt is not finished, so it has no result yet. Ask again later.")
        return self._to_message(from_row(row))

    def ListResults(self, request: pb.ListResultsRequest, context: Context) -> pb.ListResultsResponse:
        # An unknown quiz is an error, not an empty list.
        self._versions.get(request.quiz, 0)
        if abs(request.finished_since.seconds) > _LATEST_SECONDS:
            raise InvalidInputError("finished_since is not a date of this era. Give one such as 2030-06-30T17:00:00Z.")
        since = request.finished_since.seconds * SECOND + request.finished_since.nanos // 1000
        query = SELECT_ATTEMPTS.add_columns(attempts.c.number)
        query = query.where(attempts.c.quiz == request.quiz, attempts.c.finish_time >= since)
        with self._database.reading() as connection:
            if request.participant_id:
                query = query.where(of_participant(connection, request.quiz, request.participant_id.strip()))
            rows, token = read_page(connection, query, attempts.c.number, request)
        results = [self._to_message(from_row(row[:-1])) for row in rows]
        return pb.ListResultsResponse(results=results, next_page_token=token)

    def _to_message(self, attempt: StoredAttempt) -> pb.AttemptResult:
        version = self._versions.by_id(attempt.version_id)
        return pb.AttemptResult(
            attempt=attempt.id,
            participant_id=attempt.participant_id or "",
            take_number=attempt.take_number if attempt.participant_id else 0,
            version=version.number,
            finish_time=timestamp(attempt.finish_time),
            link_parameters=attempt.link_parameters,
            result=attempt_message(attempt, version, minimal=True).result,
        )
