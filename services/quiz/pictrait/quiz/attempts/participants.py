"""Which attempts are one participant's."""

import sqlalchemy as sa

from pictrait.quiz.attempts.stored import participant_key
from pictrait.quiz.schema import attempts


def of_participant(connection: sa.Connection, quiz: str, participant_id: str) -> sa.ColumnElement[bool]:
    """The condition for the participant's attempts at the quiz, in whatever case their id was given.

    Ids were once compared with case. An attempt from then may have no key, and is found by its exact id alone.
    """
    of_quiz = attempts.c.quiz == quiz
    without_key = sa.and_(of_quiz, attempts.c.participant_id == participant_id, attempts.c.participant_key.is_(None))
    if connection.scalar(sa.select(sa.exists().where(without_key))):
        return sa.and_(of_quiz, attempts.c.participant_id == participant_id)
    return sa.and_(of_quiz, attempts.c.participant_key == participant_key(participant_id))


def last_take_number(connection: sa.Connection, quiz: str, participant_id: str) -> int:
    """0 if the participant has no attempt."""
    of_quiz = sa.select(attempts.c.take_number).filter_by(quiz=quiz)
    by_key = of_quiz.filter_by(participant_key=participant_key(participant_id))
    by_exact_id = of_quiz.filter_by(participant_id=participant_id)
    return max(connection.scalars(by_key.union_all(by_exact_id)), default=0)
