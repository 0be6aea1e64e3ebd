"""Standard scores, with the mean and SD of the training people alone."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats

MIN_TRAINING_PEOPLE = 10
_ROUNDING = 1e-9


def moments(training: NDArray[np.floating]) -> tuple[Floats, Floats]:
    """Each column's mean and SD. A constant column has an infinite SD, so that all its standard scores are 0."""
    mean, sd = training.mean(axis=0, dtype=np.float64), training.std(axis=0, dtype=np.float64)
    return mean, np.where(sd > _ROUNDING * np.abs(mean), sd, np.inf)


def standardized(table: NDArray[np.floating], training: NDArray[np.floating]) -> Floats:
    mean, sd = moments(training)
    return np.asarray((table - mean) / sd)


def trait_groups(
    traits: Floats, people: NDArray[np.bool_]
) -> Iterator[tuple[list[int], NDArray[np.bool_], Floats, Floats]]:
    """The traits that the same ones among `people` have, and that can therefore share a kernel or a Gram matrix.

    Yields their columns, who has them, their standard scores (n_columns, n_who) and their SDs (n_columns, 1).
    """
    known = people & ~np.isnan(traits.T)
    groups: dict[bytes, list[int]] = {}
    for trait, who in enumerate(known):
        groups.setdefault(who.tobytes(), []).append(trait)
    for columns in groups.values():
        who = known[columns[0]]
        if np.count_nonzero(who) >= MIN_TRAINING_PEOPLE:
            values = traits[who][:, columns]
            yield columns, who, np.ascontiguousarray(standardized(values, values).T), values.std(axis=0)[:, None]
