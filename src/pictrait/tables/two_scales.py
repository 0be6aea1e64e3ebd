"""Finds people who rated on a shorter scale than the others, as when two waves of a study are joined.

On one scale, people's highest ratings spread up to its end. On two, they pile up at the end of the shorter scale, and
hardly anyone's highest rating lies just above it.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_LEAST_RATINGS = 3
_LEAST_STEPS = 4
# A wide gap, as between 1 to 7 and 0 to 100, shows in a few people. A narrow one takes more.
_PEOPLE_FOR_WIDE_GAP, _PEOPLE_FOR_NARROW_GAP = 3, 15
_LEAST_SHARE_OF_PEOPLE = 0.05
_MOST_IN_GAP = 0.05


@dataclass(frozen=True)
class TwoScales:
    """ceiling: the end of the shorter scale. The others mark the ratings that each group of people gave."""

    ceiling: float
    on_shorter: NDArray[np.bool_]
    on_longer: NDArray[np.bool_]


def find_two_scales(person: NDArray[np.integer], rating: NDArray[np.float64]) -> TwoScales | None:
    """person, rating: (n_ratings,), finite, with people numbered from 0."""
    highest = np.full(person.max() + 1, -np.inf)
    np.maximum.at(highest, person, rating)
    is_counted = np.bincount(person) >= _LEAST_RATINGS
    tops = np.sort(highest[is_counted])
    ceilings = np.unique(tops)
    spans = ceilings - rating.min()
    below = np.searchsorted(tops, ceilings, side="right")
    smaller_group = np.minimum(below, len(tops) - below)

    def has_gap(width: float, least_people: int) -> NDArray[np.bool_]:
        """width: in spans of the shorter scale."""
        in_gap = np.searchsorted(tops, ceilings + width * spans) - below
        enough = smaller_group >= max(least_people, _LEAST_SHARE_OF_PEOPLE * len(tops))
        return np.asarray(enough & (in_gap <= _MOST_IN_GAP * smaller_group))

    at_ceiling = below - np.searchsorted(tops, ceilings)
    is_piled_up = 2 * at_ceiling >= below
    is_split = has_gap(3, _PEOPLE_FOR_WIDE_GAP) | (has_gap(0.5, _PEOPLE_FOR_NARROW_GAP) & is_piled_up)
    for ceiling in ceilings[is_split].tolist():
        on_shorter = (is_counted & (highest <= ceiling))[person]
        on_longer = (highest > ceiling)[person]
        if min(len(np.unique(rating[gave])) for gave in (on_shorter, on_longer)) >= _LEAST_STEPS:
            return TwoScales(ceiling, on_shorter, on_longer)
    return None
