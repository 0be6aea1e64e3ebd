"""Each kind of preference as a quadratic in appeal: log-likelihood = gradient * appeal - information * appeal^2 / 2.

That is exact for ratings. For the others it is a Taylor expansion at some appeal a, with the chance p and the choice y:

    rating      information = 1 / noise^2    gradient = rating / noise^2
    like        information = p (1 - p)      gradient = y - p + information * a
    pick        information = p              gradient = y - p + information * a
    favorite    as a like, with p from the picture's popularity and the person's number of favorites

Tastes are (n_people, 1 + k) and start with a 1, so that the first of a picture's (n_pictures, 1 + k) loadings is its
offset.
"""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.preferences import PreferenceRows, PreferenceTables
from pictrait.trainer.methods.taste.blocks import Block, BlockMatrix, Singles, in_blocks

# A normal curve of this SD is closest to the logistic, so ratings with this much noise are on the scale of likes.
LOGISTIC_SD = 1.7
_SHIFT_SD = 0.25
# Ratings are taken to have at least this much noise, as a share of their SD. With none, their scale would explode.
_LEAST_NOISE = 0.1


class Judged:
    """Ratings, likes and picks: preferences among pictures that a person is known to have seen.

    pictures: those that anyone saw. gradient, information: of the people by those pictures.
    """

    gradient: BlockMatrix
    information: BlockMatrix

    def __init__(self, preferences: PreferenceTables, people: NDArray[np.bool_]) -> None:
        tables = [one.among(people) for one in (preferences.ratings, preferences.likes, preferences.picks)]
        self.pictures = np.flatnonzero(np.bincount(np.concatenate([one.image for one in tables])))
        column_of = np.zeros(self.pictures.max(initial=0) + 1, np.int32)
        column_of[self.pictures] = np.arange(len(self.pictures))
        self._shape = int(people.sum()), len(self.pictures)
        self._rows, self._rated = sum(map(len, tables)), len(tables[0])
        like_from = preferences.like_from or 0
        self._blocks = [_Judgments(rows, column_of, like_from) for rows in in_blocks(tables, self._shape[0])]
        # What takes a rating's distance from the least like to the scale of appeal.
        self.scale = LOGISTIC_SD / (float(tables[0].value.std(dtype=np.float64)) or 1) if self._rated else 1.0
        self._largest_scale = self.scale / _LEAST_NOISE
        self._expand([np.zeros(block.rows, np.float32) for block in self._blocks])

    def update(self, tastes: Floats, loadings: Floats, degrees_of_freedom: float) -> None:
        """Expand the likelihood around the present fit, which has used up that many degrees of freedom."""
        appeals = self._appeals(tastes, loadings)
        if self._rated:
            misses = (
                self.scale * one.ratings - appeal[: len(one.ratings)]
                for one, appeal in zip(self._blocks, appeals, strict=True)
            )
            squares = sum(np.sum(miss**2, dtype=np.float64) for miss in misses)
            noise = np.sqrt(squares / self._rated / max(1 - degrees_of_freedom / self._rows, 0.1))
            step = float(np.clip(LOGISTIC_SD / (noise or LOGISTIC_SD), 0.7, 1.4))
            step = min(step, self._largest_scale / self.scale)
            self.scale *= step
            if self._rated == self._rows:
                # The expansion of ratings depends on their scale alone.
                self.gradient = self.gradient.times(step)
                return
        self._expand(appeals)

    def like_shifts(self, tastes: Floats, loadings: Floats) -> Floats:
        """What to add to each picture's offset to match how often it is liked, which skewed ratings would miss."""
        shifts = np.zeros(len(loadings))
        if self._rated:
            misfits = map(_Judgments.like_misfit, self._blocks, self._appeals(tastes, loadings))
            excess, information = (matrix.column_sums() for matrix in self._matrices(misfits))
            shifts += (shared := excess.sum() / (information.sum() + 1))
            shifts[self.pictures] += (excess - shared * information) / (information + _SHIFT_SD**-2)
        return shifts

    def residuals(self, tastes: Floats, loadings: Floats) -> list[BlockMatrix]:
        """The gradient at the fitted appeals, and how far the information overstates its variance."""
        appeals = zip(self._blocks, self._appeals(tastes, loadings), strict=True)
        return self._matrices(block.residuals(appeal, self.scale) for block, appeal in appeals)

    def _appeals(self, tastes: Floats, loadings: Floats) -> list[Singles]:
        by_person, by_column = tastes.astype(np.float32), loadings[self.pictures].astype(np.float32)
        return [block.products(by_person, by_column) for block in self._blocks]

    def _expand(self, appeals: list[Singles]) -> None:
        self.gradient, self.information = self._matrices(
            block.expansion(appeal, self.scale) for block, appeal in zip(self._blocks, appeals, strict=True)
        )

    def _matrices(self, values: Iterable[tuple[Singles, Singles]]) -> list[BlockMatrix]:
        """values: for each block, two values of each of its rows."""
        pairs = [
            [(block.people, block.columns, block.matrix(one)) for one in pair]
            for block, pair in zip(self._blocks, values, strict=True)
        ]
        return [BlockMatrix(self._shape, [pair[which] for pair in pairs]) for which in range(2)]


