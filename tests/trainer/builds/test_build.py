from collections import Counter
from dataclasses import astuple, replace
from itertools import pairwise

import numpy as np
import pytest

from pictrait.runtime.errors import InvalidInputError, PreconditionError
from pictrait.trainer import parallel
from pictrait.trainer.building import BuildSettings, build_quiz
from pictrait.trainer.methods.preparation.requirements import with_usable_traits
from pictrait.trainer.simulation import simulate
from tests.trainer.pools import keeping, made_up_pool, with_ratings
from tests.trainer.respondents import take_quiz

POOL = made_up_pool()
VGBDT = BuildSettings(method="vgbdt")
SHORT = replace(VGBDT, questions=5)


@pytest.fixture(scope="module")
def quiz():
    return build_quiz(simulate(POOL, 1000, 0.7).study, VGBDT)


@pytest.fixture(scope="module")
def study():
    return simulate(POOL, 200, 0.7).study


def pictures_of(quiz):
    return [picture for form in quiz.forms for question in form.questions for picture in question.pictures]


def fingerprint(quiz):
    return [(form.questions, form.scorer.model.weights.tolist(), form.validity) for form in quiz.forms]


def test_both_forms_ask_five_questions_a_trait_and_show_no_picture_twice(quiz):
    assert ([form.id for form in quiz.forms], quiz.notes) == (["A", "B"], [])
    assert len(set(pictures_of(quiz))) == len(pictures_of(quiz)) == 250
    for form in quiz.forms:
        assert list(Counter(question.trait for question in form.questions).values()) == [5] * 5
        named = [question for question in form.questions if not question.concept.startswith("cluster-")]
        assert {one.concept in POOL.concepts[picture] for one in named for picture in one.pictures} == {True}


def test_neighboring_questions_differ_in_trait_and_in_concept(quiz):
    for one, following in pairwise(quiz.forms[0].questions):
        assert one.trait != following.trait
        assert one.concept != following.concept


def test_a_pictures_position_says_nothing_of_its_weight(quiz):
    weights = np.concatenate([form.scorer.model.weights.sum(axis=1).reshape(-1, 5) for form in quiz.forms])
    # Unshuffled, the two halves of a tree's first split would come first and lie far apart.
    gaps = np.abs(weights[:, 0] - weights[:, 1]).mean() / np.abs(weights[:, 2:] - weights[:, [3, 4, 2]]).mean()
    assert 0.8 < gaps < 1.2
    assert np.bincount(weights.argmax(axis=1)).max() < 20


def test_fresh_respondents_get_what_validation_promised(quiz):
    fresh = simulate(POOL, 3000, 0.7, seed=1)
    for form in quiz.forms:
        r, covered, _ = take_quiz(form, fresh)
        assert all(trait.validated and trait.rmse < trait.baseline_rmse for trait in form.validity)
        assert r.min() > 0.3
        assert np.mean([trait.r for trait in form.validity]) < r.mean() + 0.03
        assert 0.88 < covered.mean() < 0.93


def test_without_a_link_builds_validate_no_more_than_chance_allows():
    studies = [simulate(POOL, 150, 0, seed).study for seed in range(10)]
    validity = [trait for study in studies for trait in build_quiz(study, SHORT).forms[0].validity]
    assert sum(trait.validated for trait in validity) <= 1
    assert np.mean([trait.rmse / trait.baseline_rmse for trait in validity]) == pytest.approx(1, abs=0.01)


def test_restyles_of_twelve_photos_give_two_full_forms_that_use_every_photo():
    pool = made_up_pool(12, 50, restyles=True)
    quiz = build_quiz(simulate(pool, 300, 0.7).study, VGBDT)
    assert [len(form.questions) for form in quiz.forms] == [25, 25]
    assert len({pool.families[question.pictures[0]] for question in quiz.forms[0].questions}) >= 10


def test_evidence_names_where_the_answers_came_from(study):
    rated = with_ratings(simulate(POOL, 60, 0.7))
    studies = [study, replace(study, simulated=False), rated, replace(rated, simulated=True)]
    assert [build_quiz(one, SHORT).evidence for one in studies] == ["simulated", "inferred", "replayed", "simulated"]


def test_ratings_teach_a_quiz_that_works_on_fresh_respondents():
    form = build_quiz(with_ratings(simulate(POOL, 300, 0.7)), VGBDT).forms[0]
    assert take_quiz(form, simulate(POOL, 1000, 0.7, seed=1))[0].mean() > 0.35


def test_any_number_of_questions_is_shared_out_among_the_traits(study):
    seven, two = (build_quiz(study, replace(VGBDT, questions=questions, options=3)) for questions in (7, 2))
    assert sorted(Counter(question.trait for question in seven.forms[0].questions).values()) == [1, 1, 1, 2, 2]
    assert seven.forms[0].scorer.model.weights.shape == (21, 5)
    assert two.notes == ["No question measures extraversion, agreeableness, neuroticism."]
    assert not any(trait.validated for trait in two.forms[0].validity[2:])


def test_a_small_pool_gives_a_shorter_quiz_and_says_so():
    quiz = build_quiz(simulate(made_up_pool(2, 11), 40, 0.7).study, VGBDT)
    assert [len(form.questions) for form in quiz.forms] == [4]
    assert "4 of the 25 questions" in quiz.notes[0]
    assert any("no form B" in note for note in quiz.notes)
    assert np.isfinite([astuple(trait)[1:] for trait in quiz.forms[0].validity]).all()


