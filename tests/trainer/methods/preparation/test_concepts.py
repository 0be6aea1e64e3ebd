from dataclasses import replace

import numpy as np

from pictrait.trainer.methods.preparation.concepts import find_concepts
from tests.trainer.pools import made_up_pool


def named(pool):
    return {concept.id: concept.pictures.tolist() for concept in find_concepts(pool, questions=25, options=5)}


def test_concepts_that_hold_the_same_pictures_count_once():
    assert set(named(made_up_pool(3, 15))) == {"kind-0", "kind-1", "kind-2", "group-0"}


def test_restyles_take_the_concepts_of_their_least_styled_picture():
    pool = made_up_pool(2, 6, restyles=True)
    pool = replace(pool, styles=pool.styles[::-1] + 1, concepts=[(f"seen-in-{picture}",) for picture in range(12)])
    concepts = named(pool)
    assert (concepts["seen-in-5"], concepts["seen-in-11"]) == (list(range(6)), list(range(6, 12)))


def test_pictures_without_concepts_are_clustered_by_subject():
    concepts = named(replace(made_up_pool(4, 15), concepts=[()] * 60))
    assert sorted(concepts) == ["cluster-1", "cluster-2", "cluster-3", "cluster-4"]
    assert sorted(concepts.values()) == np.arange(60).reshape(4, 15).tolist()


def test_no_cluster_mixes_folders():
    folders = {"even": range(0, 60, 2), "odd": range(1, 60, 2)}
    concepts = find_concepts(replace(made_up_pool(4, 15), concepts=[()] * 60), 25, 5, folders)
    assert [concept.id for concept in concepts] == ["group:even", "group:odd"]
