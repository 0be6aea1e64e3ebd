"""Differential item functioning (DIF): whether groups answer a question differently at the same level of a trait.

Three nested least-squares regressions of the question's value y on the true trait t and the group g:

    matched:     y ~ t + t^2
    uniform:     y ~ t + t^2 + g
    nonuniform:  y ~ t + t^2 + g + g:t

The square lets a question level off, which would otherwise look like DIF between groups that differ on the trait.
People are matched on the true trait, since the quiz's own score is too rough and shares its questions' bias.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from pictrait.scoring.items import Floats

MIN_DIF_GROUP = 30
# What a gap of a quarter of the question's SD between two equal groups explains: 0.25^2 / 4.
NOTABLE_GAIN = 0.015
_MATCHING_COLUMNS = 3


@dataclass(frozen=True)
class ItemFunctioning:
    """The fields of the message of the same name. `flagged` is set once the form's tests are corrected together."""

    covariate: str
    people: int
    p_value: float
    nonuniform_p_value: float
    r_squared_gain: float
    higher_group: str
    lower_group: str
    gap: float
    flagged: bool = False


@dataclass(frozen=True)
class _Fit:
    coefficients: Floats
    rank: int
    residual_squares: float


def item_functioning(
    covariate: str, groups: Mapping[str, NDArray[np.bool_]], values: Floats, trait: Floats
) -> ItemFunctioning | None:
    """values, trait and each group's members: (n_people,), with NaN for what is missing.

    None unless two groups have MIN_DIF_GROUP people, among whom the question and the trait both vary.
    """
    known = np.isfinite(values) & np.isfinite(trait)
    names = [name for name, members in groups.items() if np.count_nonzero(members & known) >= MIN_DIF_GROUP]
    if len(names) < 2:
        return None
    membership = np.column_stack([groups[name] for name in names])
    people = known & membership.any(axis=1)
    if not np.ptp(values[people]) or not np.ptp(trait[people]):
        return None

    y, t = _standardized(values[people]), _standardized(trait[people])
    # The first group is the reference.
    others = membership[people, 1:]
    design = np.column_stack([np.ones(len(t)), t, t**2, others, others * t[:, None]])
    gram, moments = design.T @ design, design.T @ y

    def fit(columns: int) -> _Fit:
        coefficients, _, rank, _ = np.linalg.lstsq(gram[:columns, :columns], moments[:columns], rcond=1e-11)
        return _Fit(coefficients, int(rank), max(float(y @ y - coefficients @ moments[:columns]), 0))

    matched, uniform, nonuniform = map(fit, (_MATCHING_COLUMNS, _MATCHING_COLUMNS + len(names) - 1, len(moments)))
    levels = np.append(0, uniform.coefficients[_MATCHING_COLUMNS:])
    return ItemFunctioning(
        covariate=covariate,
        people=len(y),
        p_value=_f_test(matched, nonuniform, len(y)),
        nonuniform_p_value=_f_test(uniform, nonuniform, len(y)),
        r_squared_gain=max(matched.residual_squares - nonuniform.residual_squares, 0) / len(y),
        higher_group=names[levels.argmax()],
        lower_group=names[levels.argmin()],
        gap=float(np.ptp(levels)),
    )


def _standardized(values: Floats) -> Floats:
    return np.asarray((values - values.mean()) / values.std())


def _f_test(smaller: _Fit, larger: _Fit, n_people: int) -> float:
    """The p-value of F = (drop in residual squares / added columns) / (residual squares / their degrees of freedom)."""
    added, left = larger.rank - smaller.rank, n_people - larger.rank
    # What rounding leaves of a perfect fit is no evidence.
    if added <= 0 or smaller.residual_squares <= 1e-9 * n_people:
        return 1.0
    if not larger.residual_squares:
        return 0.0
    drop = max(smaller.residual_squares - larger.residual_squares, 0)
    return float(fdtrc(added, left, drop / added / (larger.residual_squares / left)))
