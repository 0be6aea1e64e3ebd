import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from pictrait.api.quiz.v1.content_pb2 import QuizContent, Rendition, Trait
from pictrait.runtime.errors import PreconditionError
from pictrait.scoring.stored import scorer_of
from pictrait.trainer.building import BuildSettings, build_quiz
from pictrait.trainer.builds.messages import form_message, report_message
from pictrait.trainer.simulation import simulate
from pictrait.trainer.validation.evaluations.refitted_scorer import recalibrate
from pictrait.trainer.validation.replay import replay_form
from pictrait.trainer.validation.report.page import render_report
from tests.trainer.pools import made_up_pool, with_ratings

POOL, MARKUP = made_up_pool(4), '"><script>alert(1)</script>'
NAMES = ("taste", "habit", "proxy", MARKUP)


def people(count, seed):
    """Traits: a taste; a habit of rating high; a covariate with noise; and noise. The covariate goes with a taste."""
    simulation, rng = simulate(POOL, count, 0.9, seed), np.random.default_rng(seed)
    study, (habit, *noise) = with_ratings(simulation), rng.normal(size=(4, count))
    age = simulation.tastes[:, 4]
    traits = np.column_stack([study.traits[:, 2], habit + noise[0], age + noise[1] / 2, noise[2]])
    covariates = {"age": age, "side": np.where(traits[:, 0] > 3, MARKUP, "low").tolist()}
    rating = study.rating + 2 * habit[study.person].astype(np.float32)
    return replace(study, trait_names=NAMES, traits=traits, rating=rating, covariates=covariates)


def packaged(quiz):
    summary = SimpleNamespace(name=MARKUP, people=300, images=len(POOL), preferences=1)
    images = [SimpleNamespace(name=MARKUP, alt=MARKUP, credit=MARKUP)] * len(POOL)
    stored = SimpleNamespace(images=images, summary=summary, model=SimpleNamespace(version="1"))
    analyzed = SimpleNamespace(pool=POOL, concept_names={"kind-0": MARKUP}, credits=[""] * len(POOL))
    sizes = dict.fromkeys(range(len(POOL)), (Rendition(sha256="0"),))
    forms = [form_message(form, stored, analyzed, sizes, {}) for form in quiz.forms]
    traits = [Trait(name=name) for name in NAMES]
    return QuizContent(title=MARKUP, traits=traits, forms=forms, report=report_message(quiz, stored, 2))


@pytest.fixture(scope="module")
def quiz():
    return build_quiz(people(300, 0), BuildSettings(10, norms_by="side"))


def replayed(quiz, study):
    form, pictures = packaged(quiz).forms[0], [question.pictures for question in quiz.forms[0].questions]
    return form, *replay_form(form, pictures, study.person, study.image, study.rating, len(study.traits))


def test_the_verdict_tells_a_taste_from_a_habit_a_proxy_and_noise(quiz):
    headline, *findings = packaged(quiz).report.verdict
    assert "3 of its 4 traits" in headline
    assert any(f"not been shown for {MARKUP}" in line for line in findings)
    assert any(line.startswith("For proxy, the quiz adds nothing detectable to the covariates") for line in findings)
    taps = " ".join(line for line in findings if "tap" in line)
    assert ("habit" in taps.replace("habit of answering", ""), "taste" in taps) == (True, False)


def test_groups_show_their_bias_and_get_norms_of_their_own(quiz):
    bias = {group.group: group for group in quiz.details[0].groups if group.covariate == "side"}
    assert bias["low"].bias_low > 0 > bias[MARKUP].bias_high
    scorer = scorer_of(packaged(quiz).forms[0])
    assert scorer.score([[]], "low").percentile[0, 0] > 55 > 45 > scorer.score([[]], MARKUP).percentile[0, 0]


def test_the_verdict_names_a_bias_that_the_tables_flag(quiz):
    (line,) = (line for line in packaged(quiz).report.verdict if "too high or too low" in line)
    assert re.search(r"taste \(by [^)]*side\)", line)


def test_an_adaptive_report_gives_its_stopping_rule_and_real_length():
    (note,) = build_quiz(people(100, 0), BuildSettings(8, adaptive=True, precision=0.3)).notes
    assert "once 30% of what taste can tell is known, or after 8 questions" in note
    median, least, most = map(float, re.search(r"median of (\S+), and from (\d+) to (\d+)", note).groups())
    assert 1 <= least <= median <= most <= 8
    assert median < 8


def test_a_weight_says_which_way_tapping_a_picture_moves_the_score(quiz):
    form = quiz.forms[0]
    rest = [(question, (0, 1)) for question in range(1, 10)]
    scores = form.scorer.score([[(0, ()), *rest], *([(0, (option,)), *rest] for option in range(5))]).score
    assert np.corrcoef((scores[1:] - scores[0]).ravel(), form.explanations[0].weights.ravel())[0, 1] > 0.9


def test_the_page_is_self_contained_and_keeps_text_as_text(quiz):
    content = packaged(quiz)
    page = render_report(content, lambda sha256: b"webp")
    assert "<script" not in page
    assert set(re.findall(r'(?:src|href)="([^"]*)"', page)) == {"data:image/webp;base64,d2VicA=="}
    assert page.count("<img") == sum(5 * len(form.questions) for form in quiz.forms)
    assert page.index(content.report.verdict[0]) < page.index(f'<td class="figure">{quiz.forms[0].validity[0].r:.2f}')


def test_a_report_without_details_or_questions_still_renders(quiz):
    content = packaged(quiz)
    for field in ("details", "questions", "verdict", "folds"):
        content.report.ClearField(field)
    page = render_report(content, lambda sha256: b"")
    assert ("3 of its 4 traits" in page, "<img" in page) == (True, False)
    with pytest.raises(PreconditionError):
        render_report(QuizContent(), lambda sha256: b"")


@pytest.mark.parametrize("field", ["id", "trait"])
def test_an_imported_report_that_does_not_fit_its_quiz_is_refused(quiz, field):
    content = packaged(quiz)
    content.report.questions.items[0].ClearField(field)
    with pytest.raises(PreconditionError, match="does not fit"):
        render_report(content, lambda sha256: b"")


def test_new_peoples_ratings_replay_through_the_stored_form(quiz):
    fresh = people(500, 1)
    _, scores, answered = replayed(quiz, fresh)
    assert set(answered) == {10}
    r = np.corrcoef(scores.score[:, 0], fresh.traits[:, 0])[0, 1]
    assert r == pytest.approx(quiz.forms[0].validity[0].r, abs=0.08)


def test_recalibrating_moves_scores_to_a_new_population(quiz):
    fresh = people(500, 1)
    form, scores, _ = replayed(quiz, fresh)
    truth = (100 + 10 * fresh.traits) * [1, np.nan, 1, 1]
    stored, report = recalibrate(form, NAMES, scores.raw, truth)
    form.scorer.CopyFrom(stored)
    assert scorer_of(form).validated == [True, False, True, False]
    assert [trait.trait for trait in report.traits] == ["taste", "proxy", MARKUP]
    line = scorer_of(form).lines[0]
    assert (line.slope, line.intercept) == pytest.approx(np.polyfit(scores.raw[:, 0], truth[:, 0], 1))
    with pytest.raises(PreconditionError, match="needs 30 people"):
        recalibrate(form, NAMES, scores.raw[:20], truth[:20])
