"""The paper's two equal classes for each attribute."""

import numpy as np

from pictrait.faces.metrics import Floats
from pictrait.faces.ratings.rated import RatedFaces


def median_split(ratings: Floats) -> Floats:
    """(n_faces, n_attributes) of 0 and 1, as many of each; NaN for a face that is unrated or left out.

    Faces tied at the median are shared out at random. Ratings with only two values are classes already, and the larger
    is cut down at random.
    """
    classes, rng = np.full(ratings.shape, np.nan), np.random.default_rng(0)
    for values, result in zip(ratings.T, classes.T, strict=True):
        order = rng.permutation(np.flatnonzero(np.isfinite(values)))
        order = order[np.argsort(values[order], kind="stable")]
        _, counts = np.unique(values[order], return_counts=True)
        each = counts.min() if len(counts) == 2 else len(order) // 2
        result[order[:each]], result[order[len(order) - each :]] = 0, 1
    return classes


def classes_of(rated: RatedFaces) -> Floats:
    """The median split of the means. Where raters chose between two answers, a face's class is the majority's."""
    binary = [len(np.unique(one.value)) == 2 for one in rated.singles]
    side = np.sign(rated.means - [(one.value.min() + one.value.max()) / 2 for one in rated.singles])
    return median_split(np.where(binary, np.where(side == 0, np.nan, side), rated.means))


def accuracy(is_high: Floats, classes: Floats) -> Floats:
    """`is_high` is positive where class 1 is predicted."""
    return np.asarray(((is_high > 0) == classes).sum(axis=0) / np.isfinite(classes).sum(axis=0))
