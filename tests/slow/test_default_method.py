"""Over ten seeds, the default method keeps up with its rivals, and a report from favorites does not flatter it."""

from dataclasses import replace
from functools import cache

import pytest

from benchmarks.default_method import DEFAULT, SEEDS, VGBDT, from_favorites, held_out_r, on_depicting_pairs
from benchmarks.validity import analyze, load_classifier, oasis_study, photos
from pictrait.trainer.building import BuildSettings, build_quiz
from pictrait.trainer.simulation import simulate
from tests.trainer.depicting import depicting
from tests.trainer.pools import made_up_pool

SETTINGS = {"pick-one": BuildSettings(10), "like-any": BuildSettings(10, format="like-any"), "vgbdt": VGBDT}


@cache
def fresh_and_reported(quiz, curved):
    return from_favorites(made_up_pool(20, 200), 200, curved, SETTINGS[quiz])


@pytest.mark.parametrize("curved", [False, True])
@pytest.mark.parametrize("quiz", SETTINGS)
def test_no_traits_r_from_favorites_is_far_above_that_of_fresh_people(quiz, curved):
    fresh, reported = fresh_and_reported(quiz, curved)
    assert (reported - fresh).max() <= 0.05


@pytest.mark.parametrize("curved", [False, True])
def test_from_favorites_the_default_keeps_up_with_vgbdt_and_is_not_reported_much_too_low(curved):
    fresh, reported = fresh_and_reported("pick-one", curved)
    assert fresh.mean() >= fresh_and_reported("vgbdt", curved)[0].mean() - 0.02
    assert reported.mean() >= fresh.mean() - 0.1


@pytest.mark.parametrize("design", [{}, {"correlation": 0.3}, {"strength": 0.3}, {"wrong": 3}], ids=str)
def test_on_depicting_pairs_the_default_keeps_up_with_all_that_know_as_much(design):
    r = {name: by_trait.mean() for name, by_trait in on_depicting_pairs(**design).items()}
    assert r["taste, with the key"] >= max(r.values()) - 0.02
    assert r["taste, without it"] >= r["vGBDT"] - 0.02


def test_on_real_ratings_the_default_keeps_up_with_vgbdt_in_either_format(test_data):
    study = oasis_study(analyze((path.read_bytes() for path in photos("oasis")), load_classifier()))
    rival = held_out_r(study, VGBDT).mean()
    for settings in (DEFAULT, BuildSettings(format="pick-one")):
        assert held_out_r(study, settings).mean() >= rival - 0.02


def unlinked_favorites(seed):
    return build_quiz(simulate(made_up_pool(8), 200, 0, seed).study, BuildSettings(10))


def pairs_with_an_empty_key(seed):
    people = depicting(seed=seed, strength=0)
    return build_quiz(replace(people.study, key=people.key), BuildSettings(20, 2))


@pytest.mark.parametrize("build", [unlinked_favorites, pairs_with_an_empty_key])
def test_without_a_link_builds_validate_no_more_often_than_chance_allows(build):
    passed = sum(any(trait.validated for trait in build(seed).forms[0].validity) for seed in SEEDS)
    print(f"{passed} of {len(SEEDS)} builds validate a trait")
    assert passed <= 1
