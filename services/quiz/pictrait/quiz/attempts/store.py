"""The SQL for attempts. Writes that arrive together share one transaction, and so one flush to disk."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any, NamedTuple

import sqlalchemy as sa

from pictrait.quiz.attempts.participants import of_participant
from pictrait.quiz.attempts.stored import (
    SELECT_ATTEMPTS,
    StoredAttempt,
    changing_columns,
    existing,
    from_row,
    new_row,
    no_such_attempt,
)
from pictrait.quiz.schema import attempts, quizzes
from pictrait.runtime.batching import Batcher
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import NotFoundError, PictraitError
from pictrait.runtime.thread_pool import Threads

_MAX_BATCH = 256
# Answers wait while a deletion holds SQLite's lock.
_ERASED_AT_ONCE = 500
# Retakes that start on several replicas at once can clash more than once, each time over the next number.
_TRIES_AFTER_A_CLASH = 10

_BY_IDS = SELECT_ATTEMPTS.where(attempts.c.id.in_(sa.bindparam("ids", expanding=True)))
_LOCK = _BY_IDS.order_by(attempts.c.id).with_for_update()
_INSERT = attempts.insert()
_UPDATE = attempts.update().where(attempts.c.id == sa.bindparam("attempt_id"))
_COUNT_FINISHED = (
    quizzes.update()
    .where(quizzes.c.name == sa.bindparam("quiz"))
    .values(finished=quizzes.c.finished + sa.bindparam("more"))
)


class _Start(NamedTuple):
    attempt_id: str
    quiz: str
    admit: Callable[[sa.Connection], StoredAttempt]


class _Change(NamedTuple):
    attempt_id: str
    apply: Callable[[StoredAttempt], StoredAttempt]


_Write = _Start | _Change


class AttemptStore:
    def __init__(self, database: Database, max_waiting: int) -> None:
        self._database = database
        # SQLite's own lock is only polled, so answers could miss every gap in a long run of deletions.
        self._turn = threading.Lock()
        self._writes = Batcher[_Write, StoredAttempt](
            partial(Threads("answers", 1, 0).run, self._write), max_batch=_MAX_BATCH, max_waiting=max_waiting
        )

    async def start(self, attempt_id: str, quiz: str, admit: Callable[[sa.Connection], StoredAttempt]) -> StoredAttempt:
        """Returns the attempt once it is on disk. If there is none yet, `admit` makes it, within the transaction."""
        return await self._writes.submit(_Start(attempt_id, quiz, admit))

    async def change(self, attempt_id: str, change: Callable[[StoredAttempt], StoredAttempt]) -> StoredAttempt:
        """Returns once the result is on disk."""
        return await self._writes.submit(_Change(attempt_id, change))

    def get(self, attempt_id: str) -> StoredAttempt:
        with self._database.reading() as connection:
            row = connection.execute(_BY_IDS, {"ids": [attempt_id]}).first()
        return existing(from_row(row) if row else None)

    def erase(self, **columns: str) -> None:
        """Erases the attempt that has these values."""
        self._erase(sa.and_(*(attempts.c[name] == value for name, value in columns.items())))

    def erase_participant(self, quiz: str, participant_id: str) -> None:
        """Erases all of the participant's attempts at the quiz."""
        with self._database.reading() as connection:
            theirs = of_participant(connection, quiz, participant_id)
        self._erase(theirs)

    def _erase(self, wanted: sa.ColumnElement[bool]) -> None:
        """Also frees the attempts' places in the quota."""
        deletion = attempts.delete().where(wanted).returning(attempts.c.quiz, attempts.c.finish_time)
        with self._turn, self._database.writing(alone=False) as connection:
            erased = connection.execute(deletion).all()
            if not erased:
                raise no_such_attempt()
            if finished := sum(row.finish_time is not None for row in erased):
                connection.execute(_COUNT_FINISHED, {"quiz": erased[0].quiz, "more": -finished})
        self._database.forget_deleted()

    def erase_all(
        self,
        quiz: str | None,
        *conditions: sa.ColumnElement[bool],
        count: Callable[[sa.Connection, list[StoredAttempt]], None] | None = None,
    ) -> None:
        """A few at a time. They go on counting toward the quota.

        quiz: None for previews. count: is given the erased attempts, in the transaction that erases them.
        """
        wanted = sa.and_(attempts.c.quiz == quiz, *conditions)
        with self._database.reading() as connection:
            numbers = connection.scalars(sa.select(attempts.c.number).where(wanted).order_by(attempts.c.number)).all()
        for start in range(0, len(numbers), _ERASED_AT_ONCE):
            some = numbers[start : start + _ERASED_AT_ONCE]
            # Tested again, since an answer may have come meanwhile.
            deletion = attempts.delete().where(attempts.c.number.between(some[0], some[-1]), wanted)
            with self._turn, self._database.writing(alone=count is not None) as connection:
                if count:
                    erased = connection.execute(deletion.returning(*SELECT_ATTEMPTS.selected_columns))
                    count(connection, list(map(from_row, erased)))
                else:
                    connection.execute(deletion)
        if numbers:
            self._database.forget_deleted()

    def _write(self, batch: Sequence[_Write]) -> list[StoredAttempt | Exception]:
        try:
            return self._write_together(batch)
        except sa.exc.IntegrityError:
            # Another replica has just stored the same start or participant, or the quiz has just been deleted.
            return [self._write_alone(write) for write in batch]

    def _write_alone(self, write: _Write) -> StoredAttempt | Exception:
        # After a clash with another replica, the next try sees what that one stored.
        for _ in range(_TRIES_AFTER_A_CLASH):
            try:
                return self._write_together([write])[0]
            except sa.exc.IntegrityError:
                continue
        return NotFoundError("The quiz has been deleted.")

    def _write_together(self, batch: Sequence[_Write]) -> list[StoredAttempt | Exception]:
        with self._turn, self._database.writing(alone=False) as connection:
            rows = connection.execute(_LOCK, {"ids": [write.attempt_id for write in batch]}).all()
            known = {attempt.id: attempt for attempt in map(from_row, rows)}
            unfinished = {attempt.id for attempt in known.values() if attempt.finish_time is None}
            changed: dict[str, StoredAttempt] = {}
            outcomes: dict[int, StoredAttempt | Exception] = {}
            # A start may lock its version's row. In one order, replicas cannot deadlock on those.
            for place, write in sorted(enumerate(batch), key=lambda placed: getattr(placed[1], "quiz", "")):
                attempt = stored = known.get(write.attempt_id)
                try:
                    if isinstance(write, _Change):
                        if (attempt := write.apply(existing(stored))) is not stored:
                            changed[attempt.id] = attempt
                    elif attempt is None:
                        attempt = write.admit(connection)
                        connection.execute(_INSERT, new_row(attempt))
                        unfinished.add(attempt.id)
                    known[attempt.id] = attempt
                    outcomes[place] = attempt
                except PictraitError as error:
                    outcomes[place] = error
            if changed:
                _update(connection, [{"attempt_id": key, **changing_columns(changed[key])} for key in changed])
                _count_finished(connection, [changed[key] for key in unfinished.intersection(changed)])
        return [outcomes[place] for place in range(len(batch))]


def _count_finished(connection: sa.Connection, once_unfinished: list[StoredAttempt]) -> None:
    counts = Counter(attempt.quiz for attempt in once_unfinished if attempt.quiz and attempt.finish_time is not None)
    for quiz in sorted(counts):
        connection.execute(_COUNT_FINISHED, {"quiz": quiz, "more": counts[quiz]})


def _update(connection: sa.Connection, rows: list[dict[str, Any]]) -> None:
    if connection.dialect.name == "postgresql":
        connection.execute(_update_from_arrays(*rows[0]), {f"{name}s": [row[name] for row in rows] for name in rows[0]})
    else:
        connection.execute(_UPDATE, rows)


@cache
def _update_from_arrays(key: str, *names: str) -> sa.Update:
    """One statement for the whole batch: psycopg is slow on each row of an `executemany`."""
    types = {key: attempts.c.id.type} | {name: attempts.c[name].type for name in names}
    arrays = [sa.cast(sa.bindparam(f"{name}s"), sa.ARRAY(kind)) for name, kind in types.items()]
    new = sa.func.unnest(*arrays).table_valued(*types).render_derived()
    return attempts.update().where(attempts.c.id == new.c[key]).values({name: new.c[name] for name in names})
