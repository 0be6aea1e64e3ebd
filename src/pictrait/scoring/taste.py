"""The taste model: answers give a Gaussian (Laplace) posterior over a respondent's taste, and traits follow from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.forms import Responses, responses_of
from pictrait.scoring.items import Flags, Floats, ItemBank

MAX_TASTE_DIMENSIONS = 64
_MAX_STEPS = 50
_TOLERANCE = 1e-4
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Posterior:
    """mean: (n_people, k). covariance: (n_people, k, k)."""

    mean: Floats
    covariance: Floats


@dataclass(frozen=True)
class TasteScorer:
    """Taste z is standard normal, an option's appeal is offset + loadings . z, and a trait is intercept + z . weights.

    intercepts: (n_traits,). weights: (k, n_traits). option_starts: (n_questions + 1,).
    offsets: (n_options,). loadings: (n_options, k). format: that of every question, which gives the likelihood.
    """

    intercepts: Floats
    weights: Floats
    option_starts: tuple[int, ...]
    offsets: Floats
    loadings: Floats
    format: PictureFormat

    @cached_property
    def items(self) -> ItemBank:
        return ItemBank(self.option_starts, self.offsets, self.loadings)

    def measure(self, responses: Responses) -> tuple[Floats, Floats]:
        """Raw scores, and the share of their prior variance that the answers removed. Both are (n_people, n_traits)."""
        raw, known = np.zeros((2, len(responses.seen), len(self.intercepts)))
        for people in self.batches(len(raw)):
            own = responses.of(people)
            raw[people], known[people] = self.measure_posterior(self.posterior(own), own)
        return raw, known

    def measure_posterior(self, posterior: Posterior, responses: Responses) -> tuple[Floats, Floats]:
        """The same, from the posterior of those responses."""
        prior = self.prior_variances
        known = np.maximum(prior - self.variances(posterior, responses), 0) / np.where(prior > 0, prior, 1)
        return self.raw_scores(posterior, responses), known

    def raw_scores(self, posterior: Posterior, responses: Responses) -> Floats:
        """The traits' posterior means, (n_people, n_traits)."""
        return self.intercepts + posterior.mean @ self.weights

    def variances(self, posterior: Posterior, responses: Responses) -> Floats:
        """The traits' posterior variances, (n_people, n_traits)."""
        return np.asarray((posterior.covariance @ self.weights * self.weights).sum(axis=1))

    @cached_property
    def before_answers(self) -> tuple[Posterior, Responses]:
        """The posterior and the responses of one person who has answered nothing."""
        k = len(self.weights)
        return Posterior(np.zeros((1, k)), np.eye(k)[None]), responses_of([[]], self.option_starts)

    @cached_property
    def prior_variances(self) -> Floats:
        """(n_traits,)."""
        return np.asarray(self.variances(*self.before_answers)[0])

    def gains(self, posterior: Posterior, responses: Responses) -> Floats:
        """The drop in the traits' variance that each question promises, (n_people, n_questions).

        An option that adds a d d' to the precision takes a |weights' C d|^2 / (1 + a d' C d) off that variance, where
        C is the posterior covariance. This is the Sherman-Morrison formula. A question gains the sum of its options'.
        """
        chances = self.chances(posterior.mean, np.ones((1, len(self.offsets)), np.bool_))
        amounts, directions = self.format.information_terms(self.items, chances)
        spread = directions @ posterior.covariance
        with_traits = ((spread @ self.weights) ** 2).sum(axis=2)
        variances = (spread * directions).sum(axis=2)
        return self.items.sum_by_question(amounts * with_traits / (1 + amounts * variances))

    def batches(self, n_people: int) -> list[slice]:
        """As many people at a time as keeps memory small."""
        size = max(1, _CELLS_AT_ONCE // self.loadings.size)
        return [slice(start, start + size) for start in range(0, n_people, size)]

    def posterior(self, responses: Responses) -> Posterior:
        mode, precision = self.find_mode(responses, np.zeros((len(responses.seen), len(self.weights))), _TOLERANCE)
        return self.posterior_around(mode, np.asarray(np.linalg.inv(precision), np.float64), responses)

    def posterior_around(self, mode: Floats, covariance: Floats, responses: Responses) -> Posterior:
        return Posterior(self.format.posterior_mean(self.items, mode, covariance, responses.seen), covariance)

    def find_mode(self, responses: Responses, start: Floats, tolerance: float) -> tuple[Floats, Floats]:
        """The mode and the precision there, by Newton's method with the step (information + I)^-1 (gradient - z).

        Each person stops by themselves, when a step moves no appeal by more than the tolerance. So a score does not
        depend on who else is scored. start: (n_people, k).
        """
        n_people, k = start.shape
        mode = start.copy()
        precision = np.empty((n_people, k, k))
        identity = np.eye(k)
        moving = np.arange(n_people)
        for _ in range(_MAX_STEPS):
            seen = responses.seen[moving]
            taste = mode[moving]
            gradient, curvature = self.format.derivatives(self.items, taste, seen, responses.chosen[moving])
            gradient -= taste
            curvature += identity
            precision[moving] = curvature
            step = np.linalg.solve(curvature, gradient[:, :, None])[:, :, 0]
            # Shortened by how far it moves any appeal, a step cannot overshoot on a logistic curve.
            reach = np.maximum(np.abs(step @ self.loadings.T * seen).max(axis=1), 1e-12)
            mode[moving] += step * (np.log1p(reach) / reach)[:, None]
            moving = moving[reach > tolerance]
            if not len(moving):
                break
        return mode, precision

    def chances(self, taste: Floats, seen: Flags) -> Floats:
        """Of choosing each option, (n_people, n_options); 0 for one that is not seen."""
        return self.format.chances(self.items, taste, seen)
