"""How much people would like pictures that they never saw, from their own favorites and no fitted model.

All pictures are ranked by how much they resemble a shown one, which itself comes first. Of a question's pictures,
someone picks the one whose ranking reaches a favorite of theirs soonest. If favorites turn up in those rankings at the
rates a and b, the first wins with the chance a / (a + b), which is Luce's choice rule. So an answer rests on one real
favorite, and has about the noise of one real choice. What the shown picture alone has is seldom credited.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.preferences import PreferenceRows

LIKE_FROM = -1.0
# A ranking is followed until a typical person would have met this many favorites by chance.
_FAVORITES_IN_REACH = 10
_CELLS_AT_ONCE = 4_000_000


class NearestFavorites:
    """basis: (n_pictures, d), in which alike pictures are near. No person has a say in it."""

    def __init__(self, favorites: PreferenceRows, basis: NDArray[np.float32], n_people: int) -> None:
        self._basis = basis
        self._half_squares = np.einsum("nd,nd->n", basis, basis) / 2
        self._fans = csr_array(
            (np.ones(len(favorites), bool), (favorites.image, favorites.person)), (len(basis), n_people)
        )
        counts = np.bincount(favorites.person, minlength=n_people)
        self._depth = min(round(_FAVORITES_IN_REACH * len(basis) / np.median(counts[counts > 0])), len(basis))
        # The m pictures that hold a favorite half of the time: (1 - share)^m = 1/2. So everyone taps about as often.
        shares = np.clip(counts / len(basis), 1e-9, 0.5)
        self._halfway = np.rint(np.log(0.5) / np.log1p(-shares))

    def ratings(self, pictures: NDArray[np.integer]) -> Floats:
        """(n_people, len(pictures)), higher where a favorite comes sooner. A like is LIKE_FROM or more."""
        places = np.full((len(pictures), self._fans.shape[1]), np.inf)
        step = max(1, _CELLS_AT_ONCE // len(self._basis))
        for start in range(0, len(pictures), step):
            for of_picture, ranking in zip(
                places[start:], self._rankings(pictures[start : start + step]), strict=False
            ):
                fans = self._fans[ranking].tocoo()
                np.minimum.at(of_picture, fans.col, fans.row + 1.0)
        # Minus infinity would mean that the picture was not seen.
        return np.asarray(-np.minimum(places.T / self._halfway[:, None], 2 * len(self._basis)))

    def _rankings(self, pictures: NDArray[np.integer]) -> NDArray[np.intp]:
        """(len(pictures), depth), the nearest first."""
        # Half the squared distance, less a constant for each row.
        distances = self._half_squares - self._basis[pictures] @ self._basis.T
        distances[np.arange(len(pictures)), pictures] = -np.inf
        nearest = np.argpartition(distances, self._depth - 1, axis=1)[:, : self._depth]
        return np.take_along_axis(nearest, np.take_along_axis(distances, nearest, 1).argsort(axis=1), 1)
