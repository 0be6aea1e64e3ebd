"""A factor model of preferences, by variational EM. No trait has a say in it.

A picture's loadings are a ridge regression on its basis, plus a part of its own. The prior size of both is learned
for each dimension, so a picture that many judged speaks for itself, and one that few did borrows from its like.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.preferences import PreferenceTables
from pictrait.trainer.methods.taste.batch_inverse import invert_each
from pictrait.trainer.methods.taste.likelihoods import Favored, Judged
from pictrait.trainer.methods.taste.ridge import Ridge

DIMENSIONS = 20
ROUNDS, WARM_UP_ROUNDS = 10, 6
_LEAST_OWN_VARIANCE = 1e-4

_triangle = cache(np.triu_indices)


@dataclass(frozen=True)
class Factors:
    """offsets: (n_pictures,). loadings: (n_pictures, k), the strongest dimension first.

    tastes: (n_people, k) and covariances: (n_people, k, k), the posteriors of the people whom it was fitted on.
    """

    offsets: Floats
    loadings: Floats
    tastes: Floats
    covariances: Floats


def fit_factors(
    preferences: PreferenceTables, basis: NDArray[np.float32], people: NDArray[np.bool_], question_format: PictureFormat
) -> Factors:
    """basis: (n_pictures, d). people: (n_people,), whose preferences to learn from."""
    fit = _Fit(preferences, basis, people)
    for _ in range(ROUNDS):
        fit.update_pictures()
        fit.update_people()
        fit.standardize()
    offsets = fit.loadings[:, 0] + (fit.judged.like_shifts(fit.tastes, fit.loadings) if question_format.has_taps else 0)
    return Factors(offsets, fit.loadings[:, 1:], fit.tastes[:, 1:], fit.covariances)


class _Fit:
    """Tastes start with a constant 1 and loadings with the offset. doubts: the loadings' posterior variances."""

    def __init__(self, preferences: PreferenceTables, basis: NDArray[np.float32], people: NDArray[np.bool_]) -> None:
        n_people, n_pictures = int(people.sum()), len(basis)
        k = max(1, min(DIMENSIONS, n_people // 2, n_pictures // 2))
        self.judged = Judged(preferences, people)
        self._favored = Favored(preferences.favorites.among(people), n_people, n_pictures)
        self._from_favorites = self._favored.information * self._favored.counts.sum()
        information = self._picture_information()
        # Beyond this much information, a picture's own part matters more than the noise in its estimate.
        self._ridge = Ridge(basis, information / (1 + information / 10))
        self.loadings, self._doubts = np.zeros((2, n_pictures, 1 + k))
        self.covariances, self._fitted = np.zeros((n_people, k, k)), 0.0
        self.tastes = np.column_stack([np.ones(n_people), self._first_tastes(basis, information, n_people, k)])

    def update_pictures(self) -> None:
        judged, favored, tastes, size = self.judged, self._favored, self.tastes, self.tastes.shape[1]
        by_favorites = (tastes.T * favored.counts) @ tastes
        by_favorites[1:, 1:] += np.tensordot(favored.counts, self.covariances, 1)
        # Favorites say nothing of what all pictures share, so they leave that where it is.
        shared = by_favorites @ (favored.shares @ self.loadings) * (np.arange(size) > 0)
        by_picture = np.column_stack([favored.information * favored.offsets, favored.information, -favored.shares])
        pull = by_picture @ np.stack([by_favorites[0], shared, favored.counts @ tastes])
        pull += favored.marks.T @ tastes
        seen, information = judged.pictures, self._picture_information()
        pull[seen] += judged.pull.to_columns(tastes)
        squares, (rows, columns) = _half_squares(tastes), _triangle(size - 1)
        squares[:, size:] += self.covariances[:, rows, columns]
        curvature = _symmetric(judged.information.to_columns(squares), size)
        curvature += favored.information[seen, None, None] * by_favorites

        # One step from the present loadings gives each picture a noisy estimate that no prior has shrunk.
        estimates = pull / information[:, None]
        excess = pull[seen] - (curvature @ self.loadings[seen, :, None])[:, :, 0]
        estimates[seen] = self.loadings[seen] + excess / information[seen, None]
        expected, fitted = self._ridge.fit(estimates)
        estimates -= expected
        own = self._own_variances(estimates, information, fitted)
        # In place, as a pool may have a picture for every favorite.
        np.reciprocal(np.add(information[:, None], 1 / own, out=self._doubts), out=self._doubts)
        pull += np.divide(expected, own, out=estimates)
        np.multiply(self._doubts, pull, out=self.loadings)
        self.loadings[seen] = np.linalg.solve(curvature + np.diag(1 / own), pull[seen, :, None])[:, :, 0]
        left = self._doubts.sum(axis=0) / own
        self._fitted = float(self._doubts.size - left.sum() + fitted @ left / len(pull))

    def update_people(self) -> None:
        judged, favored, k = self.judged, self._favored, self.tastes.shape[1] - 1
        loadings, doubts, seen = self.loadings, self._doubts, self.loadings[judged.pictures]
        squares, (rows, columns) = _half_squares(seen), _triangle(1 + k)
        squares[:, rows == columns] += doubts[judged.pictures]
        sums = judged.information.to_people(squares)
        precision = _symmetric(sums[:, 1 + k :], k)
        precision += np.eye(k)
        pull = judged.pull.to_people(seen[:, 1:]) - sums[:, 1 : 1 + k]
        if favored.marks.nnz:
            rooted = loadings - favored.shares @ loadings
            rooted *= np.sqrt(favored.information)[:, None]
            by_favorites = rooted.T @ rooted + np.diag(favored.information @ doubts)
            precision += favored.counts[:, None, None] * by_favorites[1:, 1:]
            pull += favored.pull_on_people(loadings)[:, 1:]
        invert_each(precision)
        self.covariances = precision
        self.tastes[:, 1:] = (self.covariances @ pull[:, :, None])[:, :, 0]
        fitted = len(pull) * k - float(np.trace(self.covariances.sum(axis=0)))
        judged.update(self.tastes, self.loadings, self._fitted + fitted)

    def standardize(self) -> None:
        """The same appeals, from tastes that are standard normal and loadings that are orthogonal."""
        mean = self.tastes[:, 1:].mean(axis=0)
        tastes = self.tastes[:, 1:] - mean
        root = np.linalg.cholesky(tastes.T @ tastes / len(tastes) + self.covariances.mean(axis=0))
        axes = np.linalg.eigh(root.T @ (self.loadings.T @ self.loadings)[1:, 1:] @ root)[1][:, ::-1]
        # The signs are arbitrary, and rounding must not choose them: seeded draws of tastes follow them.
        axes = axes * np.copysign(1, axes[np.abs(axes).argmax(axis=0), np.arange(len(axes))])
        change = np.eye(1 + len(mean))
        change[1:, 0], change[1:, 1:] = mean, root @ axes
        back = np.linalg.inv(change[1:, 1:])
        self.loadings, self.tastes[:, 1:] = self.loadings @ change, tastes @ back.T
        self.covariances = back @ self.covariances @ back.T

    def _picture_information(self) -> Floats:
        information: Floats = self._from_favorites + 1e-9
        information[self.judged.pictures] += self.judged.information.column_sums()
        return information

    def _own_variances(self, residuals: Floats, information: Floats, fitted: Floats) -> Floats:
        """How much more the estimates differ from the regression than their noise explains, for each dimension."""
        weights = (information / (1 + information / 10)) ** 2
        kept = np.maximum(1 - fitted / len(residuals), 0.1)
        excess = (
            np.einsum("n,nk,nk->k", weights, residuals, residuals) / kept - weights @ (1 / information)
        ) / weights.sum()
        return np.asarray(np.maximum(excess, _LEAST_OWN_VARIANCE))

    def _first_tastes(self, basis: NDArray[np.float32], information: Floats, n_people: int, k: int) -> Floats:
        """The leading directions of people's preferences, by power iteration."""
        judged, favored = self.judged, self._favored
        popularity = judged.pull.column_sums() / information[judged.pictures]
        tastes = np.random.default_rng(0).standard_normal((n_people, k))
        for _ in range(WARM_UP_ROUNDS):
            pull = favored.pull_on_pictures(tastes)
            pull[judged.pictures] += judged.pull.to_columns(tastes) - popularity[
                :, None
            ] * judged.information.to_columns(tastes)
            shared = basis @ ((pull.astype(np.float32).T @ basis).T / np.float32(information.sum()))
            loadings = np.multiply(pull, (information / (information + 10) ** 2)[:, None], out=pull)
            loadings += shared
            seen = loadings[judged.pictures]
            tastes = favored.pull_on_people(loadings) + judged.pull.to_people(seen)
            tastes -= judged.information.to_people(popularity[:, None] * seen)
            tastes /= favored.counts[:, None] / 4 + judged.information.to_people(np.ones((len(seen), 1))) + 1
            tastes = np.linalg.svd(tastes - tastes.mean(axis=0), full_matrices=False)[0] * np.sqrt(n_people)
        return tastes


def _half_squares(vectors: Floats) -> NDArray[np.float32]:
    """The upper triangle of each vector's outer product with itself, row after row. The rest would repeat it."""
    singles, (rows, columns) = vectors.astype(np.float32), _triangle(vectors.shape[1])
    return singles.take(rows, axis=1) * singles.take(columns, axis=1)


def _symmetric(triangles: Floats, size: int) -> Floats:
    """(n, size, size), from upper triangles."""
    places, (rows, columns) = np.empty((size, size), np.intp), _triangle(size)
    places[rows, columns] = places[columns, rows] = np.arange(len(rows))
    return triangles.take(places, axis=1)
