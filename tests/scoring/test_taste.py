from itertools import pairwise

import numpy as np
import pytest
from scipy.special import log_expit, log_softmax, softmax

from pictrait.scoring.formats import PICK_ONE
from pictrait.scoring.forms import responses_of
from tests.scoring.samples import STARTS, taste_model

ANSWERS = [(0, (1,)), (1, (0,)), (2, (1,)), (3, (3,)), (5, (2,))]
GRID = np.stack(np.meshgrid(*[np.linspace(-5, 5, 201)] * 2), axis=-1).reshape(-1, 2)


def integrated(model, answers):
    """The exact posterior mean and covariance, on a grid."""
    log_density, appeal = -(GRID**2).sum(axis=1) / 2, model.offsets + GRID @ model.loadings.T
    for question, (option,) in answers:
        block = appeal[:, slice(*list(pairwise(STARTS))[question])]
        signs = np.where(np.arange(block.shape[1]) == option, 1, -1)
        log_density += (
            log_softmax(block, axis=1)[:, option] if model.format == PICK_ONE else log_expit(signs * block).sum(axis=1)
        )
    weights = softmax(log_density)
    return weights @ GRID, np.cov(GRID.T, aweights=weights, ddof=0)


@pytest.mark.parametrize(("pick_one", "tolerance"), [(False, 0.03), (True, 0.08)])
def test_the_posterior_agrees_with_numerical_integration(pick_one, tolerance):
    model = taste_model(pick_one)
    posterior, (mean, covariance) = model.posterior(responses_of([ANSWERS], STARTS)), integrated(model, ANSWERS)
    np.testing.assert_allclose(posterior.mean[0], mean, atol=tolerance)
    np.testing.assert_allclose(posterior.covariance[0], covariance, atol=0.06)


@pytest.mark.parametrize("pick_one", [False, True])
def test_a_score_does_not_depend_on_who_else_is_scored(pick_one):
    model, attempts = taste_model(pick_one, size=8), [ANSWERS[:count] for count in range(6)]
    together = model.measure(responses_of(attempts, STARTS))[0]
    alone = [model.measure(responses_of([attempt], STARTS))[0][0] for attempt in attempts]
    np.testing.assert_allclose(together, alone, atol=1e-9)
    assert together[0].tolist() == [3, 0]


def test_tapping_nothing_is_an_answer_and_skipping_is_none():
    raw, known = taste_model(False).measure(responses_of([[(0, ())], []], STARTS))
    assert (known[0] > 0).all()
    assert not known[1].any()
    assert (raw[0] != raw[1]).all()
