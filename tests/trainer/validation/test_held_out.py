"""The figures of a report, against plain calculations on the right people."""

import numpy as np
import pytest
from scipy.stats import pearsonr
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from pictrait.runtime.progress import no_progress
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.methods.preparation.settings import VGBDT, BuildSettings
from pictrait.trainer.simulation import simulate
from pictrait.trainer.validation.algorithms.crossvalidation import NESTED, FoldResult, assign_folds, validate_form
from pictrait.trainer.validation.algorithms.examination import examine
from pictrait.trainer.validation.algorithms.score_lines import Measured, validate_line
from pictrait.trainer.validation.algorithms.statistics import correlation
from tests.trainer.pools import made_up_pool

FOLDS = assign_folds(np.ones(100, bool), seed=0)
TRUTH, NOISE = np.random.default_rng(0).normal(size=(2, 100))


def test_the_baseline_guesses_the_mean_of_the_other_folds():
    guesses = cross_val_predict(DummyRegressor(), TRUTH[:, None], TRUTH, cv=PredefinedSplit(FOLDS))
    validity = validate_line("t", TRUTH, FOLDS, Measured.complete(NOISE)).validity
    assert validity.baseline_rmse == pytest.approx(np.sqrt(np.mean((TRUTH - guesses) ** 2)))


def test_a_fold_is_tested_with_the_intervals_of_the_others():
    # One fold's scores are far worse than the rest, so intervals that were learned without it miss its people.
    raw = TRUTH + np.where(FOLDS == 0, 0.5 * np.sign(NOISE), 0.01 * NOISE)
    assert validate_line("t", TRUTH, FOLDS, Measured.complete(raw)).coverage <= 0.8


def test_testing_five_traits_makes_the_best_p_value_five_times_as_large():
    def p_values(traits):
        scores = Measured.complete(np.repeat((TRUTH + 2 * NOISE)[:, None], traits, axis=1))
        results = dict.fromkeys(NESTED, FoldResult(scores, [], None, None, None))
        truth = np.repeat(TRUTH[:, None], traits, axis=1)
        lines = validate_form(tuple("abcde"[:traits]), truth, FOLDS, results, np.zeros(traits))
        return [line.validity.p_value for line in lines]

    assert p_values(5) == pytest.approx([5 * p_values(1)[0]] * 5)


def test_the_interval_of_r_is_that_of_scipy():
    found = correlation(TRUTH[:12], (TRUTH + NOISE)[:12])
    assert (found.low, found.high) == pytest.approx(pearsonr(TRUTH[:12], (TRUTH + NOISE)[:12]).confidence_interval())


def test_the_curve_for_fewer_people_is_designed_on_that_many(monkeypatch):
    draft = draft_quiz(simulate(made_up_pool(6), 200, 0.7).study, BuildSettings(2, method=VGBDT), no_progress)
    design, sizes = draft.method.design, []

    def counting(people, *rest):
        sizes.append(people.sum())
        return design(people, *rest)

    monkeypatch.setattr(draft.method, "design", counting)
    assert list(examine(draft, no_progress).held_out.by_people) == [40, 80, 160]
    assert np.sort(sizes)[:10].reshape(2, 5).mean(axis=1) == pytest.approx([40, 80], abs=1)
