"""The chance of validating a trait, as a curve through the outcomes of simulated studies.

With weak effects that chance depends on people x r squared, here called information. So studies of every size, effect
and length lie on one curve, and a few dozen builds can fix it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import log_ndtr, ndtr, ndtri

from pictrait.trainer.validation.algorithms.statistics import CONFIDENCE, SIGNIFICANCE

POWER = 0.8
_LEAST_CLUMPING = 1.5
# A curve is ndtr(ndtri(POWER) + steepness * (sqrt(information / needed) - 1)). These are all the curves considered.
_NEEDED, _STEEPNESS = np.meshgrid(np.geomspace(1, 5000, 1000), np.linspace(1.5, 10, 35))


@dataclass(frozen=True)
class Estimate:
    """low, high: the CONFIDENCE interval of the simulation's own error."""

    value: float
    low: float
    high: float


class PowerCurve:
    """Each curve counts by its likelihood, which stays well defined when every study passes or every one fails."""

    def __init__(self, information: ArrayLike, validated: ArrayLike, traits: int) -> None:
        """For each study: its information, and how many of its `traits` were validated."""
        logs, amounts, counts = np.zeros(_NEEDED.shape), np.asarray(information), np.asarray(validated)
        for amount, passed in zip(amounts, counts, strict=True):
            score = _scores(amount)
            logs += passed * log_ndtr(score) + (traits - passed) * log_ndtr(-score)
        # Under Holm's correction a study's traits tend to pass or fail together, and so tell less than separate ones.
        chances = ndtr([_scores(amount).flat[logs.argmax()] for amount in amounts]).clip(0.02, 0.98)
        misfit = np.sum((counts - traits * chances) ** 2 / (traits * chances * (1 - chances)))
        self._weights = np.exp((logs - logs.max()) / np.clip(misfit / max(len(counts) - 2, 1), _LEAST_CLUMPING, traits))

    def needed(self) -> Estimate:
        """The information that gives POWER."""
        return self._estimate(_NEEDED)

    def power(self, information: float) -> Estimate:
        return self._estimate(ndtr(_scores(information)))

    def _estimate(self, by_curve: ArrayLike) -> Estimate:
        shares = 0.5, (1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2
        return Estimate(
            *np.quantile(np.asarray(by_curve), shares, weights=self._weights, method="inverted_cdf").tolist()
        )


def people_to_detect(r: float) -> int:
    """The textbook size, by Fisher's z, for one given score to show a correlation r, one-sided and with POWER."""
    return int(np.ceil(((ndtri(1 - SIGNIFICANCE) + ndtri(POWER)) / np.arctanh(r)) ** 2 + 3))


def _scores(information: float) -> NDArray[np.float64]:
    return np.asarray(ndtri(POWER) + _STEEPNESS * (np.sqrt(information / _NEEDED) - 1))