def test_a_missing_trait_value_costs_that_trait_only(study):
    traits = study.traits.copy()
    traits[:50, 1] = np.nan
    validity = build_quiz(replace(study, traits=traits), SHORT).forms[0].validity
    assert [trait.people for trait in validity] == [200, 150, 200, 200, 200]
    assert np.isfinite([astuple(trait)[1:] for trait in validity]).all()


def test_copies_of_one_photo_are_never_both_shown():
    half = made_up_pool(5, 12)
    noise = np.random.default_rng(0).normal(size=half.embeddings.shape).astype(np.float32)
    pool = replace(
        made_up_pool(10, 12),
        features=np.vstack([half.features, half.features + 0.05]),
        embeddings=np.vstack([half.embeddings, half.embeddings + 0.6 * noise]),
        concepts=half.concepts * 2,
    )
    shown = pictures_of(build_quiz(simulate(pool, 100, 0.7).study, VGBDT))
    assert len({picture % 60 for picture in shown}) == len(shown) >= 45


def test_the_quiz_depends_on_neither_image_size_nor_repeated_favorites_nor_threads(study, monkeypatch):
    expected = fingerprint(build_quiz(study, SHORT))
    features = POOL.features.copy()
    # A size that gives the first trait away.
    features[:, POOL.feature_names.index("image_size")] = np.bincount(
        study.image, study.traits[study.person, 0] - 3, len(POOL)
    )
    assert fingerprint(build_quiz(replace(study, pool=replace(POOL, features=features)), SHORT)) == expected
    repeated = replace(study, person=np.r_[study.person, study.person[::3]], image=np.r_[study.image, study.image[::3]])
    assert fingerprint(build_quiz(repeated, SHORT)) == expected
    for threads in (1, 4):
        monkeypatch.setattr(parallel, "usable_cores", lambda threads=threads: threads)
        assert fingerprint(build_quiz(study, SHORT)) == expected


def test_progress_rises_to_one_and_can_cancel(study):
    shares = []
    build_quiz(study, SHORT, lambda done, doing: shares.append(done))
    assert shares == sorted(shares)
    assert shares[-1] == 1

    def cancel(done, doing):
        if done > 0.3:
            raise TimeoutError

    with pytest.raises(TimeoutError):
        build_quiz(study, SHORT, cancel)


def test_people_without_preferences_are_left_out_with_a_note(study):
    quiz = build_quiz(keeping(study, study.person >= 20), SHORT)
    assert quiz.forms[0].validity[0].people == 180
    assert quiz.notes == ["20 of the 200 people have no preferences and were left out."]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda study: simulate(POOL, 12, 0.7).study, "has 12 people, and validation needs at least 30"),
        (lambda study: simulate(made_up_pool(1, 4), 50, 0.7).study, "has 4 pictures, and one question needs 5"),
        (lambda study: keeping(study, study.person < 0), "Only 0 of its 200 people have any preferences"),
        (lambda study: replace(study, traits=study.traits * [1, 1, 0, 1, 1]), '"extraversion" has no variance'),
        (lambda study: replace(study, traits=study.traits * [np.nan, 1, 1, 1, 1]), 'Only 0 .* for "openness"'),
        (
            lambda study: replace(
                study, pool=replace(POOL, features=POOL.features * 0, embeddings=POOL.embeddings * 0 + 1)
            ),
            "pictures that look different",
        ),
        (
            lambda study: replace(
                study,
                pool=replace(made_up_pool(25, 18), concepts=[()] * 450),
                person=np.arange(200),
                image=np.arange(200) * 9 // 4,
            ),
            "at least 20 people have preferences",
        ),
    ],
)
@pytest.mark.parametrize("method", ["taste", "vgbdt"])
def test_a_study_that_is_too_small_says_what_it_lacks(study, spoil, message, method):
    with pytest.raises(PreconditionError, match=message):
        build_quiz(spoil(study), BuildSettings(method=method))


@pytest.mark.parametrize(
    "settings",
    [
        {"questions": 0},
        {"options": 1},
        {"options": 500},
        {"seed": -1},
        {"method": "svm"},
        {"format": "text"},
        {"method": "vgbdt", "format": "like-any"},
        {"precision": 0.5},
        {"adaptive": True, "precision": 1},
        {"pinned": [[1]]},
        {"pinned": [[1, 2], [2, 3]]},
        {"pinned": [[1, 2]], "excluded_pictures": [2]},
        {"pinned": [[1, 2], [3, 4]], "questions": 1},
    ],
)
def test_impossible_settings_are_refused(settings):
    with pytest.raises(InvalidInputError):
        BuildSettings(**settings)


def test_traits_that_cannot_be_validated_are_left_out_while_another_can_be(study):
    usable, notes = with_usable_traits(replace(study, traits=study.traits * [np.nan, 1, 0, 1, 1]))
    assert usable.trait_names == ("conscientiousness", "agreeableness", "neuroticism")
    np.testing.assert_array_equal(usable.traits, study.traits[:, [1, 3, 4]])
    assert ['"openness"' in notes[0], '"extraversion"' in notes[1]] == [True, True]
    assert with_usable_traits(replace(study, traits=study.traits * 0))[0].trait_names == study.trait_names
