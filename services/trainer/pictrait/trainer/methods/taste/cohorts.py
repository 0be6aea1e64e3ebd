"""Cohorts: people who rated the same pictures, and so have the same posterior covariance of taste.

A rating's information depends neither on its value nor on the taste. So where thousands of people rated one set of
pictures, a fit needs one covariance for them all. Anyone else is a cohort of one.
"""

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.preferences import PreferenceTables
from pictrait.trainer.methods.taste.triangles import outer_triangles, triangle

# Each shared cohort costs a few calls from Python, which are more than a smaller one would save.
_FEWEST_SHARING = 16


class Cohorts:
    """of_person: (n_people,). leaders: (n_cohorts,), each one's first person. sizes: (n_cohorts,)."""

    def __init__(self, preferences: PreferenceTables, people: NDArray[np.bool_]) -> None:
        _, first, set_of, counts = np.unique(
            preferences.rated_sets[people], return_index=True, return_inverse=True, return_counts=True
        )
        leader_of = np.where(counts[set_of] >= _FEWEST_SHARING, first[set_of], np.arange(len(set_of)))
        self.leaders, self.of_person, self.sizes = np.unique(leader_of, return_inverse=True, return_counts=True)
        self._shared = {cohort: np.flatnonzero(self.of_person == cohort) for cohort in np.flatnonzero(self.sizes > 1)}

    def mean(self, matrices: Floats) -> Floats:
        """The mean over people, of a matrix for each cohort."""
        return np.tensordot(self.sizes / len(self.of_person), matrices, 1)

    def times(self, matrices: Floats, vectors: Floats) -> Floats:
        """Each person's vector, (n_people, k), times their cohort's symmetric matrix, (n_cohorts, k, k)."""
        products = np.empty(vectors.shape)
        products[self.leaders] = (matrices @ vectors[self.leaders, :, None])[:, :, 0]
        for cohort, members in self._shared.items():
            products[members] = vectors.take(members, axis=0) @ matrices[cohort]
        return products

    def outer_sums(self, vectors: Floats) -> NDArray[np.float32]:
        """For each cohort, the upper triangle of the sum of v v' over its people. vectors: (n_people, k)."""
        sums = outer_triangles(vectors[self.leaders])
        for cohort, members in self._shared.items():
            own = vectors.take(members, axis=0)
            sums[cohort] = (own.T @ own)[triangle(vectors.shape[1])]
        return sums
