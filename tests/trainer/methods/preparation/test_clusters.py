import tracemalloc

import numpy as np
import pytest

from pictrait.trainer.methods.preparation.clusters import embedding_clusters
from pictrait.trainer.methods.vgbdt import options as rankings
from pictrait.trainer.methods.vgbdt.options import cluster_rankings


def blobs(*sizes):
    blob = np.repeat(np.arange(len(sizes)), sizes)
    noise = np.random.default_rng(0).normal(size=(len(blob), 200))
    return (np.eye(200)[blob] + 0.02 * noise).astype(np.float32), blob


def test_form_a_starts_from_the_largest_cluster_and_form_b_from_the_second():
    embeddings, blob = blobs(10, 25, 18, 12)
    first, second = cluster_rankings(embeddings, np.arange(len(blob)))
    assert set(blob[first[:25]]) == {1}
    assert set(blob[second[:18]]) == {2}
    assert sorted(first) == sorted(second) == list(range(len(blob)))


def test_a_huge_concept_is_clustered_without_comparing_every_pair():
    embeddings, blob = blobs(7000, 5000, 4000, 4000)
    tracemalloc.start()
    first, _ = cluster_rankings(embeddings, np.arange(len(blob)))
    labels = embedding_clusters(embeddings, np.arange(len(blob)), 4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6  # all pairs would take 1,600 MB
    assert set(blob[first[:7000]]) == {0}
    assert sorted(np.bincount(labels)) == [4000, 4000, 5000, 7000]


@pytest.mark.filterwarnings("error")
def test_without_convergence_options_gather_around_the_medoid(monkeypatch):
    monkeypatch.setattr(rankings, "AFFINITY_ROUNDS", 2)
    angles = np.array([0.0, 0.3, 0.4, 0.45, 0.9])
    embeddings = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    assert [ranking.tolist() for ranking in cluster_rankings(embeddings, np.arange(5))] == [[2, 3, 1, 0, 4]] * 2
