"""From a raw score to what a respondent is told: an estimate, its interval and its percentile."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

INTERVAL_COVERAGE = 0.9
# However much is known, a standard error keeps this share of the trait's variance.
_LEAST_UNEXPLAINED = 0.01


@dataclass(frozen=True)
class Estimates:
    """One trait's results. Each array is (n_people,)."""

    score: NDArray[np.float64]
    standard_error: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]
    percentile: NDArray[np.float64]


@dataclass(frozen=True)
class ScoreLine:
    """One trait's line from raw scores to its own scale, learned from held-out people.

    error_low, error_high: the bounds of (true - estimated) for INTERVAL_COVERAGE of people, before any answer.
    norms: evenly spaced quantiles of the trait in the study, from its least value to its greatest.
    sd: the standard error before any answer. explained: the share of its square that goes when all is known.
    """

    intercept: float
    slope: float
    error_low: float
    error_high: float
    norms: NDArray[np.float64]
    sd: float = 0.0
    explained: float = 0.0

    def narrowing(self, known: NDArray[np.float64] | float) -> NDArray[np.float64]:
        """The standard error as a share of `sd`. known: how much the answers have told, from 0 to 1."""
        return np.asarray(np.sqrt(np.maximum(1 - self.explained * known, _LEAST_UNEXPLAINED)))

    def estimate(self, raw_scores: NDArray[np.float64], known: NDArray[np.float64] | float = 1.0) -> Estimates:
        least, greatest = self.norms[0], self.norms[-1]
        score = np.clip(self.intercept + self.slope * raw_scores, least, greatest)
        narrowing = np.broadcast_to(self.narrowing(known), score.shape)
        return Estimates(
            score=score,
            standard_error=self.sd * narrowing,
            low=np.clip(score + self.error_low * narrowing, least, score),
            high=np.clip(score + self.error_high * narrowing, score, greatest),
            percentile=percentiles(score, self.norms),
        )


def percentiles(scores: NDArray[np.float64], norms: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.asarray(np.interp(scores, *_mid_ranks(norms), left=0, right=100))


def median_score(norms: NDArray[np.float64]) -> float:
    """The score whose percentile is 50."""
    values, ranks = _mid_ranks(norms)
    return float(np.interp(50, ranks, values))


def _mid_ranks(norms: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The distinct values and their middle ranks, in percent. Scores fall between a coarse scale's few values."""
    values, counts = np.unique(norms, return_counts=True)
    return values, 100 * (np.cumsum(counts) - counts / 2) / len(norms)
