"""Simulated people who take a delivered quiz, through the code that serves it."""

import numpy as np

from pictrait.scoring.formats import picture_format_named
from pictrait.scoring.scorer import as_asked
from pictrait.trainer.validation.algorithms.stand_ins import Ratings

LIKE_FROM = 4.5


def answers_to(form, question_format, simulation, like_from=LIKE_FROM):
    questions = [question.pictures for question in form.questions]
    shown = np.concatenate(questions)
    ratings = simulation.ratings(shown)
    person, column = np.indices(ratings.shape).reshape(2, -1)
    return Ratings(person, shown[column], ratings.ravel().astype(float), len(ratings)).answer(
        questions, question_format, like_from
    )


def scores_on(form, simulation):
    answers = answers_to(form, picture_format_named(form.format), simulation, form.scorer.like_from or LIKE_FROM)
    return form.scorer.score_responses(*as_asked(form.scorer.model, form.scorer.order, answers, [form.length]))


def take_quiz(form, simulation):
    """For each trait: r of the scores with the truth, the share of intervals that hold it, and their mean width."""
    scores, truth = scores_on(form, simulation), simulation.study.traits
    r = [
        np.corrcoef(one, true)[0, 1] if np.ptp(one) else 0.0 for one, true in zip(scores.score.T, truth.T, strict=True)
    ]
    covered = (scores.low <= truth) & (truth <= scores.high)
    return np.array(r), covered.mean(axis=0), (scores.high - scores.low).mean(axis=0)


def slopes(form, simulation):
    """Of the truth on the score, for each trait: 1 if scores are neither too extreme nor too timid."""
    pairs = zip(scores_on(form, simulation).score.T, simulation.study.traits.T, strict=True)
    return np.array([np.polyfit(score, truth, 1)[0] for score, truth in pairs])
