"""Reliability, against values that follow from how the data were made."""

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binom

from pictrait.api.quiz.v1.quizzes_pb2 import AttemptRecord
from pictrait.scoring.formats import LIKE_ANY
from pictrait.scoring.forms import Responses
from pictrait.scoring.scorer import Scorer
from pictrait.scoring.taste import TasteScorer
from pictrait.trainer.validation.algorithms.reliability import absolute_agreement, cronbach_alpha, marginal_reliability
from pictrait.trainer.validation.report.retest import retest

DAY = 86_400


@pytest.mark.parametrize(("pictures", "loading"), [(6, 0.8), (20, 1.5)])
def test_marginal_reliability_is_the_true_scores_share_of_the_variance(pictures, loading):
    """With equal pictures a score depends only on the number of likes, which is binomial at each taste."""
    starts = tuple(range(0, pictures + 1, 2))
    loadings = np.full((pictures, 1), loading)
    model = TasteScorer(np.zeros(1), np.ones((1, 1)), starts, np.zeros(pictures), loadings, LIKE_ANY)
    likes = np.arange(pictures + 1)
    chosen = np.arange(pictures) < likes[:, None]
    scores = model.measure(Responses(np.ones_like(chosen), chosen))[0][:, 0]
    tastes, density = np.polynomial.hermite_e.hermegauss(60)
    density /= density.sum()
    chances = binom.pmf(likes, pictures, expit(loading * tastes)[:, None])
    exact = density @ (chances @ scores) ** 2 / (density @ chances @ scores**2)
    assert marginal_reliability(Scorer(model, [], []), seed=0)[0] == pytest.approx(exact, abs=0.04)


def test_alphas_interval_holds_the_planted_reliability_95_times_in_100():
    rng = np.random.default_rng(0)
    # Spearman and Brown: 8 questions that correlate 0.2 have a reliability of 8 * 0.2 / (1 + 7 * 0.2).
    found = [cronbach_alpha(rng.normal(size=(100, 1)) + 2 * rng.normal(size=(100, 8))) for _ in range(1000)]
    assert np.mean([one.r for one in found]) == pytest.approx(2 / 3, abs=0.015)
    assert np.mean([one.low < 2 / 3 < one.high for one in found]) == pytest.approx(0.95, abs=0.02)


def test_alpha_needs_two_questions_and_a_sum_that_varies():
    values = np.arange(40.0)[:, None]
    assert cronbach_alpha(values) is None
    assert cronbach_alpha(np.hstack([values, -values])) is None


@pytest.mark.parametrize(("shift", "expected"), [(0, 1 / 2), (2, 1 / 4)])
def test_agreement_falls_when_the_second_scores_shift(shift, expected):
    """People and errors each have a variance of 1, and two occasions that are 2 apart have one of 2."""
    true, *errors = np.random.default_rng(0).normal(size=(3, 20_000))
    assert absolute_agreement(true + errors[0], true + errors[1] + shift) == pytest.approx(expected, abs=0.015)


def attempt(participant, score, day=0, form="A", flags=()):
    record = AttemptRecord(participant_id=participant, form=form, flags=flags)
    record.scores["grit"].score = score
    record.consent_time.seconds = record.finish_time.seconds = day * DAY
    return record


def test_retest_pairs_each_participants_first_two_attempts():
    true, *errors = np.random.default_rng(0).normal(size=(4, 2000))
    attempts = [
        *(attempt(f"p{one}", score) for one, score in enumerate(true + errors[0] / 2)),
        *(attempt(f"P{one}", score, 14, "B") for one, score in enumerate(true + errors[1] / 2)),
        *(attempt(f"p{one}", score, 99) for one, score in enumerate(errors[2])),
        attempt("once", 0),
        attempt("hasty", 0),
        attempt("hasty", 50, flags=["fast"]),
    ]
    found = retest(attempts, ["grit"])
    assert (found.people, found.other_form, found.careless, found.median_days) == (2000, 2000, 1, 14)
    assert found.traits[0].correlation.r == pytest.approx(1 / 1.25, abs=0.02)
