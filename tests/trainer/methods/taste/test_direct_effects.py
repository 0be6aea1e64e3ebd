"""Pictures that depict traits, beside counting by the key, which is near the best that any score can do."""

from dataclasses import replace

import numpy as np
import pytest

from pictrait.runtime.progress import no_progress
from pictrait.scoring.formats import LIKE_ANY
from pictrait.scoring.taste import MAX_TASTE_DIMENSIONS
from pictrait.trainer.building import BuildSettings, build_quiz
from pictrait.trainer.methods.drafting import draft_quiz
from pictrait.trainer.methods.preparation.catalog import Catalog
from pictrait.trainer.methods.preparation.imported_answers import favorites_as_picks
from pictrait.trainer.methods.taste.trait_model import fit_trait_model
from pictrait.trainer.simulation import simulate
from tests.trainer.depicting import depicting
from tests.trainer.pools import made_up_pool, with_ratings

PAIRS = BuildSettings(20, 2)
PEOPLE, FRESH = depicting(), depicting(2000, seed=99)
KEYED_SUM = FRESH.keyed_sum().mean()


def form_of(study, settings=PAIRS):
    return draft_quiz(study, settings, no_progress).forms[0]


def test_pairs_that_depict_traits_are_scored_as_well_as_by_their_key_and_reported_honestly():
    form = build_quiz(PEOPLE.study, PAIRS).forms[0]
    assert FRESH.r(form).mean() > KEYED_SUM - 0.02
    assert np.mean([trait.r for trait in form.validity]) == pytest.approx(KEYED_SUM, abs=0.06)


@pytest.mark.parametrize("wrong", [3, 10, 20])
def test_answers_overrule_a_wrong_key(wrong):
    assert FRESH.r(form_of(replace(PEOPLE.study, key=depicting(wrong=wrong).key))).mean() > KEYED_SUM - 0.02


def test_answers_that_were_imported_as_favorites_are_read_as_picks():
    study = PEOPLE.as_favorites()
    assert FRESH.r(form_of(study)) == pytest.approx(FRESH.r(form_of(PEOPLE.study)))
    rival = study.image[0] ^ 1
    two_in_a_group = replace(study, person=np.append(study.person, 0), image=np.append(study.image, rival))
    assert favorites_as_picks(two_in_a_group) is two_in_a_group


def test_of_more_composed_questions_than_there_is_room_for_the_telling_ones_are_asked():
    # The questions of the last trait are the only ones that tell of it, and come last in each turn.
    study = replace(PEOPLE.study, traits=PEOPLE.study.traits[:, 4:], trait_names=("last",))
    asked = [question.pictures for question in form_of(study, BuildSettings(4, 2)).questions]
    assert sorted(asked) == PEOPLE.questions[4::5]


@pytest.mark.parametrize("signal", [0, 0.7])
def test_pictures_that_tell_only_through_taste_get_no_effects_of_their_own(signal):
    study = with_ratings(simulate(made_up_pool(4), 200, signal))
    assert not fit_trait_model(Catalog(study, 3, 5), study.with_preferences(), LIKE_ANY).has_direct_effects


@pytest.mark.filterwarnings("error")
def test_missing_repeated_and_very_many_traits_still_give_a_scorer_that_can_be_stored():
    rng, traits = np.random.default_rng(0), PEOPLE.study.traits
    many = np.column_stack([np.where(rng.random(traits.shape) < 0.2, np.nan, traits), traits[:, [0, 0]]])
    many = np.column_stack([many, rng.normal(size=(200, 70))])
    form = form_of(replace(PEOPLE.study, traits=many, trait_names=tuple(map(str, range(77)))))
    assert len(form.scorer.weights) <= MAX_TASTE_DIMENSIONS
    scores = form.scorer.measure(FRESH.answers([question.pictures for question in form.questions]))[0]
    assert np.corrcoef(scores.T[:5], FRESH.study.traits.T).diagonal(5).mean() > KEYED_SUM - 0.06
