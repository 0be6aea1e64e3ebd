"""People's scores on a stored form, from the answers that their ratings imply."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pictrait.api.quiz.v1 import content_pb2
from pictrait.runtime.errors import InvalidInputError, PreconditionError
from pictrait.scoring.formats import picture_format_named
from pictrait.scoring.scorer import Scorer, Scores, as_asked
from pictrait.scoring.stored import scorer_of
from pictrait.trainer.methods.preparation.preferences import like_threshold
from pictrait.trainer.validation.algorithms.stand_ins import Ratings

# On a slider, a new rating may lie a little past the study's most extreme one.
_SLACK = 0.05
_SEVERAL_PEOPLE = 3
# This many people are expected to come this near to both ends of a scale.
_MANY_PEOPLE, _NEAR_END = 10, 0.1


def replay_form(
    form: content_pb2.Form,
    pictures: Sequence[Sequence[int]],
    person: NDArray[np.integer],
    image: NDArray[np.integer],
    rating: NDArray[np.floating],
    n_people: int,
) -> tuple[Scores, NDArray[np.intp]]:
    """People's scores on a stored form of any kind, and how many questions their ratings answered.

    pictures: each question's options, numbered as in `image`. person, image, rating: (n_ratings,), no pair twice.
    """
    scorer = scorer_of(form)
    if scorer is None:
        raise PreconditionError("This version only collects answers, so there is nothing to score.")
    question_format = picture_format_named(form.questions[0].format)
    if not question_format.is_comparison:
        _check_scale(scorer, person, rating)
    like_from = like_threshold(rating) if scorer.like_from is None else scorer.like_from
    answers = Ratings(person, image, rating, n_people).answer(pictures, question_format, like_from)
    (responses,) = as_asked(scorer.model, scorer.order, answers, [len(pictures)])
    answered = np.logical_or.reduceat(responses.seen, scorer.model.option_starts[:-1], axis=1).sum(axis=1)
    return scorer.score_responses(responses), answered


def _check_scale(scorer: Scorer, person: NDArray[np.integer], rating: NDArray[np.floating]) -> None:
    """The cut for a like is a point on the study's rating scale, and means nothing on another."""
    if scorer.like_from is None or not scorer.rating_range or not len(rating):
        return
    (low, high), least, greatest = scorer.rating_range, rating.min(), rating.max()
    outside = max(low - least, greatest - high) > _SLACK * (high - low)
    one_sided = not least < scorer.like_from <= greatest and len(np.unique(person)) >= _SEVERAL_PEOPLE
    if outside or one_sided:
        raise InvalidInputError(
            f"These ratings run from {least:g} to {greatest:g}, but those of the quiz's study ran from {low:g} to "
            f"{high:g}, with {scorer.like_from:g} or more as a like. Convert them to that scale."
        )


def scale_notes(form: content_pb2.Form, person: NDArray[np.integer], rating: NDArray[np.floating]) -> list[str]:
    """For ratings that may be on a shorter scale than the study's. Picking one picture is the same on any scale."""
    if not form.scorer.rating_range or picture_format_named(form.questions[0].format).is_comparison:
        return []
    (low, high), least, greatest = form.scorer.rating_range, rating.min(), rating.max()
    if max(least - low, high - greatest) < _NEAR_END * (high - low) or len(np.unique(person)) < _MANY_PEOPLE:
        return []
    return [
        f"These ratings run from {least:g} to {greatest:g}, but those of the quiz's study ran from {low:g} to {high:g}."
        " If they are on another scale, the scores are wrong: convert them."
    ]
