"""A factor model of preferences, fitted by variational EM. No trait has a say in it.

The model, for person i and picture j:

    appeal_ij = w_j . t_i     t_i = (1, z_i) and w_j = (offset, loadings)
    z_i ~ N(0, I)             the person's taste, in k dimensions
    w_j ~ N(m_j, diag(s))     m_j is a ridge regression on the picture's basis, and s its residual variances

So a picture that many people judged speaks for itself, and one that few did borrows from similar pictures. This prior
is that of Agarwal and Chen, "Regression-based latent factor models" (2009).

`likelihoods.py` gives each preference the log-likelihood g_ij appeal_ij - h_ij appeal_ij^2 / 2, where g is the gradient
at zero appeal and h the information. The posterior is approximated by an independent Gaussian for each person and each
picture, as in variational Bayesian PCA with missing values (Ilin and Raiko 2010). A round updates the pictures, updates
the people and standardizes the tastes. Each step's equations are in its docstring.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from pictrait.scoring.formats.base import PictureFormat
from pictrait.scoring.items import Floats
from pictrait.trainer.methods.preparation.preferences import PreferenceTables
from pictrait.trainer.methods.taste.batch_inverse import invert_each
from pictrait.trainer.methods.taste.cohorts import Cohorts
from pictrait.trainer.methods.taste.likelihoods import Favored, Judged
from pictrait.trainer.methods.taste.ridge import Ridge
from pictrait.trainer.methods.taste.triangles import outer_triangles, symmetric, triangle

DIMENSIONS = 20
# A fit has converged when a round changes the appeals by less than this share of their size.
TOLERANCE = 0.01
MAX_ROUNDS = 50
# The first rounds also settle the priors and the ratings' scale, so their changes need not shrink.
_SETTLING_ROUNDS = 5
_MONITORED = 500
_POWER_ITERATIONS = 6
_LEAST_RESIDUAL_VARIANCE = 1e-4
# Weights assume this residual variance s, so that they need not change when s is learned.
_TYPICAL_RESIDUAL_VARIANCE = 0.1


@dataclass(frozen=True)
class Factors:
    """offsets: (n_pictures,). loadings: (n_pictures, k), the strongest dimension first.

    tastes: (n_people, k) and covariances: (n_cohorts, k, k), the posteriors of the people whom it was fitted on.
    rating_scale: the appeal that one unit of rating is worth.
    """

    offsets: Floats
    loadings: Floats
    tastes: Floats
    covariances: Floats
    cohorts: Cohorts
    rating_scale: float = 1.0


@dataclass(frozen=True)
class TraitSlopes:
    """values: (n_pictures, n_traits), the slope of each picture's appeal on each standardized trait by itself.

    precisions: (n_pictures,), of those slopes, given people's tastes. information: (n_pictures,), sum_i h_ij.
    """

    values: Floats
    precisions: Floats
    information: Floats
    n_people: int

    def of(self, pictures: NDArray[np.intp]) -> Self:
        return replace(
            self,
            values=self.values[pictures],
            precisions=self.precisions[pictures],
            information=self.information[pictures],
        )


def fit_factors(
    preferences: PreferenceTables, basis: NDArray[np.float32], people: NDArray[np.bool_], question_format: PictureFormat
) -> Factors:
    """Fit the model for a quiz in that format. basis: (n_pictures, d). people: (n_people,), whom to learn from."""
    return _VariationalFit(preferences, basis, people).run(question_format)


def fit_factors_and_slopes(
    preferences: PreferenceTables,
    basis: NDArray[np.float32],
    people: NDArray[np.bool_],
    question_format: PictureFormat,
    traits: Floats,
) -> tuple[Factors, TraitSlopes]:
    """The same factors. traits: those people's, standardized. They are looked at only once the fit has ended."""
    fit = _VariationalFit(preferences, basis, people)
    return fit.run(question_format), fit.slopes_on(traits)


def should_stop(changes: list[float]) -> bool:
    """Whether the fit has converged, or has come as near as it will. changes: each round's relative change in appeal.

    The updates are approximate, so they need not settle. With sparse favorites the changes shrink and then grow again,
    and from there the loadings inflate with every round. So a growing change also ends the fit.
    """
    if not changes:
        return False
    is_growing = len(changes) > _SETTLING_ROUNDS and changes[-1] > changes[-2]
    return changes[-1] < TOLERANCE or is_growing or len(changes) >= MAX_ROUNDS


