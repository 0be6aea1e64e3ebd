"""How well raters agree, as the one-way intraclass correlation, which lets each face have its own raters."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import stats


@dataclass(frozen=True)
class IntraclassCorrelation:
    """ICC(1,1), with its 95% interval."""

    value: float
    low: float
    high: float


def intraclass_correlation(faces: NDArray[np.int64], ratings: NDArray[np.float64]) -> IntraclassCorrelation | None:
    """The share of a rating's variance that is due to the face. None if there are too few ratings to tell.

    faces, ratings: (n_ratings,). With N ratings of n faces, of which face i has k_i:
        ICC = (MSB - MSW) / (MSB + (k0 - 1) MSW), where k0 = (N - sum(k_i^2) / N) / (n - 1).
    The interval puts the bounds of F = MSB / MSW into the same formula. It is approximate if the k_i differ.
    """
    _, face_of, counts = np.unique(faces, return_inverse=True, return_counts=True)
    between_df = len(counts) - 1
    within_df = len(ratings) - len(counts)
    if between_df < 1 or within_df < 1 or np.ptp(ratings) == 0:
        return None
    means = np.bincount(face_of, ratings) / counts
    between = counts @ (means - ratings.mean()) ** 2 / between_df
    within = np.sum((ratings - means[face_of]) ** 2) / within_df
    k0 = (len(ratings) - counts @ counts / len(ratings)) / between_df
    scaled = between / np.array([1, *stats.f.ppf([0.975, 0.025], between_df, within_df)])
    return IntraclassCorrelation(*((scaled - within) / (scaled + (k0 - 1) * within)).tolist())


def reliability_of_mean(icc: float, ratings_per_face: float) -> float:
    """The Spearman-Brown formula, k r / (1 + (k - 1) r). A negative estimate of r counts as no agreement."""
    icc = max(icc, 0)
    return ratings_per_face * icc / (1 + (ratings_per_face - 1) * icc)


def more_raters(icc: float, counts: NDArray[np.int64], faces_per_rater: float, target: float) -> int:
    """How many more it takes for every face to be rated, and for the means to reach the target reliability.

    icc: above 0. counts: (n_faces,), each face's ratings so far. Spearman-Brown solved for k: t (1 - r) / (r (1 - t)).
    """
    needed = max(1, target * (1 - icc) / (icc * (1 - target)))
    rated = counts[counts > 0]
    lacking = len(rated) * max(0, needed - stats.hmean(rated)) + (len(counts) - len(rated)) * needed
    # Rounded first, so that an error in the last digit asks for no extra rater.
    return math.ceil(round(lacking / faces_per_rater, 9))
