from itertools import pairwise, product

import numpy as np
import pytest
from scipy.special import expit, softmax

from pictrait.runtime.errors import InvalidInputError
from pictrait.scoring.adaptive import AdaptiveOrder
from pictrait.scoring.formats import LIKE_ANY, PICK_ONE, PICTURE_FORMATS, RATE, format_named, picture_format_named
from pictrait.scoring.forms import Question, responses_of
from pictrait.scoring.items import ItemBank
from pictrait.scoring.score_line import ScoreLine
from pictrait.scoring.scorer import Scorer
from pictrait.scoring.taste import TasteScorer
from tests.scoring.samples import STARTS, taste_model

each_format = pytest.mark.parametrize("question_format", PICTURE_FORMATS, ids=lambda one: one.name)
RNG = np.random.default_rng(0)
ITEMS = ItemBank((0, 3), RNG.normal(size=3), RNG.normal(size=(3, 2)))
CARD = ItemBank((0, 3), np.array([0, 0.9, -0.6]), RNG.normal(size=(1, 2)).repeat(3, axis=0))
TASTE, SEEN = np.array([[0.4, -0.7]]), np.ones((1, 3), bool)


def items_for(question_format):
    return CARD if question_format == RATE else ITEMS


def likelihoods(question_format, taste):
    """Every answer to the one question of the items, and its probability."""
    items = items_for(question_format)
    appeal = items.offsets + items.loadings @ taste[0]
    if question_format == RATE:
        return np.eye(3, dtype=bool), -np.diff([1, *expit(appeal[1:]), 0])
    if question_format == PICK_ONE:
        return np.eye(3, dtype=bool), softmax(appeal)
    answers = np.array(list(product([False, True], repeat=3)))
    return answers, np.where(answers, expit(appeal), expit(-appeal)).prod(axis=1)


def test_an_unknown_format_is_refused():
    with pytest.raises(InvalidInputError, match='"rank" is not a format'):
        format_named("rank")
    with pytest.raises(InvalidInputError, match="not a format"):
        Question("q", "rank", ("a", "b")).positions(["a"])
    with pytest.raises(InvalidInputError, match="Use pick-one or like-any"):
        picture_format_named("text")


@each_format
def test_the_gradient_and_the_information_follow_from_the_likelihood(question_format):
    answers, probabilities = likelihoods(question_format, TASTE)
    moved = [likelihoods(question_format, TASTE + 1e-6 * axis)[1] for axis in np.eye(2)]
    gradients = np.log(moved / probabilities).T / 1e-6
    items = items_for(question_format)
    chances = question_format.chances(items, TASTE, SEEN)
    tastes, seen = TASTE.repeat(len(answers), axis=0), SEEN.repeat(len(answers), axis=0)
    gradient, curvature = question_format.derivatives(items, tastes, seen, answers)
    np.testing.assert_allclose(gradient, gradients, atol=1e-5)
    np.testing.assert_allclose(question_format.gradient(items, tastes, seen, answers), gradients, atol=1e-5)
    fisher = gradients.T * probabilities @ gradients
    np.testing.assert_allclose(np.tensordot(probabilities, curvature, 1), fisher, atol=1e-5)
    np.testing.assert_allclose(question_format.information(items, chances)[0], fisher, atol=1e-5)
    (amounts,), (directions,) = question_format.information_terms(items, chances)
    np.testing.assert_allclose(directions.T * amounts @ directions, fisher, atol=1e-5)


@each_format
def test_simulated_answers_follow_the_likelihood(question_format):
    answers, probabilities = likelihoods(question_format, TASTE)
    appeal = items_for(question_format).appeal(TASTE.repeat(40_000, axis=0))
    drawn = question_format.simulate(appeal, np.random.default_rng(0))
    np.testing.assert_allclose((drawn[:, None] == answers).all(axis=2).mean(axis=0), probabilities, atol=0.008)


@each_format
def test_the_replayable_share_is_what_replay_answers(question_format):
    rng = np.random.default_rng(0)
    ratings = np.where(rng.random((20_000, 3)) < 0.4, 1.0, -np.inf)
    seen, _ = question_format.replay(ratings, (0, 3), 0.5, rng)
    assert seen.mean() == pytest.approx(question_format.replayable_share(0.4, 3), abs=0.01)


def test_the_next_question_is_the_one_that_leaves_the_least_variance():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        weights, offsets, loadings = rng.normal(size=(3, 2)), rng.normal(size=6), 3 * rng.normal(size=(6, 3))
        scorer = TasteScorer(np.zeros(2), weights, tuple(range(7)), offsets, loadings, LIKE_ANY)
        left = [
            np.trace(weights.T @ np.linalg.inv(np.eye(3) + chance * (1 - chance) * np.outer(row, row)) @ weights)
            for chance, row in zip(expit(offsets), loadings, strict=True)
        ]
        nothing, possible = responses_of([[]], scorer.option_starts), np.ones((1, 6), bool)
        assert AdaptiveOrder(1).next_questions(scorer, nothing, possible) == np.argmin(left)


@pytest.mark.parametrize("pick_one", [False, True])
def test_a_score_follows_its_line_and_is_ranked_within_its_group(pick_one):
    line = ScoreLine(50.0, 2.0, -3.0, 3.0, np.linspace(0, 100, 201), sd=2.0, explained=0.5)
    model = taste_model(pick_one)
    scorer = Scorer(model, [line, line], [True, True], group_norms={"wide": [np.linspace(0, 200, 2001)] * 2})
    attempt = [(question, (end - start - 1,)) for question, (start, end) in enumerate(pairwise(STARTS))]
    raw, known = model.measure(responses_of([attempt], STARTS))
    scores = scorer.score([attempt], "wide")
    np.testing.assert_allclose(scores.score, 50 + 2 * raw)
    np.testing.assert_allclose(scores.standard_error**2, 4 * (1 - 0.5 * known))
    np.testing.assert_allclose(scores.percentile, scores.score / 2, atol=0.1)
