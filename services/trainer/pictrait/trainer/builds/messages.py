"""A built quiz as the quiz service takes it: forms with their scorers, and a report."""

from collections.abc import Mapping
from dataclasses import asdict

from pictrait.api.quiz.v1 import content_pb2 as pb
from pictrait.api.quiz.v1 import report_pb2
from pictrait.scoring.formats import RATE
from pictrait.scoring.stored import scorer_message
from pictrait.trainer.builds.algorithms.built_quiz import BuiltForm, BuiltQuiz
from pictrait.trainer.studies.pictures.concept_labels import concept_label
from pictrait.trainer.studies.pictures.options import Sizes, options_of
from pictrait.trainer.studies.pictures.rate_questions import RateWords
from pictrait.trainer.studies.storage.analyses import AnalyzedPool
from pictrait.trainer.studies.storage.studies import StoredStudy
from pictrait.trainer.validation.report.verdict import verdict


def form_message(
    form: BuiltForm,
    study: StoredStudy,
    analyzed: AnalyzedPool,
    sizes: Sizes,
    prompts: Mapping[tuple[int, ...], str],
    rate_words: RateWords | None = None,
) -> pb.Form:
    message = pb.Form(id=form.id, scorer=scorer_message(form.scorer))
    for number, built in enumerate(form.questions, 1):
        question = message.questions.add(
            id=question_id(form, number),
            format=form.format,
            concept_id=built.concept,
            concept=concept_label(analyzed, built.concept, built.pictures),
            trait=built.trait,
            prompt=prompts.get(tuple(sorted(built.pictures)), ""),
            options=options_of(question_id(form, number), built.pictures, study, analyzed, sizes),
        )
        if form.format == RATE.name:
            (rate_words or RateWords()).apply(question, len(form.scorer.rating_cuts) + 1)
    return message


def report_message(quiz: BuiltQuiz, study: StoredStudy, build_count: int) -> report_pb2.Report:
    report = findings(quiz)
    report.build_count, report.model_version = build_count, study.model.version
    summary = study.summary
    report.study, report.people = summary.name, summary.people
    report.images, report.preferences = summary.images, summary.preferences
    return report


def findings(quiz: BuiltQuiz) -> report_pb2.Report:
    """All but the facts about the stored study."""
    report = report_pb2.Report(
        evidence=quiz.evidence,
        method=quiz.method,
        format=quiz.format,
        length=quiz.forms[0].length,
        adaptive=quiz.forms[0].scorer.order is not None,
        candidate_concepts=quiz.candidate_concepts,
        folds=quiz.folds,
        forms=[
            report_pb2.FormReport(
                form=form.id, traits=[report_pb2.TraitValidity(**vars(trait)) for trait in form.validity]
            )
            for form in quiz.forms
        ],
        notes=quiz.notes,
        answered_share=quiz.answered_share,
        answered_as_asked=quiz.answered_as_asked,
        details=[report_pb2.TraitReport(**asdict(detail)) for detail in quiz.details],
        covariates=quiz.covariates,
        tap_rates=report_pb2.Range(low=quiz.tap_rates[0], high=quiz.tap_rates[1]) if quiz.tap_rates else None,
        vgbdt_length=quiz.vgbdt_length,
        questions=_questions(quiz),
        discriminant=report_pb2.Discriminant(**asdict(quiz.discriminant)),
    )
    report.verdict.extend(verdict(report))
    return report


def question_id(form: BuiltForm, number: int) -> str:
    return f"{form.id.lower()}{number}"


def _questions(quiz: BuiltQuiz) -> report_pb2.QuestionDetails:
    details = report_pb2.QuestionDetails()
    for form in quiz.forms:
        for number, one in enumerate(form.explanations, 1):
            item = details.items.add(form=form.id, id=question_id(form, number), trait=one.trait, words=one.words)
            item.options.extend(report_pb2.OptionReport(weights=weights) for weights in one.weights)
    return details
