import numpy as np

from pictrait.trainer.methods.preparation.concepts import Concept
from pictrait.trainer.methods.vgbdt.candidates import choose_candidates


def candidates(favored, questions, ids=None):
    ids = ids or ["concept"] * len(favored)
    concepts = [Concept(name, np.arange(50) + 50 * index) for index, name in enumerate(ids)]
    return choose_candidates(concepts, np.array(favored), questions, 5).tolist()


def test_the_support_needed_grows_with_the_study():
    assert candidates([np.arange(100) < 15, np.arange(100) < 9], 5) == [0]
    assert candidates([np.arange(1000) < 15, np.arange(1000) < 100], 5) == [1]


def test_concepts_that_the_same_people_favor_come_before_better_supported_ones():
    people = np.arange(100)
    assert candidates([people < 55, people >= 50, people < 45, people < 40], 1) == [0, 2, 3]


def test_clusters_join_only_when_concepts_run_short():
    everyone, ids = [np.ones(50, bool)] * 3, ["a", "b", "cluster-1"]
    assert candidates(everyone, 2, ids) == [0, 1]
    assert candidates(everyone, 3, ids) == [0, 1, 2]
