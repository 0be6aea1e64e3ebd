"""Which quizzes evaluate a version, and what they found. Their answers are never stored here."""

import sqlalchemy as sa

from pictrait.api.trainer.v1.evaluation_pb2 import Evaluation
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import NotFoundError
from pictrait.runtime.paging import PageRequest, read_page
from pictrait.trainer.studies.storage.schema import evaluations, returning_attempts


class EvaluationStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save_evaluation(self, evaluation: Evaluation) -> None:
        with self._database.writing() as connection:
            connection.execute(evaluations.delete().where(evaluations.c.name == evaluation.name))
            row = {"name": evaluation.name, "quiz": evaluation.quiz, "record": evaluation.SerializeToString()}
            connection.execute(evaluations.insert(), row)

    def evaluation(self, name: str) -> Evaluation:
        with self._database.reading() as connection:
            record = connection.scalar(sa.select(evaluations.c.record).where(evaluations.c.name == name))
        if record is None:
            raise no_such_evaluation(name)
        return Evaluation.FromString(record)

    def evaluations(self, quiz: str, page: PageRequest) -> tuple[list[Evaluation], str]:
        query = evaluations.select().where(evaluations.c.quiz == quiz)
        with self._database.reading() as connection:
            rows, token = read_page(connection, query, evaluations.c.name, page)
        return [Evaluation.FromString(row.record) for row in rows], token

    def all(self) -> list[Evaluation]:
        with self._database.reading() as connection:
            return list(map(Evaluation.FromString, connection.scalars(sa.select(evaluations.c.record))))

    def returning_attempts(self) -> set[str]:
        with self._database.reading() as connection:
            return set(connection.scalars(returning_attempts.select()))

    def mark_returning(self, attempt_ids: set[str]) -> None:
        with self._database.writing() as connection:
            if new := attempt_ids.difference(connection.scalars(returning_attempts.select())):
                connection.execute(returning_attempts.insert(), [{"id": one} for one in new])


def no_such_evaluation(name: str) -> NotFoundError:
    return NotFoundError(f'There is no evaluation "{name[:80]}". It has the name of the quiz that people take.')
