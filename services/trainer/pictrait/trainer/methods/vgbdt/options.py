"""Figure 4: each leaf of a tree shows one picture, chosen by Affinity Propagation on the embeddings."""

import threading
import warnings

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import affinity_propagation

from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.clusters import at_most, directions, similarities
from pictrait.trainer.methods.preparation.shown_pictures import ShownPictures
from pictrait.trainer.study import Embeddings

# It compares every pair, so it sees a sample of at most this size; the rest join the nearest cluster.
AFFINITY_SAMPLE = 300
AFFINITY_ROUNDS = 300

# The warning filters belong to the whole process.
_warning_filters = threading.Lock()


class LeafOptions:
    """Chooses the pictures for a tree's leaves. Every design of a study shares it, so a concept is clustered once."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._rankings: dict[int, list[NDArray[np.intp]]] = {}

    def pick(self, concept: int, leaves: NDArray[np.intp], shown: ShownPictures) -> list[list[int]] | None:
        """For each form, positions among the concept's pictures; None, with nothing taken, if a form cannot be filled.

        leaves: (n_concept_pictures,). Each leaf gives its best picture; leaves that have none left are made up for.
        """
        forms = [self._pick_form(concept, form, leaves, shown) for form in range(shown.n_forms)]
        if any(len(form) < self._catalog.options or len(set(leaves[form])) < 2 for form in forms):
            shown.give_back(sum(map(len, forms)))
            return None
        shown.count_question(concept, self._catalog.concepts[concept].pictures[forms[0]])
        return forms

    def ranking(self, concept: int, form: int) -> NDArray[np.intp]:
        """Positions among the concept's pictures, from the form's best option to its worst."""
        if concept not in self._rankings:
            pictures = self._catalog.concepts[concept].pictures
            self._rankings[concept] = cluster_rankings(self._catalog.study.pool.embeddings, pictures)
        return self._rankings[concept][form]

    def _pick_form(self, concept: int, form: int, leaves: NDArray[np.intp], shown: ShownPictures) -> list[int]:
        """The leaves take turns until the question is full."""
        pictures = self._catalog.concepts[concept].pictures
        ranking = self.ranking(concept, form)
        ranking = ranking[shown.free[pictures[ranking]]]
        queues = [iter(ranking[leaves[ranking] == leaf]) for leaf in np.unique(leaves)]
        picked: list[int] = []
        while queues and len(picked) < self._catalog.options:
            queue = queues.pop(0)
            position = next((int(at) for at in queue if shown.take_if_distinct(int(pictures[at]))), None)
            if position is not None:
                picked.append(position)
                queues.append(queue)
        return picked


def cluster_rankings(embeddings: Embeddings, pictures: NDArray[np.intp]) -> list[NDArray[np.intp]]:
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
