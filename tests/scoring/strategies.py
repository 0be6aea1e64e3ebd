"""Random forms with their scorers, and answers to them."""

import numpy as np
from hypothesis import strategies as st

from pictrait.api.quiz.v1.content_pb2 import Form, FormOption, FormQuestion
from pictrait.scoring.adaptive import AdaptiveOrder
from pictrait.scoring.additive import AdditiveScorer
from pictrait.scoring.formats import LIKE_ANY, PICK_ONE
from pictrait.scoring.score_line import ScoreLine
from pictrait.scoring.scorer import Scorer
from pictrait.scoring.stored import scorer_message
from pictrait.scoring.taste import TasteScorer

KINDS = ("additive", "taste", "adaptive")


@st.composite
def quizzes(draw, kinds=KINDS):
    """A scorer, its stored form, and a few attempts. These answer any of the questions, in any order."""
    rng, kind = np.random.default_rng(draw(st.integers(0, 2**32))), draw(st.sampled_from(kinds))
    sizes, pick_one = draw(st.lists(st.integers(2, 6), min_size=1, max_size=8)), draw(st.booleans())
    traits, starts = draw(st.integers(1, 3)), (0, *np.cumsum(sizes).tolist())
    if kind == "additive":
        model = AdditiveScorer(rng.normal(size=traits), rng.normal(size=(starts[-1], traits)), starts)
    else:
        dimensions, strength = draw(st.integers(1, 4)), draw(st.sampled_from([0, 0.3, 1, 5]))
        offsets, loadings = 2 * rng.normal(size=starts[-1]), strength * rng.normal(size=(starts[-1], dimensions))
        weights = rng.normal(size=(dimensions, traits))
        model = TasteScorer(
            rng.normal(size=traits), weights, starts, offsets, loadings, PICK_ONE if pick_one else LIKE_ANY
        )
    order = None
    if kind == "adaptive":
        length = draw(st.integers(1, len(sizes)))
        order = AdaptiveOrder(length, draw(st.sampled_from([0, 0.3, 0.9])), draw(st.integers(0, length)))
    lines, groups = [_calibration(rng) for _ in range(traits)], {"some": [_norms(rng) for _ in range(traits)]}
    scorer = Scorer(model, lines, (rng.random(traits) < 0.5).tolist(), order, group_norms=groups)
    questions = [
        FormQuestion(
            id=f"q{number}",
            format="pick-one" if pick_one else "like-any",
            options=[FormOption(id=str(option)) for option in range(size)],
        )
        for number, size in enumerate(sizes)
    ]
    attempts = [
        [(int(question), _chosen(rng, sizes[question], pick_one)) for question in rng.permutation(len(sizes))[:count]]
        for count in (len(sizes), *rng.integers(len(sizes) + 1, size=5))
    ]
    return scorer, Form(id="A", questions=questions, scorer=scorer_message(scorer)), attempts


def _chosen(rng, size, pick_one):
    return (int(rng.integers(size)),) if pick_one else tuple(np.flatnonzero(rng.random(size) < rng.random()).tolist())


def _norms(rng):
    """Often a coarse scale, with many ties."""
    return np.sort(rng.normal(0, 2, rng.integers(2, 40)).round(rng.integers(3)))


def _calibration(rng):
    intercept, slope, *errors = rng.normal(size=4).tolist()
    return ScoreLine(intercept, slope, *sorted(errors), _norms(rng), sd=rng.random(), explained=rng.random())
