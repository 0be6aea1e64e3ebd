"""What a trait adds to a picture's appeal directly, and not by way of a taste that many pictures share.

A picture that depicts a trait may have too little in common with the others for a factor model to find it. So, for the
standardized traits y with the correlations R:

    appeal_ij = offset_j + v_j . z_i + d_j . y_i
    d_jt = gamma key_jt + (0 with the chance 1 - pi, else N(0, s))      a spike and a slab around the author's key

The data are each picture's slopes on the traits, C = V A + D R + noise. A, the tastes' own slopes, is N(0, tau + 1/n)
and is integrated out. D is fitted by variational EM (Carbonetto and Stephens 2012), which also learns gamma, pi and
s. So a useless key gets gamma = 0, and a picture that runs against a good key overrules it.
"""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.special import logit, rel_entr

from pictrait.scoring.items import Floats
from pictrait.trainer.methods.taste.factors import TraitSlopes

# Pictures that few people judged cannot show an effect of their own.
_LEAST_PRECISION = 5.0
_MOST_PICTURES = 1000
# Without a key, effects must raise the log evidence by this much, and tell this share of a trait's variance.
_LEAST_EVIDENCE = 5.0
_LEAST_SHARE_TOLD = 0.01
_TAUS = np.concatenate([[0], np.geomspace(3e-4, 0.3, 10)])
_MAX_ROUNDS = 30
_TOLERANCE = 0.05


@dataclass(frozen=True)
class _Fit:
    """effects: (n_pictures, n_traits). evidence: the lower bound on its logarithm."""

    effects: Floats
    gamma: float
    evidence: float


def direct_effects(
    slopes: TraitSlopes, loadings: Floats, correlations: Floats, key: Floats, groups: NDArray[np.intp]
) -> Floats:
    """D, (n_pictures, n_traits). It is 0 for a trait of which taste tells all that the pictures do.

    groups: (n_pictures,), a number that the pictures of one question share, since they may depict the same traits.
    """
    effects = np.zeros(key.shape)
    is_keyed = key.any(axis=1)
    best_known = np.argsort(-slopes.precisions, kind="stable")[:_MOST_PICTURES]
    pictures = np.union1d(best_known[slopes.precisions[best_known] >= _LEAST_PRECISION], np.flatnonzero(is_keyed))
    if not len(pictures):
        return effects
    pictures = pictures[np.argsort(groups[pictures], kind="stable")]
    groupings = [np.arange(len(pictures))]
    if len(np.unique(groups[pictures])) < len(pictures):
        groupings.append(groups[pictures])
    regression = _SparseRegression(slopes.of(pictures), loadings[pictures], correlations, key[pictures])
    without = regression.log_likelihoods(effects[pictures])
    # Either the effects explain the slopes alone, or they add to all that taste can explain.
    fits = [regression.fit(tau, grouping) for tau in {0, int(without.argmax())} for grouping in groupings]
    fit = max(fits, key=lambda fit: fit.evidence)
    is_used = key.any(axis=0) & (fit.gamma > 0)
    if fit.evidence - without.max() > _LEAST_EVIDENCE:
        is_used |= regression.shares_told(fit.effects) > _LEAST_SHARE_TOLD
    effects[pictures] = fit.effects * is_used
    return effects