class _Judgments(Block):
    """One block's rows: its ratings, then its likes, then its picks. ratings: less the least that is a like."""

    def __init__(self, tables: list[PreferenceRows], column_of: NDArray[np.int32], like_from: float) -> None:
        ratings, likes, picks = tables
        super().__init__(
            np.concatenate([one.person for one in tables]), column_of[np.concatenate([one.image for one in tables])]
        )
        self.rows, self.ratings = sum(map(len, tables)), ratings.value - np.float32(like_from)
        self._liked, self._picked = likes.value > 0, picks.value > 0
        self._answer = np.cumsum(np.diff(picks.question, prepend=picks.question[:1]) != 0, dtype=np.int32)

    def expansion(self, appeal: Singles, scale: float) -> tuple[Singles, Singles]:
        """Each row's gradient and information at that appeal."""
        _, liking, picking = np.split(appeal, np.cumsum([len(self.ratings), len(self._liked)]))
        liked, odds = expit(liking), np.exp(np.clip(picking, -30, 30))
        picked = odds / np.bincount(self._answer, odds)[self._answer]
        # For a pick, the chance itself bounds the curvature from above, so a step on one option is always safe.
        information = [np.full(len(self.ratings), LOGISTIC_SD**-2), liked * (1 - liked), picked]
        gradient = [
            self.ratings * (scale * LOGISTIC_SD**-2),
            self._liked - liked + information[1] * liking,
            self._picked - picked + picked * picking,
        ]
        return np.concatenate(gradient, dtype=np.float32), np.concatenate(information, dtype=np.float32)

    def residuals(self, appeal: Singles, scale: float) -> tuple[Singles, Singles]:
        """Each row's gradient at that appeal; and p^2 for a pick, whose variance is p (1 - p) and not p."""
        gradient, information = self.expansion(appeal, scale)
        is_pick = np.arange(self.rows) >= self.rows - len(self._picked)
        return gradient - information * appeal, information**2 * is_pick

    def like_misfit(self, appeal: Singles) -> tuple[Singles, Singles]:
        """For each rating: whether it is a like, less the chance of that; and its variance. 0 for the other rows."""
        chances, others = expit(appeal[: len(self.ratings)]), (0, self.rows - len(self.ratings))
        return np.pad((self.ratings >= 0) - chances, others), np.pad(chances * (1 - chances), others)


class Favored:
    """Favorites, as draws from the whole pool. Person i's information on picture j is counts[i] * information[j].

    It is an outer product, so the pictures that someone did not favor cost nothing.
    """

    def __init__(self, favorites: PreferenceRows, n_people: int, n_pictures: int) -> None:
        self.marks = csr_array((np.ones(len(favorites)), (favorites.person, favorites.image)), (n_people, n_pictures))
        self.counts = np.bincount(favorites.person, minlength=n_people).astype(np.float64)
        fans = np.bincount(favorites.image, minlength=n_pictures)
        # Popularity is believed as far as it varies more than chance would make it.
        excess = fans.var() - fans.mean()
        trust = excess / fans.var() if excess > 0 else 0.0
        expected = trust * fans + (1 - trust) * fans.mean() + 1e-9
        self.shares = expected / expected.sum()
        self.information = self.shares * np.maximum(1 - expected / max(np.count_nonzero(self.counts), 1), 0.05)
        self.offsets = np.log(self.shares * n_pictures)

    def gradient_for_people(self, loadings: Floats) -> Floats:
        return np.asarray(self.marks @ loadings - np.outer(self.counts, self.shares @ loadings))

    def gradient_for_pictures(self, tastes: Floats) -> Floats:
        gradient: Floats = self.marks.T @ tastes
        gradient -= np.outer(self.shares, self.counts @ tastes)
        return gradient
