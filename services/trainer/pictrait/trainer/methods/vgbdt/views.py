"""What vGBDT learns from: for each view, some pictures and who prefers them."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pictrait.trainer.methods.vgbdt.binning import bin_features

Work = Callable[[NDArray[np.int64]], None]
Spread = Callable[[Work, NDArray[np.int64]], None]
"""Has the work done for all of these views, some at a time."""


def all_at_once(work: Work, views: NDArray[np.int64]) -> None:
    work(views)


def among_threads(pool: Executor, threads: int) -> Spread:
    """The caller's thread is one of them."""

    def spread(work: Work, views: NDArray[np.int64]) -> None:
        others = [pool.submit(work, views[part::threads]) for part in range(1, threads)]
        work(views[::threads])
        for future in others:
            future.result()

    return spread


@dataclass(frozen=True)
class Picks:
    """A sparse (n_rows, n_people) matrix in CSR form: the share of a person's preference that each row holds.

    Within a view a person's shares add up to 1, or to 0 if the view is missing for them.
    """

    starts: NDArray[np.int64]
    people: NDArray[np.int32]
    shares: NDArray[np.float64]


@dataclass(frozen=True)
class Views:
    """A row for each picture of each view; view v holds the rows starts[v] to starts[v + 1].

    features: (n_pictures, n_features). pictures: (n_rows,), indices into it. bins: (n_rows, n_features).
    """

    features: NDArray[np.float32]
    pictures: NDArray[np.intp]
    starts: NDArray[np.int64]
    bins: NDArray[np.uint8]
    picks: Picks

    @classmethod
    def binned(
        cls,
        features: NDArray[np.float32],
        pictures: NDArray[np.intp],
        starts: NDArray[np.int64],
        picks: Picks,
        spread: Spread = all_at_once,
    ) -> Self:
        views = cls(features, pictures, starts, np.empty((len(pictures), features.shape[1]), np.uint8), picks)

        def fill(some: NDArray[np.int64]) -> None:
            for view in some.tolist():
                bin_features(views.features_of(view), views.bins[views.rows(view)])

        spread(fill, np.arange(len(starts) - 1))
        return views

    def rows(self, view: int) -> slice:
        return slice(self.starts[view], self.starts[view + 1])

    def features_of(self, view: int) -> NDArray[np.float32]:
        return self.features[self.pictures[self.rows(view)]]

    def picks_of(self, view: int) -> tuple[NDArray[np.intp], NDArray[np.int32], NDArray[np.float64]]:
        """Each pick's row within the view, its person and its share."""
        starts = self.picks.starts[self.starts[view] : self.starts[view + 1] + 1]
        span = slice(starts[0], starts[-1])
        return np.repeat(np.arange(len(starts) - 1), np.diff(starts)), self.picks.people[span], self.picks.shares[span]
