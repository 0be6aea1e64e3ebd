"""A built quiz's part of the Report message."""

from dataclasses import asdict

from pictrait.api.quiz.v1 import report_pb2 as pb
from pictrait.trainer.builds.algorithms.built_quiz import BuiltForm, BuiltQuiz
from pictrait.trainer.validation.report.verdict import verdict


def findings(quiz: BuiltQuiz) -> pb.Report:
    """All but the facts about the stored study."""
    report = pb.Report(
        evidence=quiz.evidence,
        method=quiz.method,
        format=quiz.format,
        length=quiz.forms[0].length,
        adaptive=quiz.forms[0].scorer.order is not None,
        candidate_concepts=quiz.candidate_concepts,
        folds=quiz.folds,
        forms=[
            pb.FormReport(form=form.id, traits=[pb.TraitValidity(**vars(trait)) for trait in form.validity])
            for form in quiz.forms
        ],
        notes=quiz.notes,
        answered_share=quiz.answered_share,
        details=[pb.TraitReport(**asdict(detail)) for detail in quiz.details],
        covariates=quiz.covariates,
        tap_rates=pb.Range(low=quiz.tap_rates[0], high=quiz.tap_rates[1]) if quiz.tap_rates else None,
        vgbdt_length=quiz.vgbdt_length,
        questions=_questions(quiz),
    )
    report.verdict.extend(verdict(report))
    return report


def question_id(form: BuiltForm, number: int) -> str:
    return f"{form.id.lower()}{number}"


def _questions(quiz: BuiltQuiz) -> pb.QuestionDetails:
    details = pb.QuestionDetails()
    for form in quiz.forms:
        for number, one in enumerate(form.explanations, 1):
            item = details.items.add(form=form.id, id=question_id(form, number), trait=one.trait, words=one.words)
            item.options.extend(pb.OptionReport(weights=weights) for weights in one.weights)
    return details
