"""Finds values that are cut off from the rest, as codes for a missing answer and typing slips are.

As in Dixon's test, the empty gap beyond the main group of values is compared with that group's span. The comparison is
on a log scale and allows for the group's own tail, so that a skewed trait passes.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_GAPS_TRIED = 8
_SCALE_CELLS = 12
_MOST_CODES = 4
# An answer or two that nobody gave make no gap.
_LEAST_STEPS = 4
# Codes are few. A group of many different values, about as wide as the main one, is a second mode.
_MODE_VALUES, _MODE_WIDTH_RATIO = 8, 3


@dataclass(frozen=True)
class _Group:
    """values: distinct and rising. counts: how many cells hold each."""

    values: Floats
    counts: NDArray[np.intp]

    def __getitem__(self, part: slice) -> "_Group":
        return _Group(self.values[part], self.counts[part])

    @property
    def span(self) -> float:
        return float(self.values[-1] - self.values[0])

    @property
    def median(self) -> float:
        return float(self.values[np.searchsorted(self.counts.cumsum(), self.counts.sum() // 2, side="right")])

    def mirrored(self) -> "_Group":
        return _Group(-self.values[::-1], self.counts[::-1])


def main_range(known: Floats) -> tuple[float, float]:
    """The least and greatest of the values that are not cut off. known: finite, and not empty."""
    every = _Group(*np.unique(known, return_counts=True))
    after_widest_gaps = np.argsort(np.diff(every.values))[-_GAPS_TRIED:] + 1
    borders = sorted({0, *after_widest_gaps.tolist(), len(every.values)})
    candidates = [every]
    for start, stop in combinations(borders, 2):
        below, main, above = every[:start], every[start:stop], every[stop:]
        if _may_be_main(main, every) and _is_cut_off(above, main) and _is_cut_off(below.mirrored(), main.mirrored()):
            candidates.append(main)
    # Where either side of a gap could be the main group, the codes are the numbers farther from zero.
    main = min(candidates, key=lambda group: np.abs(group.values).max() + group.span)
    return float(main.values[0]), float(main.values[-1])


def _may_be_main(group: _Group, every: _Group) -> bool:
    """Codes can fill most cells, so a group that shows a scale need not be the larger one."""
    cells, distinct = group.counts.sum(), len(group.values)
    if cells >= _SCALE_CELLS and distinct >= _LEAST_STEPS:
        return bool(3 * cells >= every.counts.sum() or 2 * distinct > len(every.values))
    return bool(distinct > 1 and 3 * cells >= 2 * every.counts.sum() and len(every.values) - distinct <= _MOST_CODES)


def _is_cut_off(above: _Group, main: _Group) -> bool:
    """Whether the values `above`, if there are any, lie beyond a gap that chance would hardly leave.

    The gap must be as wide as the span, and jump >= max(0.5, 0.8 tail) * (1 + 16 / (n + 3)), where
    jump = log((span + gap) / span), and tail = log(span / (median - least)) over the n values above the least.
    The constants were chosen on simulated samples.
    """
    if not len(above.values):
        return True
    gap = above.values[0] - main.values[-1]
    if gap < main.span or gap < _LEAST_STEPS * np.diff(main.values).min():
        return False
    if len(above.values) >= _MODE_VALUES and 1 / _MODE_WIDTH_RATIO <= above.span / main.span <= _MODE_WIDTH_RATIO:
        return False
    jump = np.log1p(gap / main.span)
    # Chance seldom gives the same extreme value twice.
    if above.counts.mean() >= 1.5:
        jump *= 2
    above_least = main[1:]
    tail = np.log(main.span / (above_least.median - main.values[0]))
    for_few_values = 1 + 16 / (above_least.counts.sum() + 3)
    return bool(jump >= max(0.5, 0.8 * tail) * for_few_values)
