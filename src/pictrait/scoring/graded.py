"""The taste model for `rate` questions, in which an answer can also count for a trait by itself.

    raw score = intercept + z . weights + sum_j answer_weights_j (x_j - E[x_j])

x_j is the position of the answer to question j. Where there is no answer, its expectation given the other answers
stands in. So a trait that is a sum of items gets item response theory's expected sum score.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Floats, logistic, logistic_flattening
from pictrait.scoring.taste import Posterior, TasteScorer

_LEAST_VARIANCE = 1e-9


@dataclass(frozen=True)
class ExpectedAnswers:
    """What is known of each x_j, as the line x_j = mean + slope * (appeal - E[appeal]) + noise.

    Each array is (n_people, n_questions). An answered question has no slope and no noise.
    """

    means: Floats
    slopes: Floats
    variances: Floats
    noise_variances: Floats


@dataclass(frozen=True)
class GradedScorer(TasteScorer):
    """answer_weights: (n_questions, n_traits), for each step from one answer to the next higher."""

    answer_weights: Floats

    def raw_scores(self, posterior: Posterior, responses: Responses) -> Floats:
        deviations = self.expected_answers(posterior, responses).means - self.typical_answers
        return super().raw_scores(posterior, responses) + deviations @ self.answer_weights

    def variances(self, posterior: Posterior, responses: Responses) -> Floats:
        expected = self.expected_answers(posterior, responses)
        gradients = self._gradients(expected)
        through_taste = (posterior.covariance @ gradients * gradients).sum(axis=1)
        return np.asarray(through_taste + expected.noise_variances @ self.answer_weights**2)

    def gains(self, posterior: Posterior, responses: Responses) -> Floats:
        """Learning x_j takes Cov(x_j, trait)^2 / Var(x_j) off a trait's variance."""
        expected = self.expected_answers(posterior, responses)
        with_appeals = self.items.question_loadings @ (posterior.covariance @ self._gradients(expected))
        covariances = expected.slopes[:, :, None] * with_appeals
        covariances += expected.noise_variances[:, :, None] * self.answer_weights
        return np.asarray((covariances**2).sum(axis=2) / np.maximum(expected.variances, _LEAST_VARIANCE))

    @cached_property
    def typical_answers(self) -> Floats:
        """E[x_j], (n_questions,)."""
        return np.asarray(self.expected_answers(*self.before_answers).means[0])

    def expected_answers(self, posterior: Posterior, responses: Responses) -> ExpectedAnswers:
        """With F_c = P(x >= c): E[x] = sum_c F_c, and E[x^2] = sum_c (2c - 1) F_c."""
        items = self.items
        is_open = ~responses.seen[:, items.is_first]
        given = items.sum_by_question(responses.chosen * items.positions)
        if not is_open.any():
            return ExpectedAnswers(given, *np.zeros((3, *given.shape)))
        appeal_variances = items.questions.appeal_variances(posterior.covariance)
        flattening = logistic_flattening(appeal_variances)
        at_least = logistic(items.appeal(posterior.mean) * flattening[:, items.question_of]) * ~items.is_first
        means = items.sum_by_question(at_least)
        variances = items.sum_by_question(at_least * (2 * items.positions - 1)) - means**2
        slopes = items.sum_by_question(at_least * (1 - at_least)) * flattening
        noise_variances = np.maximum(variances - slopes**2 * appeal_variances, 0)
        return ExpectedAnswers(np.where(is_open, means, given), slopes * is_open, variances, noise_variances * is_open)

    def _gradients(self, expected: ExpectedAnswers) -> Floats:
        """Of the raw scores with respect to taste, (n_people, k, n_traits)."""
        through_answers = self.items.question_loadings.T @ (expected.slopes[:, :, None] * self.answer_weights)
        return np.asarray(self.weights + through_answers)
