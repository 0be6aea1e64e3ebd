"""vGBDT's fit against a loop of scikit-learn trees and LightGBM. Binning is timed, and all cores are used."""

import lightgbm
import numpy as np
from joblib import cpu_count

from benchmarks.measure import print_row, race
from pictrait.trainer.methods.vgbdt.estimator import ViewBoostingRegressor
from tests.trainer.methods.vgbdt.oracle import fit_tree_loop, table_with_signal

N_FEATURES = 82


def fit_lightgbm(table, target, n_views):
    """The same model: one view a tree, five leaves of any size, 255 bins, shrinkage 0.5."""
    settings = {
        "objective": "regression",
        "num_leaves": 5,
        "learning_rate": 0.5,
        "min_data_in_leaf": 1,
        "min_data_in_bin": 1,
        "interaction_constraints": np.arange(table.shape[1]).reshape(n_views, -1).tolist(),
        "num_threads": cpu_count(),
        # Left to itself it spends time on trying the other layout, and on bundling features that are all dense.
        "force_col_wise": True,
        "enable_bundle": False,
        "verbose": -1,
    }
    return lightgbm.train(settings, lightgbm.Dataset(table, target), num_boost_round=5)


def compare(n_people, n_views, rounds, with_loop):
    table, target = table_with_signal(n_people, n_views, N_FEATURES)
    contenders = {
        "ours": lambda: ViewBoostingRegressor(n_views).fit(table, target),
        "LightGBM with interaction constraints": lambda: fit_lightgbm(table, target, n_views),
    }
    if with_loop:
        loops = {f"a loop of scikit-learn trees, threads: {threads}": threads for threads in {1, cpu_count()}}
        contenders |= {
            name: lambda threads=threads: fit_tree_loop(table, target, n_views, threads=threads)
            for name, threads in loops.items()
        }
    seconds = race(contenders, rounds)
    ours = seconds.pop("ours")
    for peer, theirs in seconds.items():
        print_row(f"vGBDT, {n_people:,} people x {n_views} views", ours, peer, theirs)


def main():
    compare(104, 36, rounds=15, with_loop=True)
    compare(5000, 100, rounds=3, with_loop=False)


if __name__ == "__main__":
    main()
