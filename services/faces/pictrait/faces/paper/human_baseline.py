"""How well raters agree with each other: the paper's human baseline."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.faces.metrics import Floats, correlation
from pictrait.faces.ratings.rated import SingleRatings

MIN_FACES_A_RATER = 5
SPLITS = 20


@dataclass(frozen=True)
class Agreement:
    """An accuracy and a correlation for each rater, or for each random split of the ratings into halves."""

    accuracy: Floats
    r: Floats


def leave_one_out(ratings: SingleRatings) -> Agreement | None:
    """Each rater against the mean of the others. None unless some rater is known and rated enough shared faces."""
    ratings = ratings.where(ratings.rater >= 0)
    if not len(ratings.value):
        return None
    # A rater who saw a face twice counts once, so that their other rating is not among the others'.
    pairs, pair_of = np.unique([ratings.rater, ratings.face], axis=1, return_inverse=True)
    (rater, face), value = pairs, _means(pair_of.ravel(), ratings.value, pairs.shape[1])
    count, total = np.bincount(face), np.bincount(face, value)
    shared = count[face] > 1
    rater, face, value = rater[shared], face[shared], value[shared]
    others = (total[face] - value) / (count[face] - 1)
    by_rater = np.split(np.arange(len(rater)), np.flatnonzero(np.diff(rater)) + 1)
    if not (by_rater := [rows for rows in by_rater if len(rows) >= MIN_FACES_A_RATER]):
        return None
    cut = _cut(value, total[count > 0] / count[count > 0])
    same = _same_side(value - cut, others - cut)
    return Agreement(
        np.array([same[rows].mean() for rows in by_rater]),
        np.array([correlation(value[rows], others[rows]) for rows in by_rater]),
    )


def split_half(ratings: SingleRatings) -> Agreement | None:
    """The means of two random halves of each face's ratings against each other. None if too few faces have two."""
    ratings = ratings.where(np.bincount(ratings.face)[ratings.face] > 1)
    faces, face = np.unique(ratings.face, return_inverse=True)
    if len(faces) < MIN_FACES_A_RATER:
        return None
    cut = _cut(ratings.value, _means(face, ratings.value, len(faces)))
    rng, results = np.random.default_rng(0), []
    for _ in range(SPLITS):
        order = np.argsort(face + rng.random(len(face)))
        one, other = (_means(face[half], ratings.value[half], len(faces)) for half in (order[::2], order[1::2]))
        results.append((_same_side(one - cut, other - cut).mean(), float(correlation(one, other))))
    return Agreement(*np.transpose(results))


def _means(group: NDArray[np.integer], values: Floats, n_groups: int) -> Floats:
    return np.bincount(group, values, n_groups) / np.bincount(group, minlength=n_groups)


def _cut(values: Floats, face_means: Floats) -> float:
    distinct = np.unique(values)
    return float(distinct.mean() if len(distinct) == 2 else np.median(face_means))


def _same_side(one: Floats, other: Floats) -> Floats:
    """1 or 0; a half where either lies on the cut, as a coin would give."""
    return np.asarray((1 + np.sign(one) * np.sign(other)) / 2)