class _VariationalFit:
    """The posteriors, as they are updated.

    tastes: (n_people, 1 + k), the means of t. covariances: (n_cohorts, k, k), those of z.
    loadings, loading_variances: (n_pictures, 1 + k), the means and variances of w.
    """

    def __init__(self, preferences: PreferenceTables, basis: NDArray[np.float32], people: NDArray[np.bool_]) -> None:
        n_people = int(people.sum())
        n_pictures = len(basis)
        k = max(1, min(DIMENSIONS, n_people // 2, n_pictures // 2))
        self.judged = Judged(preferences, people)
        self.favored = Favored(preferences.favorites.among(people), n_people, n_pictures)
        self.cohorts = Cohorts(preferences, people)
        self.loadings = np.zeros((n_pictures, 1 + k))
        self.loading_variances = np.zeros((n_pictures, 1 + k))
        self.tastes = np.column_stack([np.ones(n_people), self._initial_tastes(basis, n_people, k)])
        self.covariances = np.zeros((len(self.cohorts.leaders), k, k))
        self._ridge = Ridge(basis, _estimate_precisions(self._picture_information()))
        self._loading_degrees_of_freedom = 0.0

    def run(self, question_format: PictureFormat) -> Factors:
        appeals = self.sample_appeals()
        changes: list[float] = []
        while not should_stop(changes):
            self.update_pictures()
            self.update_people()
            self.standardize()
            previous, appeals = appeals, self.sample_appeals()
            changes.append(float(np.linalg.norm(appeals - previous) / (np.linalg.norm(appeals) or 1)))
        offsets = self.loadings[:, 0].copy()
        if question_format.has_taps:
            offsets += self.judged.like_shifts(self.tastes, self.loadings)
        return Factors(
            offsets, self.loadings[:, 1:], self.tastes[:, 1:], self.covariances, self.cohorts, self.judged.scale
        )

    def slopes_on(self, traits: Floats) -> TraitSlopes:
        """The slope through taste plus a step on the residuals r: v_j . Cov(z, y) + sum_i r_ij y_i / sum_i h_ij."""
        judged, favored = self.judged, self.favored
        tastes, loadings = self.tastes[:, 1:], self.loadings[:, 1:]
        information = self._picture_information()
        through_taste = loadings @ ((tastes.T * favored.counts) @ traits)
        through_taste -= favored.shares @ through_taste
        gradient = favored.gradient_for_pictures(traits) - favored.information[:, None] * through_taste
        residuals, overstated = judged.residuals(self.tastes, self.loadings)
        gradient[judged.pictures] += residuals.to_columns(traits)
        variances = information.copy()
        variances[judged.pictures] -= overstated.column_sums()
        values = gradient / information[:, None] + loadings @ (tastes.T @ traits) / len(traits)
        return TraitSlopes(values, information**2 / np.maximum(variances, 0.1 * information), information, len(traits))

    def update_pictures(self) -> None:
        """Learn the prior (m, s), and then each picture's posterior:

            precision_j = diag(1 / s) + sum_i h_ij E[t_i t_i']
            w_j = precision_j^-1 (m_j / s + sum_i g_ij t_i)

        Tastes are standardized, so the first sum is near (sum_i h_ij) I. That stands in for it in the variances, and
        for pictures that are known only from favorites, of which there may be too many for a matrix each.
        """
        judged = self.judged.pictures
        information = self._picture_information()
        gradient, curvature = self._likelihood_of_loadings()

        # A Newton step without the prior gives each w_j an estimate whose noise has the variance 1 / information.
        # Arrays are reused from here on, since a pool may have a picture for every favorite.
        estimates = np.divide(gradient, information[:, None], out=self.loading_variances)
        present_gradient = gradient[judged] - _times(curvature, self.loadings[judged])
        estimates[judged] = self.loadings[judged] + present_gradient / information[judged, None]
        prior_means, ridge_freedom = self._ridge.fit(estimates)

        residuals = np.subtract(estimates, prior_means, out=estimates)
        residual_variances = _residual_variances(residuals, information, ridge_freedom)
        gradient += np.divide(prior_means, residual_variances, out=prior_means)
        np.add(information[:, None], 1 / residual_variances, out=self.loading_variances)
        np.reciprocal(self.loading_variances, out=self.loading_variances)
        np.multiply(self.loading_variances, gradient, out=self.loadings)
        precision = curvature + np.diag(1 / residual_variances)
        self.loadings[judged] = np.linalg.solve(precision, gradient[judged, :, None])[:, :, 0]

        # A loading is a free parameter as far as it is not shrunk. The shrunk part shares the ridge's parameters.
        shrunk = self.loading_variances.sum(axis=0) / residual_variances
        free = self.loadings.size - shrunk.sum()
        self._loading_degrees_of_freedom = float(free + ridge_freedom @ shrunk / len(self.loadings))

    def update_people(self) -> None:
        """Each person's posterior, where w_j = (b_j, v_j):

            precision_i = I + sum_j h_ij E[v_j v_j']
            z_i = precision_i^-1 sum_j (g_ij - h_ij b_j) v_j

        Then g and h are worked out again at the new appeals.
        """
        judged, favored = self.judged, self.favored
        cohorts = self.cohorts
        k = self.covariances.shape[1]
        loadings = self.loadings[judged.pictures]
        moments = outer_triangles(loadings)
        rows, columns = triangle(1 + k)
        moments[:, rows == columns] += self.loading_variances[judged.pictures]
        # The first row of E[w w'] holds b v, and the other rows hold v v'.
        sums = judged.information.of(cohorts.leaders).to_people(moments)
        gradient = judged.gradient.to_people(loadings[:, 1:]) - sums[cohorts.of_person, 1 : 1 + k]
        precision = symmetric(sums[:, 1 + k :], k)
        precision += np.eye(k)
        if favored.marks.nnz:
            # A favorite is chosen among all pictures, so only a picture's difference from the average counts.
            weighted = self.loadings - favored.shares @ self.loadings
            weighted *= np.sqrt(favored.information)[:, None]
            per_favorite = weighted.T @ weighted + np.diag(favored.information @ self.loading_variances)
            precision += favored.counts[cohorts.leaders, None, None] * per_favorite[1:, 1:]
            gradient += favored.gradient_for_people(self.loadings)[:, 1:]
        invert_each(precision)
        self.covariances = precision
        self.tastes[:, 1:] = cohorts.times(self.covariances, gradient)

        taste_degrees_of_freedom = len(self.tastes) * (k - float(np.trace(cohorts.mean(self.covariances))))
        judged.update(self.tastes, self.loadings, self._loading_degrees_of_freedom + taste_degrees_of_freedom)

    def standardize(self) -> None:
        """Change the coordinates so that E[z] = 0, E[z z'] = I and the loadings are orthogonal. No appeal changes.

        With z = mean + R z_new, the loadings become R' v and the offsets b + mean . v.
        """
        mean = self.tastes[:, 1:].mean(axis=0)
        centered = self.tastes[:, 1:] - mean
        root = np.linalg.cholesky(centered.T @ centered / len(centered) + self.cohorts.mean(self.covariances))
        gram = (self.loadings.T @ self.loadings)[1:, 1:]
        axes = np.linalg.eigh(root.T @ gram @ root).eigenvectors[:, ::-1]
        # The signs are arbitrary, and rounding must not choose them: seeded draws of tastes follow them.
        axes = axes * np.copysign(1, axes[np.abs(axes).argmax(axis=0), np.arange(len(axes))])
        transform = np.eye(1 + len(mean))
        transform[1:, 0] = mean
        transform[1:, 1:] = root @ axes
        inverse = np.linalg.inv(transform[1:, 1:])
        self.loadings = self.loadings @ transform
        self.tastes[:, 1:] = centered @ inverse.T
        self.covariances = inverse @ self.covariances @ inverse.T

    def sample_appeals(self) -> Floats:
        """The appeals of evenly spaced people and pictures. Unlike loadings, they do not depend on the rotation."""
        tastes = self.tastes[:: 1 + len(self.tastes) // _MONITORED]
        loadings = self.loadings[:: 1 + len(self.loadings) // _MONITORED]
        return np.asarray(tastes @ loadings.T)

    def _picture_information(self) -> Floats:
        """sum_i h_ij, (n_pictures,)."""
        information: Floats = self.favored.information * self.favored.counts.sum() + 1e-9
        information[self.judged.pictures] += self.judged.information.column_sums()
        return information

    def _likelihood_of_loadings(self) -> tuple[Floats, Floats]:
        """sum_i g_ij t_i, (n_pictures, 1 + k), and for the judged pictures sum_i h_ij E[t_i t_i']."""
        judged, favored, tastes = self.judged, self.favored, self.tastes
        cohorts = self.cohorts
        size = tastes.shape[1]

        # sum_i counts_i E[t_i t_i'], which all pictures share.
        favorite_moments = (tastes.T * favored.counts) @ tastes
        favorite_moments[1:, 1:] += np.tensordot(favored.counts[cohorts.leaders], self.covariances, 1)
        # The favorites' likelihood is expanded at each picture's popularity and the average loadings. They say nothing
        # of that average, so they leave it where it is.
        at_popularity = favorite_moments[0]
        at_average = favorite_moments @ (favored.shares @ self.loadings)
        at_average[0] = 0
        weights = np.column_stack([favored.information * favored.offsets, favored.information, -favored.shares])
        gradient = weights @ np.stack([at_popularity, at_average, favored.counts @ tastes])
        gradient += favored.marks.T @ tastes
        gradient[judged.pictures] += judged.gradient.to_columns(tastes)

        moments = cohorts.outer_sums(tastes)
        rows, columns = triangle(size - 1)
        moments[:, size:] += cohorts.sizes[:, None] * self.covariances[:, rows, columns]
        curvature = symmetric(judged.information.of(cohorts.leaders).to_columns(moments), size)
        curvature += favored.information[judged.pictures, None, None] * favorite_moments
        return gradient, curvature

    def _initial_tastes(self, basis: NDArray[np.float32], n_people: int, k: int) -> Floats:
        """The leading directions of people's preferences, less each picture's popularity, by power iteration."""
        judged, favored = self.judged, self.favored
        information = self._picture_information()
        popularity = (judged.gradient.column_sums() / information[judged.pictures])[:, None]
        own_weights = information / (information + 1 / _TYPICAL_RESIDUAL_VARIANCE) ** 2
        person_information = favored.counts[:, None] / 4 + judged.information.to_people(np.ones_like(popularity)) + 1
        tastes = np.random.default_rng(0).standard_normal((n_people, k))
        for _ in range(_POWER_ITERATIONS):
            gradient = favored.gradient_for_pictures(tastes)
            gradient[judged.pictures] += judged.gradient.to_columns(tastes)
            gradient[judged.pictures] -= popularity * judged.information.to_columns(tastes)
            from_basis = basis @ ((gradient.astype(np.float32).T @ basis).T / np.float32(information.sum()))
            loadings = np.multiply(gradient, own_weights[:, None], out=gradient)
            loadings += from_basis

            tastes = favored.gradient_for_people(loadings) + judged.gradient.to_people(loadings[judged.pictures])
            tastes -= judged.information.to_people(popularity * loadings[judged.pictures])
            tastes /= person_information
            tastes = _whitened(tastes)
        return tastes


def _whitened(tastes: Floats) -> Floats:
    """Their principal components, the strongest first, each with a variance of 1."""
    centered = tastes - tastes.mean(axis=0)
    variances, axes = np.linalg.eigh(centered.T @ centered / len(centered))
    # A direction in which nobody differs holds only rounding, which must stay small.
    sds = np.sqrt(np.maximum(variances, 1e-12 * variances[-1] + 1e-300))
    return np.asarray(centered @ (axes / sds)[:, ::-1].copy())


def _estimate_precisions(information: Floats) -> Floats:
    """1 / (s + 1 / information): how closely each picture's estimate should follow the regression."""
    return information / (1 + information * _TYPICAL_RESIDUAL_VARIANCE)


def _residual_variances(residuals: Floats, information: Floats, ridge_freedom: Floats) -> Floats:
    """s for each dimension, by the method of moments: E[residual^2] = s + 1 / information.

    residuals: (n_pictures, 1 + k). ridge_freedom: (1 + k,), the degrees of freedom that the regression took from them.
    """
    weights = _estimate_precisions(information) ** 2
    unfitted_share = np.maximum(1 - ridge_freedom / len(residuals), 0.1)
    squares = np.einsum("n,nk,nk->k", weights, residuals, residuals) / unfitted_share
    noise = weights @ (1 / information)
    return np.asarray(np.maximum((squares - noise) / weights.sum(), _LEAST_RESIDUAL_VARIANCE))


def _times(matrices: Floats, vectors: Floats) -> Floats:
    """Each matrix times its vector."""
    return (matrices @ vectors[:, :, None])[:, :, 0]
