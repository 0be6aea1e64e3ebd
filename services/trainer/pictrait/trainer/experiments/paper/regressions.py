"""Table 1's SVR and LASSO, by scikit-learn. Traits that have the same people share a kernel and a Gram matrix.

In both, features is (n_pictures, n_features) and targets is (n_targets, n_people), each in standard scores. rows is
(n_people,), each training person's picture. Predictions are for every picture: (n_targets, n_pictures).
"""

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import lasso_path
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVR

from pictrait.scoring.items import Floats

# In units of 1 / sqrt(people), which is the size of a chance correlation.
LASSO_PENALTIES = np.array([4.0, 3.0, 2.5, 2.0, 1.5, 1.0])
_LASSO_ITERATIONS = 10_000


def svr_scores(features: Floats, rows: NDArray[np.intp], targets: Floats) -> Floats:
    """The predictions of an SVR with scikit-learn's defaults, and an RBF kernel with gamma = 1 / n_features.

    It aims at the median, so its RMSE on a binary trait is poor.
    """
    kernel = rbf_kernel(features, features[rows])
    return np.stack([SVR(kernel="precomputed").fit(kernel[rows], target).predict(kernel) for target in targets])


def lasso_scores(features: Floats, rows: NDArray[np.intp], targets: Floats) -> tuple[Floats, Floats]:
    """The predictions of the LASSO with the least Mallows' Cp, and by how much each beats the mean in Cp.

    Cp = squared errors + 2 * nonzero weights. It takes the noise to have the whole variance, as it nearly has.
    """
    inputs = np.asfortranarray(features[rows])
    gram = inputs.T @ inputs
    penalties = LASSO_PENALTIES / np.sqrt(len(rows))
    weights = np.zeros((len(targets), features.shape[1]))
    gains = np.zeros(len(targets))
    for number, target in enumerate(targets):
        _, path, _ = lasso_path(inputs, target, alphas=penalties, precompute=gram, max_iter=_LASSO_ITERATIONS)
        mallows = ((target[:, None] - inputs @ path) ** 2).sum(axis=0) + 2 * np.count_nonzero(path, axis=0)
        best = mallows.argmin()
        if path[:, best].any() and mallows[best] < target @ target:
            weights[number] = path[:, best]
            gains[number] = target @ target - mallows[best]
    return weights @ features.T, gains
