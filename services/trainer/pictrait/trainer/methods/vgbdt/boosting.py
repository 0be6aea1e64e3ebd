"""Algorithm 1, a round at a time, so that a quiz can pass over a view whose pictures are used up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pictrait.trainer.methods.vgbdt.growing import grow_trees
from pictrait.trainer.methods.vgbdt.views import Spread, Views, all_at_once


@dataclass(frozen=True)
class Split:
    """The k-th split of a tree moves the pictures of `leaf` whose feature is above the threshold to leaf k + 1."""

    leaf: int
    feature: int
    threshold: float


@dataclass(frozen=True)
class Tree:
    """The paper's T(x; V, R, A). values: (n_leaves,), what each leaf adds to a score, shrinkage included."""

    view: int
    splits: tuple[Split, ...]
    values: NDArray[np.float64]

    def leaves(self, features: NDArray[np.float32]) -> NDArray[np.intp]:
        """features: (n_pictures, n_features). Returns (n_pictures,)."""
        leaves = np.zeros(len(features), np.intp)
        for new_leaf, split in enumerate(self.splits, start=1):
            leaves[(leaves == split.leaf) & (features[:, split.feature] > np.float64(split.threshold))] = new_leaf
        return leaves


@dataclass(frozen=True)
class TreeShape:
    """A leaf holds at least `min_leaf_people` people, and `min_leaf_share` of those who have the view."""

    max_leaves: int
    shrinkage: float
    min_leaf_people: float
    min_leaf_share: float = 0.0


class Booster:
    """The residuals of one target. target: (n_people,), NaN for the people to leave out."""

    def __init__(self, views: Views, target: NDArray[np.float64], shape: TreeShape) -> None:
        self._views, self._shape = views, shape
        known = ~np.isnan(target)
        self.intercept = float(target[known].mean()) if known.any() else 0.0
        # Trees grow on a unit scale, so that what counts as rounding does not depend on the target's units.
        self._scale = float(np.abs(target[known] - self.intercept).max(initial=0)) or 1.0
        self._counted = known.astype(np.float64)
        self._residuals = np.where(known, target - self.intercept, 0) / self._scale

    def best_trees(self, candidates: NDArray[np.int64], spread: Spread = all_at_once) -> Iterator[Tree]:
        """A tree for each candidate view that can be split, the best fit first.

        Ties go to the earlier candidate, and no sum crosses views, so the result does not depend on `spread`.
        """
        views, picks, shape = self._views, self._views.picks, self._shape
        gains = np.zeros(len(views.starts) - 1)
        splits = np.full((len(gains), shape.max_leaves - 1, 3), -1, np.int64)

        def grow(some: NDArray[np.int64]) -> None:
            grow_trees(
                some.copy(),
                views.starts,
                views.bins,
                picks.starts,
                picks.people,
                picks.shares,
                self._counted,
                self._residuals,
                float(shape.min_leaf_people),
                float(shape.min_leaf_share),
                gains,
                splits,
            )

        spread(grow, candidates)
        for view in candidates[np.argsort(-gains[candidates], kind="stable")].tolist():
            if gains[view] > 0:
                yield self._finish(view, splits[view])

    def add(self, tree: Tree) -> None:
        """Take a tree's predictions off the residuals. A person without its view keeps theirs."""
        rows, people, shares = self._views.picks_of(tree.view)
        values = tree.values[tree.leaves(self._views.features_of(tree.view))]
        predicted = np.bincount(people, shares * values[rows], len(self._residuals))
        self._residuals -= self._counted * predicted / self._scale

    def _finish(self, view: int, binned_splits: NDArray[np.int64]) -> Tree:
        """Turn bins into thresholds, midway between the values that they part, and work out the leaf values."""
        features, bins = self._views.features_of(view), self._views.bins[self._views.rows(view)]
        rows, people, shares = self._views.picks_of(view)
        weights = shares * self._counted[people]
        seen = np.bincount(rows, weights, len(bins)) > 0
        leaves = np.zeros(len(bins), np.intp)
        splits: list[Split] = []
        for leaf, feature, last_bin in binned_splits[binned_splits[:, 0] >= 0].tolist():
            inside, above, values = seen & (leaves == leaf), bins[:, feature] > last_bin, features[:, feature]
            threshold = (float(values[inside & ~above].max()) + float(values[inside & above].min())) / 2
            splits.append(Split(leaf, feature, threshold))
            leaves[inside & above] = len(splits)
        leaf_weights = np.bincount(leaves[rows], weights)
        leaf_sums = np.bincount(leaves[rows], shares * self._residuals[people])
        # Merely having the view must not move a score: in a quiz everyone is asked every question.
        means = leaf_sums / leaf_weights - leaf_sums.sum() / leaf_weights.sum()
        return Tree(view, tuple(splits), self._shape.shrinkage * self._scale * means)
