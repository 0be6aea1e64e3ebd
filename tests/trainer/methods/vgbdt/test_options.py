from dataclasses import replace
from functools import partial

import numpy as np

from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.shown_pictures import ShownPictures
from pictrait.trainer.methods.vgbdt.options import LeafOptions
from pictrait.trainer.simulation import simulate
from tests.trainer.pools import made_up_pool


def picker_for(pool, n_forms=1):
    catalog = Catalog(simulate(pool, 30, 0).study, questions=3, options=5)
    options = LeafOptions(catalog)
    return partial(options.pick, shown=ShownPictures(catalog, n_forms, catalog.questions)), options


def test_each_leaf_gives_its_picture_that_ranks_best_for_the_form():
    pick, options = picker_for(made_up_pool(1, 40), n_forms=2)
    leaves = np.arange(40) % 5
    first, second = pick(0, leaves)
    assert first == [next(at for at in options.ranking(0, 0) if leaves[at] == leaf) for leaf in range(5)]
    left = [at for at in options.ranking(0, 1) if at not in first]
    assert second == [next(at for at in left if leaves[at] == leaf) for leaf in range(5)]


def test_a_question_whose_leaves_ran_out_is_refilled_from_the_others():
    pick, _ = picker_for(made_up_pool(1, 12))
    leaves = np.array([0, 1, 2] + [3] * 4 + [4] * 5)
    (first,), (second,) = pick(0, leaves), pick(0, leaves)
    assert sorted(leaves[second]) == [3, 3, 3, 4, 4]
    assert len({*first, *second}) == 10


def test_a_question_that_cannot_be_filled_takes_no_pictures():
    pick, _ = picker_for(made_up_pool(1, 5))
    assert pick(0, np.zeros(5, int)) is None
    assert sorted(pick(0, np.arange(5))[0]) == [0, 1, 2, 3, 4]


def test_restyles_are_distinct_although_the_same_pictures_as_strangers_are_not():
    pool = made_up_pool(1, 10, restyles=True)
    assert picker_for(pool)[0](0, np.arange(10) % 5)
    assert picker_for(replace(pool, families=[""] * 10))[0](0, np.arange(10) % 5) is None
