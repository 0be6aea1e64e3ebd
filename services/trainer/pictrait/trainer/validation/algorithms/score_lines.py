"""Learning a trait's score line from the scores of held-out people."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats
from pictrait.scoring.score_line import INTERVAL_COVERAGE, ScoreLine
from pictrait.trainer.validation.algorithms.statistics import TraitValidity, measure_validity

NORM_QUANTILES = 201


@dataclass(frozen=True)
class Measured:
    """Held-out people's raw scores. Each array is (n_people,), or (n_people, n_traits) for every trait at once.

    deviation: the raw score less the typical one of the form that gave it. known: how much the answers told.
    A sum of weights over some questions is not on the scale of the sum over all, so such a score also gives:
    answered and paired, the shares of its questions and of their pairs that were answered; and squares, of its terms.
    """

    deviation: Floats
    known: Floats
    answered: Floats
    paired: Floats
    squares: Floats

    @classmethod
    def complete(cls, deviation: Floats, known: Floats | float = 1.0) -> Self:
        """For complete sums, and for posterior means, whose scale does not depend on how much was answered."""
        ones = np.ones(deviation.shape)
        return cls(deviation, known * ones, ones, ones, deviation**2)

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(values[index] for values in vars(self).values()))


@dataclass(frozen=True)
class ValidatedLine:
    """estimated, is_covered: (n_people,), by lines and intervals that never saw that person. width: their mean."""

    line: ScoreLine
    validity: TraitValidity
    estimated: Floats
    is_covered: NDArray[np.bool_]
    width: float

    @property
    def coverage(self) -> float:
        return float(self.is_covered.mean())


def fit_line(truth: Floats, measured: Measured, typical_raw: float) -> ScoreLine:
    """The line for complete answers that takes the typical raw score to the trait's mean, and never slopes down.

    Its interval is empty until `with_interval` gives it one.
    """
    deviation, slope = measured.deviation, 0.0
    if deviation.any():
        # Each question's own variance grows with the share answered, and what questions share with its square.
        shared = (deviation @ deviation - measured.squares.sum()) / (measured.paired.sum() or np.inf)
        variance = max(measured.squares.sum() / measured.answered.sum() + shared, np.mean(deviation**2))
        slope = max(float(deviation @ (truth - truth.mean()) / measured.answered.sum() / variance), 0.0)
    return ScoreLine(float(truth.mean()) - slope * typical_raw, slope, 0.0, 0.0, norms_of(truth))


def norms_of(values: Floats) -> Floats:
    # A made-up value between two steps of a coarse scale would bend the percentiles between them.
    return np.quantile(values, np.linspace(0, 1, NORM_QUANTILES), method="nearest")


def with_interval(line: ScoreLine, truth: Floats, estimated: Floats, known: Floats) -> ScoreLine:
    """From people whom neither the quiz nor its line had seen. Each array is (n_people,)."""
    errors, tail = truth - estimated, (1 - INTERVAL_COVERAGE) / 2
    variance = max(float(truth.var()), float(np.mean(errors**2)))
    # Partial sums are shrunk more than they need be, so their gain would overstate that of complete answers.
    gain = min(variance - np.mean(errors**2), np.mean((estimated - truth.mean()) * (truth - truth.mean())))
    explained = float(np.clip(gain / (variance * known.mean() or np.inf), 0, 1))
    line = replace(line, sd=float(np.sqrt(variance)), explained=explained)
    # With these plotting positions a new person falls inside as often as stated, even after a small study.
    low, high = np.quantile(errors / line.narrowing(known), [tail, 1 - tail], method="weibull").tolist()
    return replace(line, error_low=low, error_high=high)


def validate_line(
    name: str,
    truth: Floats,
    folds: NDArray[np.intp],
    measured: Measured,
    typical_raw: float = 0.0,
    without: Callable[[int], Measured] | None = None,
) -> ValidatedLine:
    """A line fitted on everyone, and the accuracy on each fold of the line fitted on the others.

    without: everyone's scores from designs that saw neither them nor that fold. Unneeded if none saw anyone.
    """
    estimated, baseline, low, high = np.empty((4, len(truth)))
    lines = {}
    for fold in np.unique(folds).tolist():
        tested, inner = folds == fold, without(fold) if without else measured
        lines[fold] = _centered_line(truth[~tested], inner[~tested])
        estimated[tested] = lines[fold].estimate(measured.deviation[tested]).score
        baseline[tested] = truth[~tested].mean()
    for fold, line in lines.items():
        tested = folds == fold
        line = with_interval(line, truth[~tested], estimated[~tested], measured.known[~tested])
        estimates = line.estimate(measured.deviation[tested], measured.known[tested])
        low[tested], high[tested] = estimates.low, estimates.high
    line = _centered_line(truth, measured)
    line = replace(line, intercept=line.intercept - line.slope * typical_raw)
    return ValidatedLine(
        with_interval(line, truth, estimated, measured.known),
        measure_validity(name, truth, measured.deviation, estimated, baseline),
        estimated,
        (low <= truth) & (truth <= high),
        float(np.mean(high - low)),
    )


def _centered_line(truth: Floats, measured: Measured) -> ScoreLine:
    """Partial sums are centered by their design. Any other scores are centered here, so that their mean error is 0."""
    if measured.answered.min() < 1:
        return fit_line(truth, measured, 0.0)
    typical = float(measured.deviation.mean()) if np.ptp(measured.deviation) else float(measured.deviation[0])
    return fit_line(truth, Measured.complete(measured.deviation - typical), typical)
