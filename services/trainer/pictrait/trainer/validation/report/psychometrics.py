"""Adds to a new version's report what a reviewer asks for: reliability, validity and each question's statistics."""

from dataclasses import asdict

import numpy as np
from threadpoolctl import threadpool_limits

from pictrait.api.quiz.v1 import report_pb2 as pb
from pictrait.api.quiz.v1.content_pb2 import Form, QuizContent
from pictrait.scoring.formats import RATE
from pictrait.scoring.forms import Responses
from pictrait.scoring.scorer import Scorer
from pictrait.scoring.stored import scorer_of
from pictrait.trainer.validation.algorithms.convergence import p_of_no_lead
from pictrait.trainer.validation.algorithms.item_statistics import AnsweredForm
from pictrait.trainer.validation.algorithms.reliability import marginal_reliability
from pictrait.trainer.validation.algorithms.statistics import Correlation, correlation
from pictrait.trainer.validation.algorithms.tested_people import TestedPeople


def add_psychometrics(content: QuizContent, people: TestedPeople, seed: int) -> None:
    """Replaces any figures that the report has from other people. `people` has each of the content's forms."""
    report, names = content.report, [trait.name for trait in content.traits]
    with threadpool_limits(1):
        forms = [_answered(content, *pair) for pair in zip(content.forms, people.answers, strict=True)]
        for form, answered in zip(content.forms, forms, strict=True):
            found = answered.statistics(people.truth, people.covariates, names) if answered else []
            for question, statistics in zip(_questions_of(report, form), found, strict=False):
                question.ClearField("statistics")
                if statistics:
                    question.statistics.CopyFrom(pb.ItemStatistics(**asdict(statistics)))
        _add_reliability(content, people, forms[0], seed)
    _add_convergence(report, names, people)


def _scorer(form: Form) -> Scorer:
    scorer = scorer_of(form)
    assert scorer
    return scorer


def _questions_of(report: pb.Report, form: Form) -> list[pb.QuestionReport]:
    return [question for question in report.questions.items if question.form == form.id]


def _answered(content: QuizContent, form: Form, responses: Responses) -> AnsweredForm | None:
    """None if the report does not give every question's weights, as that of a version made by hand need not."""
    questions, names = _questions_of(content.report, form), [trait.name for trait in content.traits]
    weights = [np.array([option.weights for option in question.options]) for question in questions]
    shapes = [(options, len(names)) for options in np.diff(_scorer(form).model.option_starts)]
    if [one.shape for one in weights] != shapes or any(question.trait not in names for question in questions):
        return None
    main_traits = [names.index(question.trait) for question in questions]
    return AnsweredForm(responses, weights, main_traits, is_rated=form.questions[0].format == RATE.name)


def _add_reliability(content: QuizContent, people: TestedPeople, answered: AnsweredForm | None, seed: int) -> None:
    report, names, scorer = content.report, [trait.name for trait in content.traits], _scorer(content.forms[0])
    marginal = marginal_reliability(scorer, seed)
    # Answers that were guessed from the same favorites would agree for that reason alone.
    has_two_forms = len(people.raw) > 1 and report.evidence != "inferred" and people.answers[0].seen.any()
    report.ClearField("reliability")
    for validity in report.forms[0].traits:
        trait = names.index(validity.trait)
        tested = (people.folds >= 0) & np.isfinite(people.truth[:, trait])
        of_forms = [raw[tested, trait] for raw in people.raw]
        report.reliability.add(
            trait=validity.trait,
            marginal=None if marginal is None else marginal[trait],
            # An adaptive form asks nobody all of its questions.
            alpha=_message(answered.alpha(trait) if answered and not scorer.order else None),
            parallel_forms=_message(correlation(of_forms[0], of_forms[1]) if has_two_forms else None),
        )


def _add_convergence(report: pb.Report, names: list[str], people: TestedPeople) -> None:
    raw, truth = people.raw[0][people.folds >= 0], people.truth[people.folds >= 0]
    for row in report.discriminant.rows:
        trait = names.index(row.trait)
        p_value = p_of_no_lead(raw[:, trait], truth[:, trait], np.delete(truth, trait, axis=1))
        if p_value is not None:
            row.own_trait_p_value = p_value


def _message(found: Correlation | None) -> pb.Correlation | None:
    return pb.Correlation(**asdict(found)) if found else None
