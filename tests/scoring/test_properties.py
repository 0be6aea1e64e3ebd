"""What must hold of any scorer and any answers."""

from dataclasses import astuple, replace
from itertools import pairwise

import numpy as np
from hypothesis import given
from numpy.testing import assert_allclose
from scipy.optimize import minimize
from scipy.special import expit, log_expit, log_softmax, softmax
from scipy.stats import percentileofscore

from pictrait.api.quiz.v1.content_pb2 import Form
from pictrait.scoring.adaptive import FINISHED
from pictrait.scoring.formats import PICK_ONE
from pictrait.scoring.score_line import percentiles
from pictrait.scoring.scorer import as_asked
from pictrait.scoring.stored import rules_of, scorer_of
from tests.scoring.strategies import quizzes


def table(scorer, attempts, group=None):
    """(n_attempts, n_parts, n_traits)."""
    return np.stack(astuple(scorer.score(attempts, group)), axis=1)


def blocks(model, answers):
    """For each answer, the rows of its question's options, and 1 or 0 for whether each was chosen."""
    for question, chosen in answers:
        rows = np.arange(*model.option_starts[question : question + 2])
        yield rows, np.isin(rows - rows[0], chosen).astype(float)


@given(quizzes(["additive"]))
def test_an_additive_score_is_the_intercept_plus_the_chosen_weights_on_the_calibrations_line(quiz):
    scorer, _, attempts = quiz
    scores, model = scorer.score(attempts), scorer.model
    for person, answers in enumerate(attempts):
        raw = model.intercepts + sum(chosen @ model.weights[rows] for rows, chosen in blocks(model, answers))
        lines = zip(scorer.lines, raw, strict=True)
        expected = [min(max(one.intercept + one.slope * x, min(one.norms)), max(one.norms)) for one, x in lines]
        assert_allclose([scores.raw[person], scores.score[person]], [raw, expected], atol=1e-9)


@given(quizzes(["taste"]))
def test_the_posterior_is_the_laplace_approximation_at_the_mode_that_scipy_finds(quiz):
    scorer, _, (answers, *_) = quiz
    model, dimensions = scorer.model, scorer.model.loadings.shape[1]

    def surprise(taste):
        appeal, total = model.offsets + model.loadings @ taste, taste @ taste / 2
        for rows, chosen in blocks(model, answers):
            one = (
                chosen @ log_softmax(appeal[rows])
                if model.format == PICK_ONE
                else log_expit((2 * chosen - 1) * appeal[rows])
            )
            total -= np.sum(one)
        return total

    mode, curvature = minimize(surprise, np.zeros(dimensions), tol=1e-7).x, np.eye(dimensions)
    for rows, _ in blocks(model, answers):
        chance = (softmax if model.format == PICK_ONE else expit)(model.offsets[rows] + model.loadings[rows] @ mode)
        spread = (
            np.diag(chance) - np.outer(chance, chance) if model.format == PICK_ONE else np.diag(chance * (1 - chance))
        )
        curvature += model.loadings[rows].T @ spread @ model.loadings[rows]
    posterior = model.posterior(scorer.responses([answers]))
    assert_allclose(posterior.covariance[0], np.linalg.inv(curvature), atol=1e-3)
    if (
        model.format == PICK_ONE
    ):  # The mean of like-any is corrected for skew, which test_taste.py compares with an integral.
        assert_allclose(posterior.mean[0], mode, atol=1e-3)


@given(quizzes())
def test_neither_the_order_of_answers_nor_the_company_changes_a_score(quiz):
    scorer, _, attempts = quiz
    alone = np.concatenate([table(scorer, [answers[::-1]]) for answers in attempts])
    assert_allclose(table(scorer, attempts), alone, atol=1e-6)


@given(quizzes())
def test_what_a_skipped_question_would_have_weighed_changes_no_raw_score(quiz):
    scorer, _, (answers, *_) = quiz
    (rows, _), *_ = blocks(scorer.model, answers)
    name = "loadings" if hasattr(scorer.model, "loadings") else "weights"
    numbers = getattr(scorer.model, name).copy()
    numbers[rows] += np.arange(1, len(rows) + 1)[:, None]
    other = replace(scorer, model=replace(scorer.model, **{name: numbers}))
    assert_allclose(other.score([answers[1:]]).raw, scorer.score([answers[1:]]).raw, atol=1e-9)
    assert_allclose(scorer.score([[]]).raw[0], scorer.model.intercepts)


@given(quizzes())
def test_an_interval_holds_its_score_and_stays_on_the_scale(quiz):
    scorer, _, attempts = quiz
    scores, (least, greatest) = scorer.score(attempts), np.transpose([one[[0, -1]] for one in scorer.norms])
    assert all((lower <= upper).all() for lower, upper in pairwise([least, scores.low, scores.score, scores.high]))
    assert (scores.high <= greatest).all()
    sd = np.array([line.sd for line in scorer.lines])
    assert ((0.0999 * sd <= scores.standard_error) & (scores.standard_error <= 1.0001 * sd)).all()


@given(quizzes())
def test_percentiles_rise_with_the_score_and_are_scipys_at_the_studys_own_values(quiz):
    scorer, _, attempts = quiz
    for group, of_traits in ((None, scorer.norms), ("some", scorer.group_norms["some"])):
        scores, norms = scorer.score(attempts, group), of_traits[0]
        assert_allclose(percentiles(norms, norms), percentileofscore(norms, norms, kind="mean"))
        assert (np.diff([0, *percentiles(np.linspace(-12, 12, 500), norms), 100]) >= 0).all()
        assert_allclose(scores.percentile[:, 0], percentiles(scores.score[:, 0], norms))


@given(quizzes())
def test_a_scorer_read_back_from_its_bytes_gives_the_same_scores(quiz):
    scorer, form, attempts = quiz
    read = scorer_of(Form.FromString(form.SerializeToString()))
    assert (read.order, read.validated) == (scorer.order, scorer.validated)
    for group in (None, "some"):
        assert_allclose(table(read, attempts, group), table(scorer, attempts, group), atol=1e-9)


@given(quizzes(["adaptive"]))
def test_an_adaptive_form_asks_its_pins_first_repeats_nothing_and_agrees_with_replay(quiz):
    scorer, form, (whole, *_) = quiz
    rules, order, answers = rules_of(form), scorer.order, []
    while remaining := rules.remaining(answers):
        assert len(answers) < order.length
        assert remaining[0] not in dict(answers)
        answers = rules.with_answer(answers, f"q{remaining[0]}", list(map(str, dict(whole)[remaining[0]])))
    asked = [question for question, _ in answers]
    assert asked[: order.pinned] == list(range(order.pinned))
    assert asked
    assert len(asked) == order.length or order.precision
    assert rules.next_questions([answers[:turn] for turn in range(len(asked) + 1)]) == [*asked, FINISHED]
    (replayed,) = as_asked(scorer.model, order, scorer.responses([whole]), [order.length])
    assert replayed.seen.tolist() == scorer.responses([answers]).seen.tolist()
