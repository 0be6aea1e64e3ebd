"""The SQL for held-out rows."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from pictrait.api.quiz.v1.held_out_pb2 import HeldOutPerson
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.quiz.schema import attempts, held_out
from pictrait.runtime.database.connecting import Database

_ROWS_AT_ONCE = 500


class HeldOutStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, version: ServedVersion, study: str, first_row: int, people: Sequence[HeldOutPerson]) -> None:
        """In short transactions, since respondents' answers wait for each."""
        for start in range(0, len(people), _ROWS_AT_ONCE):
            self._save(version, study, first_row + start, people[start : start + _ROWS_AT_ONCE])

    def count(self, version: ServedVersion) -> int:
        with self._database.reading() as connection:
            return connection.execute(sa.select(sa.func.count()).where(_of(version))).scalar_one()

    def batches(self, version: ServedVersion) -> Iterator[list[HeldOutPerson]]:
        """No transaction stays open between batches."""
        later = held_out.select().where(_of(version), held_out.c.position > sa.bindparam("last"))
        query, last = later.order_by(held_out.c.position).limit(_ROWS_AT_ONCE), -1
        while True:
            with self._database.reading() as connection:
                rows = connection.execute(query, {"last": last}).all()
            if not rows:
                return
            last = rows[-1].position
            yield [HeldOutPerson.FromString(row.person) for row in rows]

    def delete_study(self, study: str) -> None:
        with self._database.writing() as connection:
            deleted = connection.execute(held_out.delete().where(held_out.c.study == study)).rowcount
        if deleted:
            self._database.forget_deleted()

    def _save(self, version: ServedVersion, study: str, first_row: int, people: Sequence[HeldOutPerson]) -> None:
        named = sa.select(attempts.c.id).where(attempts.c.id.in_({person.attempt for person in people}))
        replaced = held_out.c.position.between(first_row, first_row + len(people) - 1)
        with self._database.writing() as connection:
            # The lock makes an erasure wait, and so take the new row with it.
            standing = set(connection.scalars(named.with_for_update(read=True, key_share=True)))
            rows = [
                {
                    "version_id": version.id,
                    "position": position,
                    "study": study or None,
                    "attempt_id": person.attempt or None,
                    "person": person.SerializeToString(),
                }
                for position, person in enumerate(people, first_row)
                if not person.attempt or person.attempt in standing
            ]
            connection.execute(held_out.delete().where(_of(version), replaced))
            if rows:
                connection.execute(held_out.insert(), rows)


def _of(version: ServedVersion) -> sa.ColumnElement[bool]:
    return held_out.c.version_id == version.id
