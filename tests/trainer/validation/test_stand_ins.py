from dataclasses import replace

import numpy as np
import pytest

from pictrait.scoring.formats import LIKE_ANY
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.forms import Question
from pictrait.trainer.methods.preparation.preferences import PreferenceTables
from pictrait.trainer.simulation import simulate
from pictrait.trainer.study import Study
from pictrait.trainer.validation.algorithms.nearest_favorites import NearestFavorites
from pictrait.trainer.validation.algorithms.stand_ins import StandIns
from tests.trainer.pools import keeping, made_up_pool

STUDY = simulate(made_up_pool(6), 300, 0.7).study
QUESTIONS = [Question(0, 0, list(range(first, first + 5))) for first in range(0, 180, 10)]


def on_a_line(n_pictures, person, image):
    study = Study(made_up_pool(1, n_pictures), ("t",), np.zeros((person.max() + 1, 1)), person, image, None, False)
    line = np.arange(n_pictures, dtype=np.float32)[:, None] ** 1.01
    return NearestFavorites(PreferenceTables(study).favorites, line, len(study.traits))


def test_an_inferred_pick_is_a_shown_favorite_or_else_the_option_with_a_favorite_nearest_to_it():
    person, image = np.array([(0, 8), (0, 1), (1, 8), (1, 19), (2, 5), (2, 12), (3, 15)]).T
    assert on_a_line(20, person, image).ratings(np.array([9, 1, 4])).argmax(axis=1).tolist() == [1, 0, 2, 0]


def test_inferred_picks_follow_luces_rule():
    rates = np.where(np.arange(2000) < 1000, 0.03, 0.01)
    person, image = np.nonzero(np.random.default_rng(0).random((3000, 2000)) < rates)
    first, second = on_a_line(2000, person, image).ratings(np.array([500, 1500])).T
    assert np.mean(first > second) == pytest.approx(0.03 / (0.03 + 0.01), abs=0.025)


def test_an_inferred_answer_owes_nothing_to_traits_or_to_other_peoples_tastes():
    strangers = STUDY.person >= 100
    changed = replace(STUDY, traits=-STUDY.traits, image=np.where(strangers, 179 - STUDY.image, STUDY.image))
    before, after = (StandIns(Catalog(one, 18, 5), 0).answer(QUESTIONS).chosen for one in (STUDY, changed))
    assert np.array_equal(before[:100], after[:100])
    assert not np.array_equal(before[100:], after[100:])


def test_people_with_few_favorites_are_inferred_to_tap_as_often_as_those_with_many():
    study = keeping(STUDY, (STUDY.person < 150) | (np.random.default_rng(0).random(len(STUDY.person)) < 0.4))
    taps = StandIns(Catalog(study, 18, 5), 0, LIKE_ANY).answer(QUESTIONS).chosen
    assert taps[:150].mean() == pytest.approx(taps[150:].mean(), abs=0.05)
    assert 0.35 < taps.mean() < 0.6
