from dataclasses import replace

import numpy as np

from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.forms import Question
from pictrait.trainer.study import Study
from pictrait.trainer.validation.algorithms.stand_ins import StandIns
from tests.trainer.pools import made_up_pool


def test_an_inferred_answer_is_a_shown_favorite_or_else_the_option_nearest_to_one_in_the_concept():
    pool = replace(made_up_pool(2, 10), features=np.tile(np.arange(20, dtype=np.float32)[:, None], 82))
    person, image = np.array([(0, 8), (0, 7), (0, 1), (1, 7), (2, 3), (3, 15)], np.int32).T
    study = Study(pool, ("t",), np.zeros((4, 1)), person, image, None, simulated=False)
    chosen = StandIns(Catalog(study, 1, 3), seed=0).answer([Question(0, 0, [9, 1, 4])]).chosen
    assert chosen.astype(int).tolist() == [[0, 1, 0], [1, 0, 0], [0, 0, 1], [0, 0, 0]]
