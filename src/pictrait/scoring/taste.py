"""The taste model: answers give a Gaussian (Laplace) posterior over a respondent's taste, and traits follow from it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.forms import Responses
from pictrait.scoring.items import Flags, Floats, ItemBank

_MAX_STEPS = 50
# Newton's method stops when a step moves no appeal by more than this.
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
        prior = (self.weights**2).sum(axis=0)
        for people in self.batches(len(raw)):
            posterior = self.posterior(responses.of(people))
            raw[people] = self.intercepts + posterior.mean @ self.weights
            left = (posterior.covariance @ self.weights * self.weights).sum(axis=1)
            known[people] = (prior - left) / np.where(prior > 0, prior, 1)
        return raw, known

    def batches(self, n_people: int) -> list[slice]:
        """As many people at a time as keeps memory small."""
        size = max(1, _CELLS_AT_ONCE // self.loadings.size)
        return [slice(start, start + size) for start in range(0, n_people, size)]

    def posterior(self, responses: Responses) -> Posterior:
        """Find the mode by Newton's method, with the step (information + I)^-1 (gradient - z).

        Each person stops by themselves, so a score does not depend on who else is scored.
        """
        n_people, k = len(responses.seen), self.loadings.shape[1]
        mode = np.zeros((n_people, k))
        precision = np.empty((n_people, k, k))
        moving = np.arange(n_people)
        for _ in range(_MAX_STEPS):
            seen = responses.seen[moving]
            chances = self.chances(mode[moving], seen)
            gradient = self.format.gradient(self.items, chances, responses.chosen[moving]) - mode[moving]
            curvature = self.format.information(self.items, chances) + np.eye(k)
            precision[moving] = curvature
            step = np.linalg.solve(curvature, gradient[:, :, None])[:, :, 0]
            # Shortened by how far it moves any appeal, a step cannot overshoot on a logistic curve.
            reach = np.maximum(np.abs(step @ self.loadings.T * seen).max(axis=1), 1e-12)
            mode[moving] += step * (np.log1p(reach) / reach)[:, None]
            moving = moving[reach > _TOLERANCE]
            if not len(moving):
                break
        covariance = np.asarray(np.linalg.inv(precision), np.float64)
        return Posterior(self.format.posterior_mean(self.items, mode, covariance, responses.seen), covariance)

    def chances(self, taste: Floats, seen: Flags) -> Floats:
        """Of choosing each option, (n_people, n_options); 0 for one that is not seen."""
        return self.format.chances(self.items, taste, seen)
