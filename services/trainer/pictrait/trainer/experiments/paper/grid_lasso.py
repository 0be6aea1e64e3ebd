"""The baseline of Cristani et al. (2013): LASSO on the map of where a person's favorites lie on a counting grid."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import expit

from pictrait.scoring.items import Floats
from pictrait.trainer.experiments.paper.counting_grid import CountingGrid
from pictrait.trainer.experiments.paper.regressions import lasso_scores
from pictrait.trainer.experiments.paper.scaling import moments, standardized, trait_groups

SIDE, WINDOW, STEPS = 20, 5, 30
MAX_TRAINING_PICTURES = 1000
# What a feature counts at most. More makes each picture's place on the grid sharper.
MAX_COUNT = 5
_PICTURES_AT_ONCE = 10_000


def grid_lasso(
    features: NDArray[np.float32], favorites: csr_array, traits: Floats, training: NDArray[np.bool_], seed: int
) -> Floats:
    """Everyone's predicted distance from the training people's mean: (n_traits, n_people).

    favorites: (n_pictures, n_people), each person's shares, which add up to 1.
    """
    maps = _maps(features, favorites, training, np.random.default_rng(seed))
    predicted = np.zeros(traits.T.shape)
    for columns, who, targets, sds in trait_groups(traits, training):
        predicted[columns] = sds * lasso_scores(standardized(maps, maps[who]), np.flatnonzero(who), targets)[0]
    return predicted


def _maps(
    features: NDArray[np.float32], favorites: csr_array, training: NDArray[np.bool_], rng: np.random.Generator
) -> NDArray[np.float32]:
    """(n_people, n_cells), on a grid learned from the training people's favorites."""
    weights = favorites @ training.astype(np.float32)
    sample = rng.permutation(np.flatnonzero(weights))[:MAX_TRAINING_PICTURES]
    mean, sd = (moment.astype(np.float32) for moment in moments(features[sample]))

    def counts(pictures: NDArray[np.intp]) -> NDArray[np.float32]:
        # The features have all sorts of units and outliers, and a count can only be positive.
        return np.asarray(MAX_COUNT * expit(2 * (features[pictures] - mean) / sd))

    grid, bags = CountingGrid.random(SIDE, WINDOW, features.shape[1], rng), counts(sample)
    for _ in range(STEPS):
        grid = grid.improved(bags, weights[sample] / weights[sample].mean())
    places = np.zeros((favorites.shape[1], SIDE * SIDE), np.float32)
    favored = np.flatnonzero(np.diff(favorites.indptr))
    for some in np.array_split(favored, 1 + len(favored) // _PICTURES_AT_ONCE):
        places += favorites[some].T @ grid.posteriors(counts(some))
    return grid.spread(places.T.reshape(SIDE, SIDE, -1)).reshape(SIDE * SIDE, -1).T
