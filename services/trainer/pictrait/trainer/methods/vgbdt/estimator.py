"""vGBDT as a scikit-learn estimator, for the paper's table of one picture a person in each view."""

from concurrent.futures import ThreadPoolExecutor
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_scalar
from sklearn.utils.validation import check_is_fitted, validate_data

from pictrait.trainer.methods.vgbdt.boosting import Booster, Tree, TreeShape
from pictrait.trainer.methods.vgbdt.views import Picks, Views, among_threads


class ViewBoostingRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Gradient boosting in which each tree reads the one view that fits the residuals best.

    X is (n_people, n_views * n_features), view after view. A view that holds a NaN is missing for that person: its
    trees add nothing to their prediction, and they still count in every other view.

    n_estimators, max_leaf_nodes and learning_rate are the paper's M, J and shrinkage. n_jobs is the number of
    threads (-1: all cores) and does not change the result. Fitting sets `intercept_` and `trees_`.
    """

    def __init__(
        self,
        n_views: int = 1,
        n_estimators: int = 5,
        max_leaf_nodes: int = 5,
        learning_rate: float = 0.5,
        min_samples_leaf: int = 1,
        n_jobs: int = -1,
    ) -> None:
        self.n_views = n_views
        self.n_estimators = n_estimators
        self.max_leaf_nodes = max_leaf_nodes
        self.learning_rate = learning_rate
        self.min_samples_leaf = min_samples_leaf
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        for name, least in {"n_views": 1, "n_estimators": 1, "max_leaf_nodes": 2, "min_samples_leaf": 1}.items():
            check_scalar(getattr(self, name), name, Integral, min_val=least)
        check_scalar(self.learning_rate, "learning_rate", Real, min_val=0, include_boundaries="neither")
        table, target = validate_data(self, X, y, dtype=np.float32, order="C", ensure_all_finite=False, y_numeric=True)
        features, present = self._by_view(table)
        view, person = np.nonzero(present.T)
        picks = Picks(np.arange(len(person) + 1), person.astype(np.int32), np.ones(len(person)))
        starts = np.searchsorted(view, np.arange(self.n_views + 1))
        shape = TreeShape(self.max_leaf_nodes, self.learning_rate, self.min_samples_leaf)

        threads = min(effective_n_jobs(self.n_jobs), self.n_views)
        with ThreadPoolExecutor(threads) as pool:
            flat, spread = features.reshape(-1, features.shape[2]), among_threads(pool, threads)
            views = Views.binned(flat, person * self.n_views + view, starts, picks, spread)
            booster = Booster(views, target.astype(np.float64), shape)
            self.intercept_ = booster.intercept
            self.trees_: list[Tree] = []
            for _ in range(self.n_estimators):
                tree = next(booster.best_trees(np.arange(self.n_views), spread), None)
                if tree is None:
                    break
                booster.add(tree)
                self.trees_.append(tree)
        return self

    def predict(self, X: ArrayLike) -> NDArray[np.float64]:
        check_is_fitted(self)
        table = validate_data(self, X, dtype=np.float32, ensure_all_finite=False, reset=False)
        features, present = self._by_view(table)
        predictions = np.full(len(table), self.intercept_)
        for tree in self.trees_:
            predictions += present[:, tree.view] * tree.values[tree.leaves(features[:, tree.view])]
        return predictions

    def _by_view(self, table: NDArray[np.float32]) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """The table as (n_people, n_views, n_features), and which views each person has."""
        if table.shape[1] % self.n_views:
            raise ValueError(f"X has {table.shape[1]} columns, which do not divide into {self.n_views} equal views.")
        features = table.reshape(len(table), self.n_views, -1)
        present = np.asarray(np.isfinite(features).all(axis=2))
        if np.isinf(features[~present]).any():
            raise ValueError("X contains infinity. Mark a missing view with NaN.")
        return features, present

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
