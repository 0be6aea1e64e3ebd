"""How a person's preferences within a concept divide among its pictures."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array

from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.vgbdt.views import Picks, Views


def concept_views(catalog: Catalog) -> Views:
    """A view for each of the catalog's concepts."""
    counts, people, shares = [], [], []
    for concept in catalog.concepts:
        preferences = catalog.preferences[concept.pictures]
        counts.append(np.diff(preferences.indptr))
        people.append(preferences.indices.astype(np.int32))
        shares.append(choice_shares(people[-1], preferences.data, catalog.options))
    picks = Picks(np.cumsum(np.concatenate([[0], *counts])), np.concatenate(people), np.concatenate(shares))
    pictures = np.concatenate([concept.pictures for concept in catalog.concepts])
    starts = np.cumsum([0, *(len(concept.pictures) for concept in catalog.concepts)])
    return Views.binned(catalog.study.pool.visible_features(), pictures, starts, picks)


def choice_shares(people: NDArray[np.int32], levels: NDArray[np.int32], options: int) -> NDArray[np.float64]:
    """For each preference, the chance that it is the best of `options` drawn from that person's, ties at random.

    levels: positive, higher is better. Favorites are all on one level, so they share equally.
    """
    totals = np.bincount(people)
    n_levels = int(levels.max(initial=0)) + 1
    groups, group_of, tied = np.unique(people * np.int64(n_levels) + levels, return_inverse=True, return_counts=True)
    owner = groups // n_levels
    no_better = np.cumsum(tied) - (np.cumsum(totals) - totals)[owner]
    chance = (no_better / totals[owner]) ** options - ((no_better - tied) / totals[owner]) ** options
    return np.asarray((chance / tied)[group_of], np.float64)


def best_of_each(preferences: coo_array, priority: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The people who have any of these preferences, (n_pictures, n_people), and each one's picture of top priority."""
    highest = np.zeros(preferences.shape[1])
    np.maximum.at(highest, preferences.col, priority)
    best = priority == highest[preferences.col]
    return preferences.col[best], preferences.row[best]
