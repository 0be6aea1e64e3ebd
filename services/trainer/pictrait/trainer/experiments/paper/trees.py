"""CART and vGBDT on one picture a person in each concept, through the compiled core that builds quizzes."""

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.vgbdt.boosting import Booster, Tree, TreeShape
from pictrait.trainer.methods.vgbdt.method import SHRINKAGE
from pictrait.trainer.methods.vgbdt.views import Picks, Views

# A CART leaf holds at least this share of the people.
CART_LEAF_SHARE = 0.1


class FoldTrees:
    """picks: (n_concepts, n_people), each person's picture, or -1. Predictions are distances from the training mean."""

    def __init__(self, features: NDArray[np.float32], picks: NDArray[np.intp], training: NDArray[np.bool_]) -> None:
        self._features, self._picks, self._training = features, picks, training
        concept, person = np.nonzero((picks >= 0) & training)
        keys = concept * len(features) + picks[concept, person]
        rows, counts = np.unique(keys, return_counts=True)
        by_row = person[np.argsort(keys, kind="stable")].astype(np.int32)
        starts = np.searchsorted(rows // len(features), np.arange(len(picks) + 1))
        chosen = Picks(np.concatenate([[0], np.cumsum(counts)]), by_row, np.ones(len(person)))
        self._views = Views.binned(features, rows % len(features), starts, chosen)

    def cart(self, trait: Floats, leaves: int) -> Floats:
        """One tree for each concept: (n_concepts, n_held_out)."""
        predicted = np.zeros(self._picks[:, ~self._training].shape)
        booster = self._booster(trait, TreeShape(leaves, 1, 1, CART_LEAF_SHARE))
        for tree in booster.best_trees(np.arange(len(self._picks))):
            predicted[tree.view] = self._predict(tree)
        return predicted

    def vgbdt(self, trait: Floats, concepts: NDArray[np.int64], trees: int, leaves: int) -> Floats:
        """The prediction after each round: (trees, n_held_out)."""
        steps = np.zeros((trees, np.count_nonzero(~self._training)))
        booster = self._booster(trait, TreeShape(leaves, SHRINKAGE, 1))
        for step in steps:
            if tree := next(booster.best_trees(concepts), None):
                booster.add(tree)
                step[:] = self._predict(tree)
        return steps.cumsum(axis=0)

    def _booster(self, trait: Floats, shape: TreeShape) -> Booster:
        return Booster(self._views, np.where(self._training, trait, np.nan), shape)

    def _predict(self, tree: Tree) -> Floats:
        pictures = self._picks[tree.view, ~self._training]
        return np.where(pictures >= 0, tree.values[tree.leaves(self._features[pictures])], 0)
