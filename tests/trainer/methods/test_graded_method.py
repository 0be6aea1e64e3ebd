"""Designs of `rate` questions, on simulated people."""

from dataclasses import replace

import numpy as np
import pytest

from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.progress import no_progress
from pictrait.trainer.building import BuildSettings, build_quiz
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.methods.preparation.answer_scale import rating_cuts
from pictrait.trainer.simulation import simulate
from tests.trainer.pools import block_sparse, made_up_pool, with_ratings

POOL = made_up_pool(subjects=8, each=10)


def test_each_step_of_a_short_scale_is_an_answer_and_a_slider_is_cut_evenly():
    assert rating_cuts(np.array([1, 2, 5])).tolist() == [1.5, 2.5, 3.5, 4.5]
    assert rating_cuts(np.array([0, 7, 31, 60])).tolist() == [5, 15, 25, 35, 45, 55]
    assert rating_cuts(np.array([1, 2, 5]), 3).tolist() == [2, 4]


def test_the_fit_recovers_a_graded_response_model():
    rng = np.random.default_rng(0)
    loadings, thresholds = rng.normal(0, 0.9, (len(POOL), 2)), np.array([2.5, 0.5, -0.5, -2])
    tastes = rng.normal(size=(1500, 2))
    latent = tastes @ loadings.T + rng.logistic(size=(len(tastes), len(POOL)))
    ratings = (latent[:, :, None] + thresholds > 0).sum(axis=2).ravel().astype(np.float32)
    study = replace(with_ratings(simulate(POOL, len(tastes), 0)), rating=ratings)
    form = draft_quiz(study, BuildSettings(format="rate", adaptive=True, questions=20), no_progress).forms[0]
    true, fitted = loadings[[one.pictures[0] for one in form.questions]], form.scorer.items.question_loadings
    # Loadings are known only up to a rotation, which their products do not depend on.
    assert np.linalg.norm(fitted @ fitted.T - true @ true.T) < 0.2 * np.linalg.norm(true @ true.T)
    np.testing.assert_allclose(form.scorer.offsets.reshape(-1, 5)[:, 1:].mean(axis=0), thresholds, atol=0.15)


@pytest.mark.parametrize(("signal", "is_validated"), [(0.9, True), (0, False)])
def test_a_build_validates_only_a_real_link(signal, is_validated):
    quiz = build_quiz(with_ratings(simulate(POOL, 150, signal)), BuildSettings(format="rate", questions=20))
    assert [trait.validated for trait in quiz.forms[0].validity] == [is_validated] * 5


def test_pins_come_first_and_excluded_pictures_never_with_sparse_ratings():
    study = block_sparse(simulate(POOL, 200, 0.7), each=10)
    settings = BuildSettings(format="rate", questions=8, adaptive=True, pinned=[[70]], excluded_pictures=range(50))
    (form,) = draft_quiz(study, settings, no_progress).forms
    pictures = [question.pictures[0] for question in form.questions]
    assert (pictures[0], form.order.pinned) == (70, 1)
    assert sorted(pictures) == list(range(50, 80))


def test_favorites_cannot_make_rate_questions():
    with pytest.raises(PreconditionError, match="needs ratings"):
        build_quiz(simulate(POOL, 50, 0.7).study, BuildSettings(format="rate"))
