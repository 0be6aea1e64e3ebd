"""An evaluation's people as the people behind its new version's report."""

import numpy as np
from numpy.typing import NDArray

from pictrait.api.quiz.v1.content_pb2 import QuizContent
from pictrait.api.quiz.v1.report_pb2 import Provenance
from pictrait.api.trainer.v1.evaluation_pb2 import AnalyzeEvaluationRequest, Evaluation
from pictrait.scoring.items import Floats
from pictrait.trainer.validation.algorithms.crossvalidation import assign_folds
from pictrait.trainer.validation.algorithms.score_lines import Measured, validate_line
from pictrait.trainer.validation.algorithms.tested_people import TestedPeople
from pictrait.trainer.validation.evaluations.answers import Answers
from pictrait.trainer.validation.evaluations.refitted_scorer import SEED
from pictrait.trainer.validation.report.provenance import provenance


def people_of_evaluation(
    content: QuizContent, answers: Answers, kept: NDArray[np.bool_], truth: Floats
) -> TestedPeople:
    """content: the new version. truth: (kept.sum(), n_traits)."""
    report, names = content.report, [trait.name for trait in content.traits]
    folds = assign_folds(np.ones(len(truth), bool), SEED)
    responses = [of_form.of(kept) for of_form in answers.responses]
    if not report.folds:
        # These were judged as served, so the report's r is of the scores themselves.
        served = list(answers.scores[kept].swapaxes(0, 1))
        return TestedPeople(folds, served, served[0], truth, responses)
    raw = list(answers.raw[kept].swapaxes(0, 1))
    scores = np.full(truth.shape, np.nan)
    for validity in report.forms[0].traits:
        trait = names.index(validity.trait)
        measured = Measured.complete(raw[0][:, trait])
        scores[:, trait] = validate_line(validity.trait, truth[:, trait], folds, measured).estimated
    return TestedPeople(folds, raw, scores, truth, responses)


def evaluation_provenance(
    evaluation: Evaluation, request: AnalyzeEvaluationRequest, people: TestedPeople
) -> Provenance:
    settings = {
        "evaluation": evaluation.name,
        "evaluated_version": evaluation.version,
        "questionnaires": list(evaluation.questionnaires),
        "recalibrate": request.recalibrate,
        "keep_careless": request.keep_careless,
    }
    data = [people.truth, *(part for of_form in people.answers for part in (of_form.seen, of_form.chosen))]
    return provenance(SEED, settings, data, len(people.truth))
