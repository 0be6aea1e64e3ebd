"""Held-out accuracy beside guessing the mean, and whether the difference could be chance."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import ndtri, stdtr, stdtrit

from pictrait.scoring.items import Floats

SIGNIFICANCE = 0.05
CONFIDENCE = 0.95


@dataclass(frozen=True)
class TraitValidity:
    """One trait's held-out accuracy, with CONFIDENCE intervals. p_value is Holm-corrected over the traits."""

    trait: str
    people: int
    r: float
    r_low: float
    r_high: float
    rmse: float
    rmse_low: float
    rmse_high: float
    baseline_rmse: float
    baseline_rmse_low: float
    baseline_rmse_high: float
    p_value: float
    validated: bool


def measure_validity(trait: str, truth: Floats, raw: Floats, estimated: Floats, baseline: Floats) -> TraitValidity:
    """Each array is (n_people,), from models that never saw that person. The p-value is not yet corrected."""
    errors, baseline_errors = (truth - estimated) ** 2, (truth - baseline) ** 2
    p_value = _p_of_no_gain(baseline_errors - errors)
    figures = (*_correlation(raw, truth), *_root_mean(errors), *_root_mean(baseline_errors))
    return TraitValidity(trait, len(truth), *figures, p_value, p_value < SIGNIFICANCE)


def holm(p_values: Floats) -> Floats:
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return corrected


def holm_corrected(validity: list[TraitValidity]) -> list[TraitValidity]:
    p_values = holm(np.array([trait.p_value for trait in validity]))
    return [
        replace(trait, p_value=p_value, validated=p_value < SIGNIFICANCE)
        for trait, p_value in zip(validity, p_values.tolist(), strict=True)
    ]


@dataclass(frozen=True)
class Correlation:
    r: float
    low: float
    high: float


def correlation(one: Floats, other: Floats, taken_out: Floats | None = None) -> Correlation:
    """taken_out: (n_people, d), what a linear regression removes from both first."""
    if taken_out is None:
        return Correlation(*_correlation(one, other))
    inputs, both = np.column_stack([np.ones(len(one)), taken_out]), np.column_stack([one, other])
    coefficients, _, rank, _ = np.linalg.lstsq(inputs, both)
    left = both - inputs @ coefficients
    # What rounding leaves of a column that was explained in full correlates with nothing.
    left *= left.std(axis=0) > 1e-9 * np.abs(both).max(axis=0)
    return Correlation(*_correlation(left[:, 0], left[:, 1], int(rank) - 1))


def correlations(one: Floats, other: Floats) -> Floats:
    """Of each column with the same column of the other. Both are (n_people, n_columns)."""
    return np.array([_correlation(*pair)[0] for pair in zip(one.T, other.T, strict=True)])


def mean_with_interval(values: Floats) -> tuple[float, float, float]:
    reach = stdtrit(len(values) - 1, (1 + CONFIDENCE) / 2) * values.std(ddof=1) / np.sqrt(len(values))
    return float(values.mean()), float(values.mean() - reach), float(values.mean() + reach)


def _p_of_no_gain(gains: Floats) -> float:
    """A one-sided paired t-test."""
    error = gains.std(ddof=1) / np.sqrt(len(gains))
    return float(stdtr(len(gains) - 1, -gains.mean() / error)) if error > 0 else 1.0


def _correlation(raw: Floats, truth: Floats, taken_out: int = 0) -> tuple[float, float, float]:
    """Pearson's r with Fisher's interval; 0 for scores that never vary."""
    r = float(np.corrcoef(raw, truth)[0, 1]) if np.ptp(raw) > 0 and np.ptp(truth) > 0 else 0.0
    reach = np.tanh(ndtri((1 + CONFIDENCE) / 2) / np.sqrt(max(len(truth) - 3 - taken_out, 1)))
    return r, float((r - reach) / (1 - r * reach)), float((r + reach) / (1 + r * reach))


def _root_mean(squares: Floats) -> tuple[float, float, float]:
    mean, low, high = np.sqrt(np.maximum(mean_with_interval(squares), 0)).tolist()
    return mean, low, high
