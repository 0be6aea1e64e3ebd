"""The paper's order of a concept's pictures as options: by Affinity Propagation on their embeddings."""

import threading
import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import affinity_propagation

from pictrait.trainer.methods.preparation.clusters import at_most, directions, similarities

# It compares every pair, so it sees a sample of at most this size; the rest join the nearest cluster.
AFFINITY_SAMPLE = 300
AFFINITY_ROUNDS = 300

# The warning filters belong to the whole process.
_warning_filters = threading.Lock()


def cluster_rankings(embeddings: NDArray[np.float32], pictures: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    """For the two largest Affinity Propagation clusters, all positions in `pictures` from best option to worst.

    The cluster's members come first, nearest to its center first, and then the other pictures in the same way.
    """
    sample = directions(embeddings[at_most(pictures, AFFINITY_SAMPLE)])
    nearness = similarities(embeddings, pictures, sample[_exemplars(sample @ sample.T)])
    clusters = nearness.argmax(axis=1)
    by_size = np.argsort(-np.bincount(clusters), kind="stable")
    return [np.lexsort((-nearness[:, cluster], clusters != cluster)) for cluster in np.resize(by_size, 2)]


def _exemplars(cosines: NDArray[np.float32]) -> NDArray[np.intp]:
    with _warning_filters, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exemplars, _, rounds = affinity_propagation(
            cosines.astype(np.float64), damping=0.7, max_iter=AFFINITY_ROUNDS, random_state=0, return_n_iter=True
        )
    if rounds >= AFFINITY_ROUNDS or not len(exemplars):
        # Messages that never settle name arbitrary exemplars, so the concept stays whole, around its medoid.
        return np.array([cosines.sum(axis=1).argmax()])
    return np.asarray(exemplars)
