"""The score of one scale of a text questionnaire."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pictrait.runtime.errors import InvalidInputError
from pictrait.scoring.score_line import INTERVAL_COVERAGE


@dataclass(frozen=True)
class ScaleKey:
    """For each item, whether it is reversed and the value of its last answer. Answers count from `lowest` upwards."""

    reversed: Sequence[bool]
    lowest: int
    highest: Sequence[int]

    def keyed(self, responses: ArrayLike) -> NDArray[np.float64]:
        """responses: (n_people, n_items). The same, with the reversed items turned around."""
        values = np.asarray(responses, np.float64)
        return np.where(self.reversed, self.lowest + np.asarray(self.highest) - values, values)

    def score(self, responses: ArrayLike) -> NDArray[np.float64]:
        """The mean of the keyed items: (n_people,)."""
        return np.asarray(self.keyed(responses).mean(axis=1))


def cronbach_alpha(values: NDArray[np.float64]) -> float | None:
    """alpha = k / (k - 1) * (1 - sum of the items' variances / variance of their sum).

    values: (n_people, k items). None if there is one item, or the sum never varies.
    """
    n, k = values.shape
    if n < 2 or k < 2:
        return None
    item_variances = values.var(axis=0).sum()
    total_variance = values.sum(axis=1).var()
    if total_variance <= 1e-12 * item_variances:
        return None
    return float(k / (k - 1) * (1 - item_variances / total_variance))


def check_norms(scale: str, mean: float, sd: float, reliability: float) -> None:
    if not (math.isfinite(mean) and 0 < sd < math.inf and 0 < reliability < 1):
        raise InvalidInputError(
            f'The norms of "{scale[:80]}" need a mean, an SD above 0, and a reliability above 0 and below 1.'
        )


def score_margin(sd: float, reliability: float) -> float:
    """Half of a score's interval. In classical test theory, its standard error is sd * sqrt(1 - reliability)."""
    return NormalDist().inv_cdf((1 + INTERVAL_COVERAGE) / 2) * sd * math.sqrt(1 - reliability)


def normal_norms(mean: float, sd: float, lowest: float, highest: float) -> NDArray[np.float64]:
    """The percentiles 0 to 100 of a normal distribution, kept within the ends of the scale."""
    inner = [NormalDist(mean, sd).inv_cdf(percent / 100) for percent in range(1, 100)]
    return np.clip([lowest, *inner, highest], lowest, highest)
