"""A small taste scorer, and its stored form."""

import numpy as np

from pictrait.api.quiz.v1.content_pb2 import Form, FormOption, FormQuestion
from pictrait.scoring.formats import LIKE_ANY, PICK_ONE
from pictrait.scoring.score_line import ScoreLine
from pictrait.scoring.scorer import Scorer
from pictrait.scoring.stored import scorer_message
from pictrait.scoring.taste import TasteScorer

STARTS = (0, 3, 6, 8, 12, 15, 18)


def taste_model(pick_one, size=1.0):
    rng = np.random.default_rng(0)
    weights, offsets, loadings = rng.normal(size=(2, 2)), rng.normal(size=18), size * rng.normal(size=(18, 2))
    return TasteScorer(np.array([3.0, 0.0]), weights, STARTS, offsets, loadings, PICK_ONE if pick_one else LIKE_ANY)


def stored_form(pick_one=False, size=1.0, **fields):
    line = ScoreLine(0.0, 1.0, -3.0, 3.0, np.linspace(-10, 10, 201), sd=2.0, explained=0.5)
    scorer = Scorer(taste_model(pick_one, size), [line, line], [True, False], **fields)
    questions = [
        FormQuestion(
            id=f"q{number}",
            format="pick-one" if pick_one else "like-any",
            options=[FormOption(id=name) for name in "abcd"[:options]],
        )
        for number, options in enumerate(np.diff(STARTS))
    ]
    return Form(id="A", questions=questions, scorer=scorer_message(scorer))
