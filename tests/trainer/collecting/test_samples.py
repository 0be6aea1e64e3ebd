from dataclasses import replace

import numpy as np
import pytest

from pictrait.api.quiz.v1.quizzes_pb2 import AttemptRecord
from pictrait.trainer.collecting.algorithms.pooling import Source, pool_traits
from pictrait.trainer.methods.preparation.preferences import PreferenceTables
from pictrait.trainer.simulation import simulate
from pictrait.trainer.studies.quiz_client import is_careless
from pictrait.trainer.study import Choices
from pictrait.trainer.validation.algorithms.agreement import PAPER_ENDS, agreement, consistent, rescaled
from tests.trainer.pools import choices_of, made_up_pool


def test_joined_choices_keep_each_persons_own_answers():
    first, second = choices_of("like-any", [(0, (4, 2, 7), (4, 7))]), choices_of("pick-one", [(0, (2, 3), (3,))])
    joined = Choices().followed_by(first, 3).followed_by(second, 4)
    tables = PreferenceTables(replace(simulate(made_up_pool(1, 8), 5, 0).study, choices=joined))
    rows = [np.column_stack([one.person, one.image, one.value]).tolist() for one in (tables.likes, tables.picks)]
    assert rows == [[[3, 4, 1], [3, 2, 0], [3, 7, 1]], [[4, 2, 0], [4, 3, 1]]]
    assert joined.views(8).tolist() == [0, 0, 2, 1, 1, 0, 0, 1]


def test_a_trait_from_two_instruments_ends_up_on_one_scale():
    rng = np.random.default_rng(0)
    five, seven = rng.uniform(1, 5, (40, 1)), rng.uniform(1, 7, (20, 2))
    pooled = pool_traits(
        [
            Source("a", "five", ["Openness"], five[:25]),
            Source("b", "seven", ["grit", "openness"], seven),
            Source("a", "five", ["openness"], five[25:]),
            Source("c", "few", ["openness"], seven[:3, :1]),
        ]
    )
    openness, grit = pooled.traits.T
    assert pooled.trait_names == ("Openness", "grit")
    np.testing.assert_array_equal(np.r_[openness[:25], openness[45:60]], five[:, 0])
    assert (openness[25:45].mean(), openness[25:45].std()) == pytest.approx((five.mean(), five.std()))
    assert np.corrcoef(openness[25:45], seven[:, 1])[0, 1] == pytest.approx(1)
    np.testing.assert_array_equal(grit[25:45], seven[:, 0])
    assert np.isnan([*openness[60:], *grit[:25]]).all()
    assert len(pooled.notes) == 2


def test_questionnaires_that_differ_by_exactly_the_papers_limit_disagree():
    first = rescaled(np.full((3, 5), 3.0), (1, 5), PAPER_ENDS)
    second = rescaled(np.repeat([[4.0], [4.85], [4.9]], 5, axis=1), (1, 7), PAPER_ENDS)
    assert consistent(first, second).tolist() == [True, True, False]


def test_agreement_is_worked_out_for_each_trait():
    found = agreement(np.array([[0.0, 1], [1, 1], [2, 1]]), np.array([[0.0, 0], [2, 0], [4, 3]]))
    np.testing.assert_allclose(found.rmse**2, [5 / 3, 2])
    np.testing.assert_allclose(found.r, [1, 0])
    np.testing.assert_allclose(found.baseline_rmse**2, [8 / 3, 2])


def test_a_failed_repeat_alone_excludes_nobody():
    flags = [[], ["failed-repeat"], ["too-fast"], ["failed-repeat", "same-position"]]
    assert [is_careless(AttemptRecord(flags=each)) for each in flags] == [False, False, True, True]


def test_a_traits_letter_and_its_name_are_one_trait_unless_one_table_has_both():
    scores = np.random.default_rng(0).normal(size=(20, 3))
    imported = Source("imported", None, ["O", "A", "agreeableness"], scores)
    pooled = pool_traits([imported, Source("mini", "mini", ["openness", "agreeableness"], scores[:12, :2])])
    assert pooled.trait_names == ("O", "A", "agreeableness")
    assert np.isfinite(pooled.traits).sum(axis=0).tolist() == [32, 20, 32]
