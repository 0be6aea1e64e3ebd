from dataclasses import astuple, replace

import numpy as np
import pytest

from pictrait.runtime.errors import InvalidInputError
from pictrait.scoring.forms import Responses
from pictrait.trainer import parallel
from pictrait.trainer.building import BuildSettings, build_quiz
from pictrait.trainer.simulation import simulate
from pictrait.trainer.validation.algorithms import crossvalidation
from tests.trainer.pools import block_sparse, keeping, made_up_pool, with_choices, with_ratings
from tests.trainer.respondents import slopes, take_quiz

POOL = made_up_pool(8)
PEOPLE, FRESH = simulate(POOL, 300, 0.7), simulate(POOL, 2000, 0.7, seed=1)
SMALL = simulate(made_up_pool(4), 60, 0.7)
TEN, THREE = BuildSettings(10), BuildSettings(3)


def pictures_of(quiz):
    return [picture for form in quiz.forms for question in form.questions for picture in question.pictures]


@pytest.mark.parametrize("curved", [False, True])
def test_ten_taste_questions_beat_the_papers_25_when_few_pictures_are_shared(curved):
    pool = made_up_pool(20, 200)
    study, fresh = simulate(pool, 200, 0.7, 0, curved).study, simulate(pool, 2000, 0.7, 1, curved)
    taste, papers = (build_quiz(study, settings) for settings in (TEN, BuildSettings(method="vgbdt")))
    r, covered, _ = take_quiz(taste.forms[0], fresh)
    assert r.mean() > take_quiz(papers.forms[0], fresh)[0].mean() + 0.05
    assert np.mean([trait.r for trait in taste.forms[0].validity]) < r.mean() + 0.05
    # Intervals are learned from 200 people, so their coverage varies by about 0.01 from study to study.
    assert 0.87 < covered.mean() < 0.94
    assert len(set(pictures_of(taste))) == len(pictures_of(taste))


@pytest.mark.parametrize(
    ("study", "answer_format", "evidence"),
    [
        (lambda: with_ratings(PEOPLE), "like-any", "replayed"),
        (lambda: with_choices(PEOPLE, "like-any", 12), "like-any", "replayed"),
        (lambda: with_choices(PEOPLE, "pick-one", 40), "pick-one", "replayed"),
        (
            lambda: replace(
                PEOPLE.study, choices=with_choices(PEOPLE, "like-any", 12, people=100).choices, simulated=False
            ),
            "like-any",
            "inferred",
        ),
    ],
)
def test_every_kind_of_preference_teaches_a_quiz_that_works_on_fresh_people(study, answer_format, evidence):
    quiz = build_quiz(study(), TEN)
    assert (quiz.format, quiz.evidence) == (answer_format, evidence)
    r = take_quiz(quiz.forms[0], FRESH)[0].mean()
    assert r > 0.45
    assert np.mean([trait.r for trait in quiz.forms[0].validity]) < r + 0.06


@pytest.mark.parametrize("method", ["taste", "vgbdt"])
def test_scores_are_calibrated_for_complete_answers_when_each_person_rated_a_quarter_of_the_subjects(method):
    pool = made_up_pool(12, 15)
    quiz = build_quiz(block_sparse(simulate(pool, 1000, 0.7), 15), BuildSettings(method=method))
    fresh = simulate(pool, 3000, 0.7, seed=1)
    assert quiz.answered_share == pytest.approx(0.25, abs=0.03)
    assert slopes(quiz.forms[0], fresh).mean() == pytest.approx(1, abs=0.15)
    assert 0.87 < take_quiz(quiz.forms[0], fresh)[1].mean() < 0.93


def test_parallel_forms_are_equally_precise_and_agree():
    pool = made_up_pool(10, 100)
    quiz = build_quiz(simulate(pool, 300, 0.7).study, TEN)
    first, second = (take_quiz(form, simulate(pool, 2000, 0.7, seed=1))[0].mean() for form in quiz.forms)
    assert first == pytest.approx(second, abs=0.03)
    assert min(detail.forms_agreement.r for detail in quiz.details) > 0.5


def test_an_adaptive_quiz_asks_from_a_larger_bank_and_works():
    form = build_quiz(with_ratings(PEOPLE), BuildSettings(5, adaptive=True, precision=0.9)).forms[0]
    assert (form.length, len(form.questions), form.scorer.order.precision) == (5, 10, 0.9)
    assert take_quiz(form, FRESH)[0].mean() > 0.45


def test_without_a_link_nothing_is_validated_and_nothing_is_lost():
    studies = [with_ratings(simulate(SMALL.study.pool, 100, 0, seed)) for seed in range(4)]
    validity = [trait for study in studies for trait in build_quiz(study, THREE).forms[0].validity]
    assert not any(trait.validated for trait in validity)
    assert np.mean([trait.rmse / trait.baseline_rmse for trait in validity]) == pytest.approx(1, abs=0.015)


