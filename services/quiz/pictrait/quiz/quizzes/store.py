"""The SQL for quizzes: which version is live, and which were before it."""

from typing import Any

import sqlalchemy as sa

from pictrait.api.quiz.v1.quizzes_pb2 import Quiz, VersionSummary
from pictrait.quiz.fieldwork.store import standing
from pictrait.quiz.quizzes.version_store import no_such_quiz
from pictrait.quiz.schema import attempts, expired_counts, quizzes, versions
from pictrait.runtime.clock import timestamp
from pictrait.runtime.database.connecting import Database, Row
from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.paging import PageRequest, read_page

# Previews apart.
_IS_DATA = sa.and_(attempts.c.version_id == versions.c.id, attempts.c.quiz == versions.c.quiz)


class QuizStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str) -> Quiz:
        with self._database.reading() as connection:
            return _summary(connection, _row(connection, name))

    def page(self, page: PageRequest) -> tuple[list[Quiz], str]:
        with self._database.reading() as connection:
            rows, token = read_page(connection, quizzes.select(), quizzes.c.name, page)
            return [_summary(connection, row) for row in rows], token

    def listed_names(self, page: PageRequest) -> tuple[list[str], str]:
        query = sa.select(quizzes.c.name).where(quizzes.c.listed, quizzes.c.live_version.is_not(None))
        with self._database.reading() as connection:
            rows, token = read_page(connection, query, quizzes.c.name, page)
        return [row.name for row in rows], token

    def make_live(
        self, name: str, number: int | None, listed: bool | None = None, expected_live: int | None = None
    ) -> None:
        """number: None to unpublish. listed: None to leave as it is."""
        with self._database.writing() as connection:
            row = _row(connection, name)
            _check_live_version(row, expected_live)
            replaced = [row.live_version] if row.live_version not in (None, number) else []
            earlier = [*row.earlier_live_versions, *replaced]
            if earlier[-1:] == [number]:
                earlier.pop()
            listed = row.listed if listed is None else listed
            _update(connection, name, live_version=number, earlier_live_versions=earlier, listed=listed)

    def roll_back(self, name: str, expected_live: int | None) -> None:
        with self._database.writing() as connection:
            row = _row(connection, name)
            _check_live_version(row, expected_live)
            earlier = row.earlier_live_versions
            if not earlier:
                raise PreconditionError(f'No other version of "{name}" was live before. Publish one, or unpublish.')
            _update(connection, name, live_version=earlier[-1], earlier_live_versions=earlier[:-1])

    def withdraw(self, name: str, force: bool) -> None:
        """The first step of deleting: no attempt starts from now on."""
        with self._database.writing() as connection:
            count = sum(version.attempts for version in _summary(connection, _row(connection, name)).versions)
            if count and not force:
                raise PreconditionError(
                    f'Deleting "{name}" would erase its attempts ({count:,}). Export them, then force it (--force).'
                )
            _update(connection, name, live_version=None)

    def delete(self, name: str) -> None:
        with self._database.writing() as connection:
            connection.execute(quizzes.delete().where(quizzes.c.name == name))
        self._database.forget_deleted()


def _row(connection: sa.Connection, name: str) -> Row:
    row = connection.execute(quizzes.select().where(quizzes.c.name == name)).first()
    if row is None:
        raise no_such_quiz(name)
    return row


def _check_live_version(quiz: Row, expected: int | None) -> None:
    """expected: what the caller last read, with 0 for unpublished. None if the caller does not say."""
    if expected not in (None, quiz.live_version or 0):
        state = f"version {quiz.live_version} is live" if quiz.live_version else "it is not published"
        raise PreconditionError(f'"{quiz.name}" has changed since you read it: {state} now. Reload, and look again.')


def _update(connection: sa.Connection, name: str, **values: Any) -> None:
    connection.execute(quizzes.update().where(quizzes.c.name == name).values(values))


def _summary(connection: sa.Connection, quiz: Row) -> Quiz:
    counts = sa.func.count(attempts.c.quiz), sa.func.count(attempts.c.finish_time)
    rows = connection.execute(
        sa.select(versions.c.number, versions.c.create_time, *counts)
        .select_from(versions.outerjoin(attempts, _IS_DATA))
        .where(versions.c.quiz == quiz.name)
        .group_by(versions.c.number, versions.c.create_time)
        .order_by(versions.c.number)
    )
    summaries = [
        VersionSummary(
            number=number,
            create_time=timestamp(created),
            attempts=started,
            finished_attempts=finished,
            started=started,
            finished=finished,
        )
        for number, created, started, finished in rows
    ]
    expired = sa.select(versions.c.number, expired_counts.c.started, expired_counts.c.finished)
    for number, started, finished in connection.execute(
        expired.join(expired_counts).where(versions.c.quiz == quiz.name)
    ):
        summaries[number - 1].started += started
        summaries[number - 1].finished += finished
    return Quiz(
        name=quiz.name,
        live_version=quiz.live_version,
        listed=quiz.listed,
        versions=summaries,
        closed_by=standing(connection, quiz.name).closed_by,
    )
