from dataclasses import replace

import numpy as np
import pytest

from pictrait.runtime.progress import no_progress
from pictrait.scoring.additive import AdditiveScorer
from pictrait.scoring.forms import Responses
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.settings import BuildSettings
from pictrait.trainer.methods.taste.method import TasteMethod
from pictrait.trainer.methods.vgbdt.method import BoostedMethod
from pictrait.trainer.simulation import simulate
from pictrait.trainer.validation.algorithms.crossvalidation import (
    NESTED,
    CrossValidation,
    FoldResult,
    assign_folds,
    centered,
    validate_form,
)
from pictrait.trainer.validation.algorithms.score_lines import Measured
from pictrait.trainer.validation.algorithms.stand_ins import StandIns
from tests.trainer.pools import made_up_pool

FOLDS = assign_folds(np.ones(150, bool), seed=0)


def scores_of(study, by_taste):
    catalog = Catalog(study, 5, 5)
    method = TasteMethod(catalog, BuildSettings()) if by_taste else BoostedMethod(catalog, 0)
    stand_ins = StandIns(catalog, 0)
    (trials,) = CrossValidation(method, stand_ins, FOLDS).run(NESTED, 1, no_progress)
    return {out: trial.measured.deviation for out, trial in trials.items()}


@pytest.mark.parametrize("by_taste", [False, True])
def test_the_traits_of_a_fold_reach_only_the_designs_that_train_on_it(by_taste):
    study = simulate(made_up_pool(6), 150, 0.7).study
    changed = replace(study, traits=np.where(FOLDS[:, None] == 2, 6 - study.traits, study.traits))
    before, after = scores_of(study, by_taste), scores_of(changed, by_taste)
    assert len(before) == 15
    for left_out in before:
        assert np.array_equal(before[left_out], after[left_out]) == (2 in left_out)


def test_the_line_under_test_is_learned_without_the_people_who_test_it():
    # Each design knows everyone but those whom a line inside the fold would be learned from.
    truth = np.random.default_rng(0).normal(size=(150, 1))
    scores = {
        out: FoldResult(Measured.complete(truth if len(out) == 1 else -truth), [], None, None, None) for out in NESTED
    }
    validity = validate_form(("t",), truth, FOLDS, scores, np.zeros(1))[0].validity
    assert validity.r == pytest.approx(1)
    assert (validity.rmse, validity.validated) == (validity.baseline_rmse, False)


def test_centering_keeps_complete_scores_and_counts_a_skipped_question_as_typical():
    scorer = AdditiveScorer(np.array([3.0]), np.array([[1.0], [-1.0], [4.0], [0.0]]), (0, 2, 4))
    answers = np.array([[1, 0, 1, 0]] * 300 + [[0, 1, 1, 0]] * 100, bool)
    moved = centered(scorer, Responses(np.ones_like(answers), answers))
    np.testing.assert_allclose(moved.raw_scores(answers), scorer.raw_scores(answers))
    assert moved.raw_scores(np.array([[0, 0, 0, 1]], bool))[0, 0] == pytest.approx(3.5, abs=0.01)
