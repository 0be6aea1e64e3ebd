"""A built quiz as the quiz service takes it: forms with their scorers, and a report."""

from collections.abc import Mapping

from pictrait.api.quiz.v1 import content_pb2 as pb
from pictrait.api.quiz.v1 import report_pb2
from pictrait.scoring.stored import scorer_message
from pictrait.trainer.builds.algorithms.built_quiz import BuiltForm, BuiltQuiz
from pictrait.trainer.builds.report_message import findings, question_id
from pictrait.trainer.methods.preparation.concepts import GROUP_PREFIX
from pictrait.trainer.storage.analyses import AnalyzedPool
from pictrait.trainer.storage.studies import StoredStudy
from pictrait.trainer.tasks.showing import Sizes, options_of


def form_message(
    form: BuiltForm, study: StoredStudy, analyzed: AnalyzedPool, sizes: Sizes, prompts: Mapping[tuple[int, ...], str]
) -> pb.Form:
    message = pb.Form(id=form.id, scorer=scorer_message(form.scorer))
    for number, built in enumerate(form.questions, 1):
        message.questions.add(
            id=question_id(form, number),
            format=form.format,
            concept_id=built.concept,
            concept=analyzed.concept_names.get(built.concept, built.concept.removeprefix(GROUP_PREFIX)),
            trait=built.trait,
            prompt=prompts.get(tuple(sorted(built.pictures)), ""),
            options=options_of(question_id(form, number), built.pictures, study, analyzed, sizes),
        )
    return message


def report_message(quiz: BuiltQuiz, study: StoredStudy, build_count: int) -> report_pb2.Report:
    report = findings(quiz)
    report.build_count, report.model_version = build_count, study.model.version
    summary = study.summary
    report.study, report.people = summary.name, summary.people
    report.images, report.preferences = summary.images, summary.preferences
    return report
