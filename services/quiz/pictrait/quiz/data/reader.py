"""The SQL that reads a quiz's attempts in bulk, the oldest first."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import sqlalchemy as sa

from pictrait.api.quiz.v1.wording_pb2 import Wording
from pictrait.quiz.attempts.participants import of_participant
from pictrait.quiz.attempts.stored import no_such_attempt
from pictrait.quiz.data.batch import Batch
from pictrait.quiz.data.questions import questions_in
from pictrait.quiz.fieldwork.store import standing
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.quiz.quizzes.version_store import VersionStore
from pictrait.quiz.schema import attempts, expired_counts
from pictrait.runtime.database.connecting import Database, Row
from pictrait.runtime.paging import PageRequest, read_page

# A batch's memory, and its hold on the interpreter that respondents share, grow with its options and columns.
_CELLS_AT_ONCE = 50_000
_MOST_AT_ONCE = 500

_COLUMNS = (
    *("version_id", "id", "form", "option_order", "answers", "milliseconds", "consent_time", "finish_time"),
    *("fit_rating", "participant_id", "norm_group", "link_parameters", "wording_revision", "take_number", "number"),
)
_SELECT = sa.select(*(attempts.c[name] for name in _COLUMNS))


class AttemptReader:
    def __init__(self, database: Database, versions: VersionStore) -> None:
        self._database = database
        self._versions = versions

    def page(self, quiz: str, page: PageRequest) -> tuple[Iterator[Batch], str]:
        with self._database.reading() as connection:
            rows, token = read_page(connection, _SELECT.where(attempts.c.quiz == quiz), attempts.c.number, page)
        return self._by_version(rows), token

    def find(self, quiz: str, attempt_id: str, participant_id: str) -> Batch:
        """By whichever id is given. Of a participant's attempts, the latest."""
        with self._database.reading() as connection:
            if attempt_id:
                query = _SELECT.filter_by(quiz=quiz, id=attempt_id)
            else:
                query = _SELECT.where(of_participant(connection, quiz, participant_id))
            rows = connection.execute(query.order_by(attempts.c.take_number.desc()).limit(1)).all()
        if not rows:
            raise no_such_attempt()
        return next(self._by_version(rows))

    def expired_counts(self, versions: Sequence[ServedVersion]) -> Sequence[Row]:
        query = expired_counts.select().where(expired_counts.c.version_id.in_([version.id for version in versions]))
        with self._database.reading() as connection:
            return connection.execute(query).all()

    def wordings(self, versions: Sequence[ServedVersion]) -> list[Wording]:
        return [wording for version in versions for wording in self._versions.wordings(version)]

    def link_parameters(self, quiz: str) -> list[str]:
        """The names that the quiz stores now, and then any that it stored before."""
        column = attempts.c.link_parameters
        stored = sa.select(column).where(attempts.c.quiz == quiz, column.is_not(None))
        with self._database.reading() as connection:
            current = standing(connection, quiz).settings.link_parameters
            rows = connection.scalars(stored.execution_options(yield_per=_MOST_AT_ONCE))
            earlier = {name for parameters in rows for name in parameters}.difference(current)
        return [*current, *sorted(earlier)]

    def batches(
        self,
        versions: Sequence[ServedVersion],
        *,
        finished_only: bool = False,
        retakers_only: bool = False,
        columns: int = 0,
    ) -> Iterator[Batch]:
        """versions: of one quiz. columns: the most cells that the caller makes of an attempt, beside its options.

        No transaction stays open between batches.
        """
        # Filtered here: with any further condition, PostgreSQL may sort the whole quiz again for every batch.
        wanted = {version.id for version in versions}
        query = _SELECT.where(attempts.c.quiz == versions[0].quiz, attempts.c.number > sa.bindparam("last"))
        if retakers_only:
            query = query.where(attempts.c.participant_key.in_(_retakers(versions[0].quiz)))
        cells = max(columns, *(questions_in(version).most_options for version in versions))
        query, last = query.order_by(attempts.c.number).limit(min(_CELLS_AT_ONCE // cells + 1, _MOST_AT_ONCE)), 0
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(query, {"last": last}).all()
            if not rows:
                return
            last = rows[-1].number
            rows = [row for row in rows if row[0] in wanted]
            yield from self._by_version([row for row in rows if row.finish_time] if finished_only else rows)

    def _by_version(self, rows: Sequence[Row]) -> Iterator[Batch]:
        for version_id, run in groupby(rows, itemgetter(0)):
            yield Batch(self._versions.by_id(version_id), dict(zip(_COLUMNS, zip(*run, strict=True), strict=True)))


def _retakers(quiz: str) -> sa.Select[str]:
    later = attempts.alias()
    return sa.select(later.c.participant_key).where(later.c.quiz == quiz, later.c.take_number > 1)
