"""Every model of one fold: fitted to its training people, and tested on the others."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from pictrait.runtime.progress import Progress, no_progress
from pictrait.scoring.items import Floats
from pictrait.trainer.experiments.paper.accuracy import fold_sums, from_training_mean
from pictrait.trainer.experiments.paper.grid_lasso import grid_lasso
from pictrait.trainer.experiments.paper.regressions import lasso_scores, svr_scores
from pictrait.trainer.experiments.paper.sample import LEAVES, TREES, Sample, co_favored
from pictrait.trainer.experiments.paper.scaling import standardized, trait_groups
from pictrait.trainer.experiments.paper.trees import FoldTrees

SINGLE_METHODS = ("SVR", "LASSO", "CART")
METHODS = ("single concept", "CG+LASSO", "vGBDT")
TREE_SWEEP, LEAF_SWEEP = tuple(range(1, 11)), (2, 3, 4, 5, 6, 8)
# SVR's time grows with the square of its people.
MAX_SVR_PEOPLE = 500


@dataclass(frozen=True)
class Fold:
    """picks: (n_concepts, n_people). training: (n_people,)."""

    picks: NDArray[np.intp]
    training: NDArray[np.bool_]
    seed: int


@dataclass(frozen=True)
class FoldSums:
    """Sums as `fold_sums` gives them. Each ends in (n_traits, 6).

    single: by SINGLE_METHODS, then concept. methods: by METHODS. trees: by TREE_SWEEP. leaves: by LEAF_SWEEP.
    """

    single: Floats
    methods: Floats
    trees: Floats
    leaves: Floats


def run_fold(sample: Sample, favorites: csr_array, fold: Fold, progress: Progress) -> FoldSums:
    traits, training = sample.traits, fold.training
    trees, views = (
        FoldTrees(sample.features, fold.picks, training),
        co_favored(sample.concepts, sample.has[:, training]),
    )
    single, promise = single_concepts(sample.features, traits, fold, trees, progress)
    chosen = single[SINGLE_METHODS.index("LASSO"), promise.argmax(axis=0), np.arange(traits.shape[1])]

    def boosted(rounds: int, leaves: int) -> Floats:
        progress(1, "Boosting")
        return np.stack([trees.vgbdt(trait, views, rounds, leaves) for trait in traits.T], axis=1)

    by_trees = boosted(len(TREE_SWEEP), LEAVES)
    by_leaves = [by_trees[TREES - 1] if leaves == LEAVES else boosted(TREES, leaves)[-1] for leaves in LEAF_SWEEP]
    grid = grid_lasso(sample.features, favorites, traits, training, fold.seed)[:, ~training]
    actual = from_training_mean(traits, np.ones(len(traits), bool), training)
    return FoldSums(
        single=fold_sums(single, from_training_mean(traits, sample.has, training)),
        methods=fold_sums(np.stack([chosen, grid, by_trees[TREES - 1]]), actual),
        trees=fold_sums(by_trees, actual),
        leaves=fold_sums(np.stack(by_leaves), actual),
    )


def single_concepts(
    features: NDArray[np.float32], traits: Floats, fold: Fold, trees: FoldTrees, progress: Progress = no_progress
) -> tuple[Floats, Floats]:
    """Predicted distances from the training mean, (n_methods, n_concepts, n_traits, n_held_out), 0 for a person without
    the concept; and each concept's LASSO gain on the training people, (n_concepts, n_traits)."""
    held_out, rng = ~fold.training, np.random.default_rng(fold.seed)
    predicted = np.zeros((len(SINGLE_METHODS), len(fold.picks), traits.shape[1], np.count_nonzero(held_out)))
    svr, lasso, cart = predicted
    promise = np.zeros(predicted.shape[1:3])
    for concept, picks in enumerate(fold.picks):
        progress(concept / len(fold.picks), "Fitting single concepts")
        pictures, row_of = np.unique(picks, return_inverse=True)
        table, tested, has = features[pictures], row_of[held_out], picks[held_out] >= 0
        for columns, who, targets, sds in trait_groups(traits, fold.training & (picks >= 0)):
            rows = row_of[who]
            scaled = standardized(table, table[rows])
            scores, promise[concept, columns] = lasso_scores(scaled, rows, targets)
            lasso[concept, columns] = has * sds * scores[:, tested]
            some = rng.permutation(len(rows))[:MAX_SVR_PEOPLE]
            svr[concept, columns] = has * sds * svr_scores(scaled, rows[some], targets[:, some])[:, tested]
    for trait, values in enumerate(traits.T):
        cart[:, trait] = trees.cart(values, LEAVES)
    return predicted, promise
