"""A task's ratings, read from the quiz service each time, so that an erased attempt is gone from them too."""

from dataclasses import dataclass
from typing import NamedTuple

from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import PreconditionError
from pictrait.trainer.studies.quiz_client import finished_attempts, get_version


class Rating(NamedTuple):
    """rater: the id of the attempt."""

    image: str
    attribute: str
    rater: str
    rating: int


@dataclass(frozen=True)
class TaskRatings:
    """faces_per_rater: the mean size of a share."""

    images: list[str]
    attributes: list[str]
    points: int
    faces_per_rater: float
    ratings: list[Rating]
    raters_left_out: int


def read_ratings(quiz_service: Connection, quiz: str) -> TaskRatings:
    version = get_version(quiz_service, quiz)
    if not version.content.rating_task:
        raise PreconditionError(f'The quiz "{quiz}" is not a rating task. Make one with `pictrait faces collect`.')
    forms = version.content.forms
    questions = {question.id: question for form in forms for question in form.questions}
    ratings = []
    left_out = 0
    for attempt in finished_attempts(quiz_service, version):
        # Quick answers are kept: a first impression takes less than a second.
        if len({answer.chosen[0] for answer in attempt.answers}) == 1:
            left_out += 1
            continue
        for answer in attempt.answers:
            question = questions[answer.question_id]
            rating = [option.id for option in question.options].index(answer.chosen[0]) + 1
            ratings.append(Rating(question.picture.image, question.trait, attempt.id, rating))
    return TaskRatings(
        images=sorted({question.picture.image for question in questions.values()}),
        attributes=list(dict.fromkeys(question.trait for question in questions.values())),
        points=len(forms[0].questions[0].options),
        faces_per_rater=sum(len(form.questions) for form in forms) / len(forms),
        ratings=ratings,
        raters_left_out=left_out,
    )
