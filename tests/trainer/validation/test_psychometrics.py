"""What a build's report tells a reviewer, for simulated people with planted effects."""

from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest

from pictrait.api.quiz.v1.content_pb2 import Form, FormOption, QuizContent, Trait
from pictrait.api.quiz.v1.report_pb2 import Report
from pictrait.scoring.forms import Responses
from pictrait.scoring.stored import scorer_message
from pictrait.trainer.building import BuildSettings, build_quiz
from pictrait.trainer.builds.messages import findings
from pictrait.trainer.simulation import simulate
from pictrait.trainer.validation.algorithms.item_statistics import AnsweredForm
from pictrait.trainer.validation.report.methods_paragraph import methods_paragraph
from pictrait.trainer.validation.report.provenance import build_provenance
from pictrait.trainer.validation.report.psychometrics import add_psychometrics
from tests.trainer.pools import made_up_pool, with_ratings
from tests.trainer.respondents import scores_on

POOL = made_up_pool(4)
NAMES = list(map(str, range(len(POOL))))
PEOPLE = 400


def reported(study, settings):
    quiz = build_quiz(study, settings)
    forms = [Form(id=form.id, scorer=scorer_message(form.scorer)) for form in quiz.forms]
    for message, form in zip(forms, quiz.forms, strict=True):
        for options in np.diff(form.scorer.model.option_starts):
            message.questions.add(format=form.format, options=[FormOption()] * options)
    content = QuizContent(traits=[Trait(name=name) for name in study.trait_names], forms=forms, report=findings(quiz))
    add_psychometrics(content, quiz.tested, settings.seed)
    return quiz, content.report


def two_traits(study):
    return replace(study, trait_names=study.trait_names[:2], traits=study.traits[:, :2])


@pytest.fixture(scope="module")
def study():
    """Whatever their traits, those on the right rate the first picture two steps higher."""
    study = two_traits(with_ratings(simulate(POOL, PEOPLE, 0.9)))
    right = np.arange(PEOPLE) % 2 == 1
    rating = np.minimum(study.rating + 2 * (right[study.person] & (study.image == 0)), 7).astype(np.float32)
    return replace(study, rating=rating, covariates={"side": np.where(right, "right", "left").tolist()})


@pytest.fixture(scope="module")
def rated(study):
    return reported(study, BuildSettings(8, format="rate", pinned=[[0]]))


def test_only_the_question_with_a_planted_bias_is_flagged(rated):
    quiz, report = rated
    pictures = [question.pictures[0] for form in quiz.forms for question in form.questions]
    tests = [question.statistics.functioning[0] for question in report.questions.items]
    assert {picture for picture, test in zip(pictures, tests, strict=True) if test.flagged} == {0}
    assert f"{pictures.count(0)} of {len(tests)} questions in the two forms were flagged" in methods_paragraph(report)


def test_a_questions_statistics_are_those_of_its_ratings(study, rated):
    quiz, report = rated
    ratings = study.rating.reshape(PEOPLE, -1)
    for question, item in zip(quiz.forms[0].questions, report.questions.items, strict=False):
        given, truth = ratings[:, question.pictures[0]], study.traits[:, study.trait_names.index(item.trait)]
        assert item.statistics.shares == pytest.approx([np.mean(given == answer) for answer in range(1, 8)])
        assert abs(item.statistics.item_trait.r) == pytest.approx(abs(np.corrcoef(given, truth)[0, 1]))


@pytest.mark.parametrize("question_format", ["like-any", "pick-one"])
def test_parallel_forms_agree_among_new_people_as_the_report_says(question_format):
    # Two forms need pictures to spare.
    pool = made_up_pool(4, each=120)
    study = two_traits(with_ratings(simulate(pool, PEOPLE, 0.9)))
    quiz, report = reported(study, BuildSettings(8, format=question_format))
    fresh = simulate(pool, 3000, 0.9, seed=1)
    first, second = (scores_on(form, fresh).raw for form in quiz.forms)
    for trait, found in enumerate(report.reliability):
        agreement = np.corrcoef(first[:, trait], second[:, trait])[0, 1]
        assert found.parallel_forms.r == pytest.approx(agreement, abs=0.12)


def test_alpha_is_not_dragged_down_by_the_questions_of_other_traits():
    rng = np.random.default_rng(0)
    main_traits = np.arange(20) % 5
    first = rng.normal(size=(2000, 5))[:, main_traits] * 2 + rng.logistic(size=(2000, 20)) > 0
    chosen = np.stack([first, ~first], axis=2).reshape(2000, 40)
    weights = [np.outer([1, -1], np.eye(5)[trait] + rng.normal(0, 0.05, 5)) for trait in main_traits]
    form = AnsweredForm(Responses(np.ones_like(chosen), chosen), weights, main_traits, is_rated=False)
    # Spearman and Brown, for the trait's own four questions.
    mean_r = np.corrcoef(first[:, main_traits == 0].T)[np.triu_indices(4, 1)].mean()
    assert form.alpha(0).r == pytest.approx(4 * mean_r / (1 + 3 * mean_r), abs=0.01)


def test_answers_guessed_from_favorites_give_no_statistic_that_needs_real_ones():
    _, report = reported(two_traits(simulate(POOL, 100, 0.9).study), BuildSettings(4, method="vgbdt"))
    assert [[field.name for field, _ in row.ListFields()] for row in report.reliability] == [["trait"]] * 2
    assert not any(question.HasField("statistics") for question in report.questions.items)
    assert "people were simulated" in methods_paragraph(report)
    assert "reliability" not in methods_paragraph(report)


@pytest.mark.parametrize("key", [None, np.ones((len(POOL), 2))])
def test_the_paragraph_names_a_key_only_if_it_was_used(study, rated, key):
    report = deepcopy(rated[1])
    report.provenance.CopyFrom(build_provenance(replace(study, key=key), BuildSettings(), NAMES, NAMES))
    assert ("scoring key" in methods_paragraph(report)) == (key is not None)


@pytest.mark.parametrize(("marginal", "is_doubted"), [(0.6, True), (0.7, False)])
def test_the_paragraph_doubts_a_reliability_that_is_too_low_for_the_accuracy(marginal, is_doubted):
    report = Report(forms=[{"traits": [{"trait": "t", "r": 0.8}]}], reliability=[{"trait": "t", "marginal": marginal}])
    assert ("may understate it" in methods_paragraph(report)) == is_doubted


def test_the_digest_follows_the_data_and_not_the_settings(study):
    def digest(study, seed=0):
        return build_provenance(study, BuildSettings(seed=seed), NAMES, NAMES).data_digest

    rating = study.rating.copy()
    rating[-1] += 1
    changed = [
        replace(study, rating=rating),
        replace(study, traits=study.traits[::-1]),
        replace(study, covariates={"side": study.covariates["side"][::-1]}),
        replace(study, key=np.ones((len(POOL), 2))),
    ]
    assert digest(study) == digest(study, seed=1)
    assert len({digest(one) for one in (study, *changed)}) == 5
