"""Algorithm 1 written plainly, as a loop of scikit-learn trees."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from sklearn.tree import DecisionTreeRegressor


def table_with_signal(n_people, n_views, n_features, seed=0):
    rng = np.random.default_rng(seed)
    table = rng.standard_normal((n_people, n_views * n_features), np.float32)
    return table, table[:, rng.choice(table.shape[1], 4)].sum(axis=1) + rng.normal(size=n_people)


def fit_tree_loop(table, target, n_views, threads=1, max_leaf_nodes=5, min_samples_leaf=1):
    """Returns the chosen views and a function that predicts."""
    views = np.split(table, n_views, axis=1)
    residuals, chosen = target - target.mean(), []

    def fit(residuals, view):
        tree = DecisionTreeRegressor(max_leaf_nodes=max_leaf_nodes, min_samples_leaf=min_samples_leaf, random_state=0)
        nodes = tree.fit(view, residuals, check_input=False).tree_
        return (nodes.impurity * nodes.n_node_samples)[nodes.children_left < 0].sum(), tree

    with ThreadPoolExecutor(threads) as pool:
        for _ in range(5):
            errors, trees = zip(*(pool.map if threads > 1 else map)(partial(fit, residuals), views), strict=True)
            best = int(np.argmin(errors))
            chosen.append((best, trees[best]))
            residuals = residuals - 0.5 * trees[best].predict(views[best])

    def predict(new_table):
        new_views = np.split(new_table, n_views, axis=1)
        return target.mean() + 0.5 * sum(tree.predict(new_views[view]) for view, tree in chosen)

    return [view for view, _ in chosen], predict
