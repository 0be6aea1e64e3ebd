"""Finds people whose ratings are a copy of someone's in another table, whatever their ids."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# With fewer ratings, two strangers could agree on them all.
FEWEST_RATINGS = 20


class RatingTable(NamedTuple):
    """person, image, rating: (n_ratings,), with no pair twice."""

    person: NDArray[np.integer]
    image: NDArray[np.integer]
    rating: NDArray[np.floating]
    n_people: int


def copied_people(new: RatingTable, earlier: RatingTable) -> NDArray[np.bool_]:
    """(new.n_people,): whose ratings are those of exactly one earlier person, on the pictures in both tables."""
    shared = np.intersect1d(new.image, earlier.image)
    counts = Counter(_fingerprints(earlier, shared))
    return np.array([bool(one) and counts[one] == 1 for one in _fingerprints(new, shared)], bool)


def _fingerprints(ratings: RatingTable, pictures: NDArray[np.integer]) -> list[bytes]:
    """Each person's ratings of those pictures. Empty if they are too few, or all the same, to tell who gave them."""
    rows = np.flatnonzero(np.isin(ratings.image, pictures))
    rows = rows[np.lexsort((ratings.image[rows], ratings.person[rows]))]
    image = ratings.image[rows].astype(np.int32)
    rating = ratings.rating[rows].astype(np.float32)
    starts = np.searchsorted(ratings.person[rows], np.arange(ratings.n_people + 1))
    fingerprints = []
    for start, end in pairwise(starts):
        is_telling = end - start >= FEWEST_RATINGS and np.ptp(rating[start:end]) > 0
        fingerprints.append(image[start:end].tobytes() + rating[start:end].tobytes() if is_telling else b"")
    return fingerprints
