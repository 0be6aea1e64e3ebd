"""The SQL for fieldwork: a quiz's settings and standing."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from pictrait.api.quiz.v1.fieldwork_pb2 import Fieldwork
from pictrait.quiz.fieldwork.settings import updated, with_defaults
from pictrait.quiz.quizzes.version_store import no_such_quiz
from pictrait.quiz.schema import attempts, quizzes, versions
from pictrait.runtime import clock
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import NotFoundError, PreconditionError
from pictrait.runtime.names import SIMULATED_ID_PREFIX

_IS_LIVE = sa.and_(versions.c.quiz == quizzes.c.name, versions.c.number == quizzes.c.live_version)
_STANDING = (
    sa.select(versions.c.id, quizzes.c.listed, quizzes.c.fieldwork, quizzes.c.finished)
    .select_from(quizzes.outerjoin(versions, _IS_LIVE))
    .where(quizzes.c.name == sa.bindparam("quiz"))
)
_SIMULATED_FINISHES = sa.select(sa.func.count()).where(
    attempts.c.quiz == sa.bindparam("quiz"),
    # The range lets the index of ids be used, whatever the collation.
    attempts.c.participant_key.between("simulated", "simulatee"),
    attempts.c.participant_key.startswith(SIMULATED_ID_PREFIX),
    attempts.c.finish_time.is_not(None),
)


@dataclass(frozen=True)
class Standing:
    """closed_by: "hand", "time", "quota" or empty. finished: what the quota is compared with."""

    live_version_id: str | None
    listed: bool
    settings: Fieldwork
    closed_by: str
    finished: int


class FieldworkStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def settings(self, quiz: str) -> Fieldwork:
        with self._database.reading() as connection:
            return with_defaults(_stored_settings(connection, quiz))

    def update(self, quiz: str, changes: Fieldwork, mask: Sequence[str], expected: Fieldwork | None) -> Fieldwork:
        """expected: the settings as the caller last read them, if it says."""
        with self._database.writing() as connection:
            before = _stored_settings(connection, quiz)
            stored = updated(before, changes, mask)
            if expected is not None:
                _refuse_lost_changes(
                    with_defaults(expected.SerializeToString()), with_defaults(before), with_defaults(stored)
                )
            connection.execute(quizzes.update().where(quizzes.c.name == quiz).values(fieldwork=stored))
        return with_defaults(stored)

    def standing(self, quiz: str) -> Standing:
        with self._database.reading() as connection:
            return standing(connection, quiz)

    def all_settings(self) -> dict[str, Fieldwork]:
        with self._database.reading() as connection:
            rows = connection.execute(sa.select(quizzes.c.name, quizzes.c.fieldwork)).all()
        return {quiz: with_defaults(stored) for quiz, stored in rows}


def standing(connection: sa.Connection, quiz: str) -> Standing:
    """A quiz that does not exist stands as one that is not published, so that a stranger cannot tell them apart."""
    row = connection.execute(_STANDING, {"quiz": quiz}).first()
    version_id, listed, stored, finished = row or (None, False, b"", 0)
    settings, closed_by = with_defaults(stored), ""
    if settings.closed:
        closed_by = "hand"
    elif settings.HasField("close_time") and settings.close_time.ToMicroseconds() <= clock.now():
        closed_by = "time"
    elif 0 < settings.quota <= finished and settings.quota <= finished - _simulated_finishes(connection, quiz):
        closed_by = "quota"
    return Standing(version_id, listed, settings, closed_by, finished)


def _simulated_finishes(connection: sa.Connection, quiz: str) -> int:
    """They take no place in the quota."""
    return int(connection.execute(_SIMULATED_FINISHES, {"quiz": quiz}).scalar_one())


def take_turn(connection: sa.Connection, version_id: str) -> int:
    """0, 1, 2 and so on, across all replicas."""
    counting = versions.update().where(versions.c.id == version_id).values(turns=versions.c.turns + 1)
    return (connection.scalar(counting.returning(versions.c.turns)) or 0) - 1


def not_published(quiz: str) -> NotFoundError:
    return NotFoundError(f'There is no published quiz "{quiz[:80]}".')


def _refuse_lost_changes(expected: Fieldwork, before: Fieldwork, after: Fieldwork) -> None:
    """No setting that someone else has changed since the caller read it may be overwritten."""
    for name in Fieldwork.DESCRIPTOR.fields_by_name:
        if getattr(before, name) not in (getattr(expected, name), getattr(after, name)):
            raise PreconditionError(
                f"{name} was changed since you read it, so nothing was saved. Reload the settings, and look again."
            )


def _stored_settings(connection: sa.Connection, quiz: str) -> bytes:
    stored: bytes | None = connection.scalar(sa.select(quizzes.c.fieldwork).where(quizzes.c.name == quiz))
    if stored is None:
        raise no_such_quiz(quiz)
    return stored
