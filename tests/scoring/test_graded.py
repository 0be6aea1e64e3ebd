"""The graded response model against numerical integration over a grid of tastes."""

import numpy as np
import pytest
from scipy.special import expit, softmax

from pictrait.scoring.formats import RATE
from pictrait.scoring.forms import responses_of
from pictrait.scoring.graded import GradedScorer

N_QUESTIONS, N_ANSWERS = 10, 6
AXIS = np.linspace(-5, 5, 81)
GRID = np.stack(np.meshgrid(AXIS, AXIS), axis=-1).reshape(-1, 2)


@pytest.fixture(params=range(5))
def case(request):
    """A scorer, six answers, and for each taste of the grid its posterior weight and its chance of every answer."""
    rng = np.random.default_rng(request.param)
    thresholds = np.linspace(2.5, -2.5, N_ANSWERS - 1) + rng.normal(0, 0.7, (N_QUESTIONS, 1))
    loadings = rng.normal(0, 1, (N_QUESTIONS, 2))
    scorer = GradedScorer(
        np.zeros(1),
        rng.normal(0, 0.3, (2, 1)),
        tuple(range(0, N_QUESTIONS * N_ANSWERS + 1, N_ANSWERS)),
        np.pad(thresholds, [(0, 0), (1, 0)]).ravel(),
        loadings.repeat(N_ANSWERS, axis=0),
        RATE,
        rng.normal(0, 0.2, (N_QUESTIONS, 1)),
    )
    at_least = expit((GRID @ loadings.T)[:, :, None] + thresholds)
    chances = -np.diff(at_least, axis=2, prepend=1, append=0)
    truth = rng.choice(len(GRID), p=softmax(-(GRID**2).sum(axis=1) / 2))
    answers = [(question, (int(rng.choice(N_ANSWERS, p=chances[truth, question])),)) for question in range(6)]
    return scorer, answers, chances


def posterior_weights(answers, chances):
    likelihood = sum(np.log(chances[:, question, answer]) for question, (answer,) in answers)
    return softmax(likelihood - (GRID**2).sum(axis=1) / 2)


def trait_moments(scorer, answers, chances):
    """The exact mean and variance of z . weights + sum of answer_weights * x."""
    means = chances @ np.arange(N_ANSWERS)
    variances = chances @ np.arange(N_ANSWERS) ** 2 - means**2
    for question, (answer,) in answers:
        means[:, question], variances[:, question] = answer, 0
    weights = posterior_weights(answers, chances)
    trait = (GRID @ scorer.weights + means @ scorer.answer_weights)[:, 0]
    noise = (variances @ scorer.answer_weights**2)[:, 0]
    return weights @ trait, weights @ (trait**2 + noise) - (weights @ trait) ** 2


def test_the_posterior_of_taste_is_near_the_exact_one(case):
    scorer, answers, chances = case
    weights = posterior_weights(answers, chances)
    posterior = scorer.posterior(responses_of([answers], scorer.option_starts))
    np.testing.assert_allclose(posterior.mean[0], weights @ GRID, atol=0.08)
    np.testing.assert_allclose(posterior.covariance[0], np.cov(GRID.T, aweights=weights, ddof=0), atol=0.06)


def test_a_score_is_the_traits_expectation_and_what_is_known_follows_its_variance(case):
    scorer, answers, chances = case
    (typical, before), (mean, after) = trait_moments(scorer, [], chances), trait_moments(scorer, answers, chances)
    raw, known = scorer.measure(responses_of([answers], scorer.option_starts))
    assert raw[0, 0] == pytest.approx(mean - typical, abs=0.05 * before**0.5)
    assert known[0, 0] == pytest.approx(1 - after / before, abs=0.05)


def test_a_questions_gain_is_the_variance_that_its_answer_is_expected_to_remove(case):
    scorer, answers, chances = case
    responses = responses_of([answers], scorer.option_starts)
    gains = scorer.gains(scorer.posterior(responses), responses)[0]
    _, variance = trait_moments(scorer, answers, chances)
    for question in range(len(answers), N_QUESTIONS):
        left = [trait_moments(scorer, [*answers, (question, (one,))], chances)[1] for one in range(N_ANSWERS)]
        exact = variance - posterior_weights(answers, chances) @ chances[:, question] @ left
        assert gains[question] == pytest.approx(exact, abs=0.05 * variance)
