"""The paper's baseline: a linear support vector machine on the pixels."""

import numpy as np
from numpy.typing import NDArray
from sklearn.svm import SVC

from pictrait.faces.metrics import Floats
from pictrait.runtime.progress import Progress, no_progress

COSTS = (0.1, 1.0, 10.0)


def svm_decisions(
    pixels: NDArray[np.uint8],
    classes: Floats,
    folds: NDArray[np.int64],
    progress: Progress = no_progress,
) -> Floats:
    """(n_faces, n_attributes) held-out decision values. The cost is chosen on a third of the training folds."""
    flat = pixels.reshape(len(pixels), -1).astype(np.float32)
    flat -= flat.mean(axis=0)  # The machine has an intercept, so this shift changes no decision.
    gram = (flat @ flat.T).astype(np.float64)
    gram /= max(gram.diagonal().mean(), 1.0)

    def decide(labels: Floats, train: NDArray[np.bool_], test: NDArray[np.bool_], cost: float) -> Floats:
        if len(np.unique(labels[train])) < 2 or not test.any():
            return np.zeros(test.sum())
        machine = SVC(C=cost, kernel="precomputed").fit(gram[np.ix_(train, train)], labels[train])
        return np.asarray(machine.decision_function(gram[np.ix_(test, train)]))

    decisions = np.empty(classes.shape)
    for index, labels in enumerate(classes.T):
        progress(index / classes.shape[1], "Training the support vector machines")
        for fold in np.unique(folds):
            train = (folds != fold) & np.isfinite(labels)
            inner = train & np.isin(folds, np.unique(folds[train])[::3])
            right = [((decide(labels, train & ~inner, inner, cost) > 0) == labels[inner]).sum() for cost in COSTS]
            decisions[folds == fold, index] = decide(labels, train, folds == fold, COSTS[np.argmax(right)])
    return decisions