def test_exclusions_pins_and_groups_shape_the_quiz():
    study = replace(SMALL.study, picture_groups={"mixed": range(61, 120, 2), "unwanted": range(60, 120, 2)})
    settings = BuildSettings(
        4, excluded_pictures=range(30, 60), excluded_concepts=["kind-0", "unwanted"], pinned=[[119, 61]]
    )
    quiz = build_quiz(study, settings)
    pinned, *others = quiz.forms[0].questions
    assert (pinned.pictures, pinned.concept, len(others)) == ([119, 61], "", 3)
    assert set(pictures_of(quiz)) <= set(range(61, 120, 2))
    assert len(set(pictures_of(quiz))) == len(pictures_of(quiz))
    assert "group:mixed" in {question.concept for question in others}


@pytest.mark.parametrize("settings", [{"excluded_concepts": ["unicorn"]}, {"norms_by": "age"}, {"pinned": [[1, 999]]}])
def test_settings_that_name_what_the_study_lacks_are_refused(settings):
    with pytest.raises(InvalidInputError, match="The study has no"):
        build_quiz(SMALL.study, BuildSettings(**settings))


def test_the_quiz_does_not_depend_on_threads_or_on_the_rating_scale(monkeypatch):
    study = with_ratings(SMALL)
    expected = build_quiz(study, THREE).forms[0]
    monkeypatch.setattr(parallel, "usable_cores", lambda: 1)
    rescaled = build_quiz(replace(study, rating=study.rating * 16 - 64), THREE).forms[0]
    assert rescaled.questions == expected.questions
    assert [trait.r for trait in rescaled.validity] == pytest.approx([trait.r for trait in expected.validity])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda study: replace(study, rating=study.rating * 0 + 3),
        lambda study: replace(study, traits=np.where(np.arange(60)[:, None] % 2, np.nan, study.traits)),
        lambda study: replace(study, traits=(np.arange(60)[:, None] == 0) * np.ones(5)),
        lambda study: keeping(study, (study.image < 6) & (study.person >= 25)),
    ],
)
@pytest.mark.filterwarnings("error")
def test_awkward_studies_give_finite_figures(spoil):
    form = build_quiz(spoil(with_ratings(SMALL)), THREE).forms[0]
    assert np.isfinite([astuple(trait)[1:] for trait in form.validity]).all()
    assert np.isfinite(astuple(form.scorer.score([[(0, (1,))]]))).all()


def test_a_groups_typical_respondent_is_at_its_median_though_the_quiz_cannot_see_the_group():
    study, second = with_ratings(PEOPLE), np.arange(300) % 2
    sex = {"sex": ["mf"[one] for one in second]}
    study = replace(study, traits=study.traits + second[:, None], covariates=sex)
    form = build_quiz(study, BuildSettings(3, norms_by="sex")).forms[0]
    liked = FRESH.ratings()[:, np.concatenate([one.pictures for one in form.questions])] >= form.scorer.like_from
    for group in "mf":
        percentiles = form.scorer.score_responses(Responses(np.ones_like(liked), liked), group).percentile
        assert np.median(percentiles) == pytest.approx(50, abs=5)


def test_pinning_what_a_build_chose_does_not_flatter_the_next_build():
    study = with_ratings(simulate(SMALL.study.pool, 80, 0))
    first = build_quiz(study, THREE)
    pins = [question.pictures for question in first.forms[0].questions]
    again = build_quiz(study, BuildSettings(3, pinned=pins, learned_pins=range(3)))
    assert [question.pictures for question in again.forms[0].questions] == pins
    assert again.forms[0].validity == first.forms[0].validity
    assert "an earlier build chose" in str(again.notes)


def test_a_composed_question_of_two_pictures_is_asked_whole_unless_one_is_excluded():
    study = replace(SMALL.study, picture_groups={"composed-1": (0, 40), "composed-2": (1, 41)})
    questions = build_quiz(study, BuildSettings(3, excluded_pictures=[41])).forms[0].questions
    assert questions[0].pictures == [0, 40]
    assert [len(question.pictures) for question in questions] == [2, 5, 5]


def test_the_usual_taps_of_a_sparse_study_are_those_of_a_whole_quiz():
    quiz = build_quiz(with_choices(PEOPLE, "like-any", 12), TEN)
    rates = (FRESH.ratings()[:, np.concatenate([one.pictures for one in quiz.forms[0].questions])] >= 5).mean(axis=1)
    assert quiz.tap_rates == pytest.approx(np.quantile(rates, [0.025, 0.975]), abs=0.07)


def test_favorites_alone_give_no_figures_on_taps():
    quiz = build_quiz(SMALL.study, BuildSettings(3, format="like-any"))
    assert {quiz.tap_rates, *(one.taps for one in quiz.details), *(one.beyond_taps for one in quiz.details)} == {None}


def test_form_b_validates_no_trait_that_form_a_fails(monkeypatch):
    def failing_first(*arguments):
        results = crossvalidation.validate_form(*arguments)
        failed = next(failing)
        return [replace(one, validity=replace(one.validity, validated=at != failed)) for at, one in enumerate(results)]

    failing = iter([0, 1])
    monkeypatch.setattr("pictrait.trainer.validation.algorithms.examination.validate_form", failing_first)
    second = build_quiz(SMALL.study, BuildSettings(2, method="vgbdt")).forms[1]
    assert second.scorer.validated == [one.validated for one in second.validity] == [False, False, True, True, True]
