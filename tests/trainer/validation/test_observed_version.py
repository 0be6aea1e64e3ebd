import numpy as np
import pytest

from pictrait.api.quiz.v1.content_pb2 import Form, QuizContent
from pictrait.api.quiz.v1.scorer_pb2 import Scorer, TraitScorer
from pictrait.api.trainer.v1.evaluation_pb2 import Evaluation
from pictrait.trainer.validation.evaluations.observed_version import (
    observed_content,
    rescale_weights,
    validate_as_served,
)


def test_only_scores_that_beat_the_new_peoples_mean_stay_validated():
    truth = np.random.default_rng(0).normal(3, 1, (60, 4))
    scores = truth.copy()
    scores[:, 1] = truth[:, 1].mean() + 1e-3
    scores[:, 2] += 2
    truth[:, 3] = np.nan
    form = Form(id="A", scorer=Scorer(traits=[TraitScorer(validated=bool(trait)) for trait in range(4)]))
    report = validate_as_served(form, ("exact", "constant", "shifted", "unasked"), scores, truth)
    assert [trait.validated for trait in form.scorer.traits] == [True, False, False, False]
    assert [trait.trait for trait in report.traits] == ["exact", "constant", "shifted"]


def test_the_reports_weights_follow_a_new_slope_and_leave_with_their_form():
    def content(*slopes):
        forms = [{"id": "AB"[i], "scorer": {"traits": [{"calibration": {"slope": s}}]}} for i, s in enumerate(slopes)]
        questions = {"items": [{"form": form, "options": [{"weights": [0.4]}]} for form in "AB"]}
        return QuizContent(traits=[{"name": "grit"}], forms=forms, report={"questions": questions})

    recalibrated = content(1)
    rescale_weights(content(2, 2), recalibrated)
    assert [(one.form, one.options[0].weights) for one in recalibrated.report.questions.items] == [("A", [0.2])]


def test_live_answers_give_the_tap_range_and_verdict_and_form_b_passes_only_with_form_a():
    rng, taps = np.random.default_rng(0), np.linspace(0, 1, 201)
    truth = np.column_stack([taps + rng.normal(0, 0.1, 201), rng.normal(size=201)])
    scores = np.stack([np.column_stack([taps, rng.normal(size=201)]), truth], axis=1)
    forms = [{"id": form, "scorer": {"traits": [{}, {}]}} for form in "AB"]
    source = QuizContent(traits=[{"name": "zest"}, {"name": "grit"}], forms=forms, report={"tap_rates": {"high": 0.2}})
    evaluation = Evaluation(forms=["A", "B"], questionnaires=["own"], result={"evidence": "observed"})
    content = observed_content(source, evaluation, scores, scores, truth, taps)
    assert (content.report.tap_rates.low, content.report.tap_rates.high) == pytest.approx((0.025, 0.975))
    assert "For zest, which pictures people tap adds nothing" in str(content.report.verdict)
    for second in (content.forms[1].scorer, content.report.forms[1]):
        assert [trait.validated for trait in second.traits] == [True, False]