class _SparseRegression:
    """Slopes are in units of their noise. With V = Q diag(l) in those units, their precision given D is then

        P = I - Q diag(shrinkage) Q'      shrinkage = 1 - 1 / (1 + (tau + 1/n) l^2)

    `tau` in the methods is a place in _TAUS.
    """

    def __init__(self, slopes: TraitSlopes, loadings: Floats, correlations: Floats, key: Floats) -> None:
        self._roots = np.sqrt(slopes.precisions)[:, None]
        self._slopes = slopes.values * self._roots
        self._key = key
        self._n_people = slopes.n_people
        self._correlations = correlations
        self._decorrelation = np.linalg.cholesky(np.linalg.inv(correlations))
        self._axes, sizes, _ = np.linalg.svd(loadings * self._roots, full_matrices=False)
        self._shrinkages = 1 - 1 / (1 + np.outer(_TAUS + 1 / slopes.n_people, sizes**2))

    def fit(self, tau: int, groups: NDArray[np.intp]) -> _Fit:
        """Coordinate ascent from no effects. groups: rising; pictures of one share a spike or a slab."""
        key, roots = self._key, self._roots[:, 0]
        starts = np.append(np.unique(groups, return_index=True)[1], len(groups))
        shared = self._axes * np.sqrt(self._shrinkages[tau])
        diagonal = (1 - (shared**2).sum(axis=1)) * roots**2
        deviations, chances, means = np.zeros((3, *key.shape))
        pi, s = 0.1, float(np.mean(4 / roots**2))
        evidence = -np.inf
        for _ in range(_MAX_ROUNDS):
            gamma = self._gamma(deviations, tau)
            for trait, correlations in enumerate(self._correlations):
                residuals = self._slopes[:, trait] - roots * ((gamma * key + deviations) @ correlations)
                present = deviations[:, trait].copy()
                updated = _sweep(residuals, present, roots, shared, diagonal, starts, s, float(logit(pi)))
                chances[:, trait], means[:, trait] = updated
                deviations[:, trait] = chances[:, trait] * means[:, trait]

            variances = 1 / (diagonal[:, None] + 1 / s)
            squares = means**2 + variances
            of_groups = chances[starts[:-1]]
            pi = float(np.clip(of_groups.mean(), 1e-4, 0.99))
            s = float((chances * squares).sum() / chances.sum())

            expected = self.log_likelihoods(gamma * key + deviations)[tau]
            expected -= diagonal @ (chances * squares - deviations**2).sum(axis=1) / 2
            divergence = (rel_entr(of_groups, pi) + rel_entr(1 - of_groups, 1 - pi)).sum()
            divergence += (chances * (squares / s - 1 - np.log(variances / s))).sum() / 2
            previous, evidence = evidence, float(expected - divergence)
            if evidence - previous < _TOLERANCE:
                break
        return _Fit(gamma * key + deviations, gamma, evidence)

    def log_likelihoods(self, effects: Floats) -> Floats:
        """For each tau, up to a constant."""
        residuals = self._residuals(effects) @ self._decorrelation
        squares = (residuals**2).sum() - self._shrinkages @ ((self._axes.T @ residuals) ** 2).sum(axis=1)
        return np.asarray((effects.shape[1] * np.log1p(-self._shrinkages).sum(axis=1) - squares) / 2)

    def shares_told(self, effects: Floats) -> Floats:
        """Roughly the share of each trait's variance that these effects tell, from all the pictures that one judged."""
        scaled = effects * self._roots
        return np.asarray((scaled * self._times_precision(scaled, 0)).sum(axis=0) / self._n_people)

    def _gamma(self, deviations: Floats, tau: int) -> float:
        """By generalized least squares. A key is never turned round as a whole."""
        key = self._key * self._roots
        weighted = self._times_precision(key, tau)
        size = (weighted * (key @ self._correlations)).sum()
        return max(float((weighted * self._residuals(deviations)).sum() / size), 0.0) if size > 0 else 0.0

    def _residuals(self, effects: Floats) -> Floats:
        return self._slopes - self._roots * effects @ self._correlations

    def _times_precision(self, values: Floats, tau: int) -> Floats:
        return np.asarray(values - (self._axes * self._shrinkages[tau]) @ (self._axes.T @ values))


@njit(cache=True, nogil=True, error_model="numpy")
def _sweep(
    residuals: Floats,
    effects: Floats,
    roots: Floats,
    shared: Floats,
    diagonal: Floats,
    starts: NDArray[np.intp],
    s: float,
    prior_log_odds: float,
) -> tuple[Floats, Floats]:
    """Update one trait's effects, a group at a time. Returns each one's chance of the slab, and its mean there.

    The residuals' precision is P = I - shared shared'. diagonal: roots^2 P_jj, each effect's own precision.
    """
    n_pictures, k = shared.shape
    chances, means, along = np.empty(n_pictures), np.empty(n_pictures), np.zeros(k)
    for j in range(n_pictures):
        for axis in range(k):
            along[axis] += shared[j, axis] * residuals[j]
    for group in range(len(starts) - 1):
        log_odds = prior_log_odds
        for j in range(starts[group], starts[group + 1]):
            unshared = residuals[j]
            for axis in range(k):
                unshared -= shared[j, axis] * along[axis]
            variance = 1 / (diagonal[j] + 1 / s)
            means[j] = variance * (roots[j] * unshared + diagonal[j] * effects[j])
            log_odds += (np.log(variance / s) + means[j] ** 2 / variance) / 2
        for j in range(starts[group], starts[group + 1]):
            chances[j] = 1 / (1 + np.exp(-log_odds))
            step = roots[j] * (chances[j] * means[j] - effects[j])
            for axis in range(k):
                along[axis] -= shared[j, axis] * step
    return chances, means
