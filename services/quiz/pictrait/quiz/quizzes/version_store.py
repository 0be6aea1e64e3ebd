"""The SQL for versions."""

import secrets
from collections.abc import Mapping
from functools import lru_cache

import sqlalchemy as sa

from pictrait.api.quiz.v1.content_pb2 import QuizContent
from pictrait.api.quiz.v1.wording_pb2 import Wording
from pictrait.quiz.quizzes.content import picture_hashes
from pictrait.quiz.quizzes.served import ServedVersion
from pictrait.quiz.quizzes.wording import correct, wordings_of
from pictrait.quiz.schema import pictures, quizzes, versions
from pictrait.runtime import clock
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import AlreadyExistsError, NotFoundError

_CACHED_VERSIONS = 256


class VersionStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        # Versions never change, so the cache is right however many processes serve them.
        self.by_id = lru_cache(_CACHED_VERSIONS)(self._load)

    def add(self, quiz: str, content: QuizContent, request_id: str) -> ServedVersion:
        of_quiz = versions.c.quiz == quiz
        with self._database.writing() as connection:
            version_id = connection.scalar(sa.select(versions.c.id).where(of_quiz, versions.c.request_id == request_id))
            if version_id is None:
                version_id = secrets.token_hex(8)
                newest = connection.scalar(sa.select(sa.func.max(versions.c.number)).where(of_quiz))
                if newest is None:
                    new = {"listed": False, "earlier_live_versions": [], "fieldwork": b"", "finished": 0}
                    connection.execute(quizzes.insert().values(name=quiz, **new))
                else:
                    _refuse_mixing_with_rating_task(connection, quiz, content)
                connection.execute(
                    versions.insert().values(
                        id=version_id,
                        quiz=quiz,
                        number=(newest or 0) + 1,
                        request_id=request_id or None,
                        create_time=clock.now(),
                        content=content.SerializeToString(),
                        turns=0,
                    )
                )
                if rows := [{"version_id": version_id, "sha256": sha256} for sha256 in picture_hashes(content)]:
                    connection.execute(pictures.insert(), rows)
        return self.by_id(version_id)

    def of_quiz(self, quiz: str, number: int = 0) -> list[ServedVersion]:
        """The oldest first. number: 0 for all."""
        if number:
            return [self.get(quiz, number)]
        return [self.by_id(version_id) for version_id in self._ids(quiz)]

    def get(self, quiz: str, number: int) -> ServedVersion:
        """number: 0 for the newest."""
        ids = self._ids(quiz)
        if not 0 <= number <= len(ids):
            raise NotFoundError(f'The quiz "{quiz}" has no version {number}; its newest is {len(ids)}.')
        return self.by_id(ids[number - 1])

    def wordings(self, version: ServedVersion) -> list[Wording]:
        """By revision, so the last is in force."""
        with self._database.reading() as connection:
            return wordings_of(connection, version)

    def correct_wording(self, version: ServedVersion, texts: Mapping[str, str], expected_revision: int | None) -> None:
        of_quiz = self.of_quiz(version.quiz)
        with self._database.writing() as connection:
            correct(connection, version, of_quiz, texts, expected_revision)

    def corrected_content(self, version: ServedVersion) -> QuizContent:
        """A copy with the title and consent text in force, so that whatever is made from it has them too."""
        in_force, content = self.wordings(version)[-1], QuizContent()
        content.CopyFrom(version.content)
        content.title = in_force.title
        content.consent = in_force.consent
        return content

    def live(self) -> list[ServedVersion]:
        """The live version of every published quiz."""
        is_live = sa.and_(quizzes.c.name == versions.c.quiz, quizzes.c.live_version == versions.c.number)
        with self._database.reading() as connection:
            ids = connection.scalars(sa.select(versions.c.id).join(quizzes, is_live)).all()
        return [self.by_id(version_id) for version_id in ids]

    def pictures_in_use(self) -> set[str]:
        with self._database.reading() as connection:
            return set(connection.scalars(sa.select(pictures.c.sha256)))

    def _ids(self, quiz: str) -> list[str]:
        query = sa.select(versions.c.id).where(versions.c.quiz == quiz).order_by(versions.c.number)
        with self._database.reading() as connection:
            ids = list(connection.scalars(query))
        if not ids:
            raise no_such_quiz(quiz)
        return ids

    def _load(self, version_id: str) -> ServedVersion:
        with self._database.reading() as connection:
            row = connection.execute(versions.select().where(versions.c.id == version_id)).first()
        if row is None:
            raise NotFoundError("The quiz has been deleted.")
        return ServedVersion(row.id, row.quiz, row.number, row.create_time, QuizContent.FromString(row.content))


def _refuse_mixing_with_rating_task(connection: sa.Connection, quiz: str, added: QuizContent) -> None:
    """A rating task has one version, so that all of its ratings are of the same faces on the same scale."""
    first = connection.execute(sa.select(versions.c.content).filter_by(quiz=quiz, number=1)).scalar_one()
    if added.rating_task or QuizContent.FromString(first).rating_task:
        raise AlreadyExistsError(f'The name "{quiz}" is taken, and a rating task has one version. Choose another.')


def no_such_quiz(quiz: str) -> NotFoundError:
    return NotFoundError(f'There is no quiz "{quiz[:80]}".')
