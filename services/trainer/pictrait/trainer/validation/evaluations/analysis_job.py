"""From an evaluation's attempts to the paper's Table 3, and to a version whose evidence they are."""

from collections.abc import Iterable
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from pictrait.api.quiz.v1.quizzes_pb2 import AttemptRecord, CreateVersionRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1 import evaluation_pb2 as pb
from pictrait.runtime import clock
from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.jobs.running import RunningJob
from pictrait.scoring.items import Floats
from pictrait.trainer.collecting.answers import careless_note
from pictrait.trainer.methods.preparation.requirements import MIN_PEOPLE
from pictrait.trainer.studies.quiz_client import REHEARSED, same_version
from pictrait.trainer.studies.tables import PersonId
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.validation.algorithms.agreement import (
    MAX_DISAGREEMENT,
    PAPER_ENDS,
    agreement,
    consistent,
    rescaled,
    rmse,
)
from pictrait.trainer.validation.evaluations.answers import Answers, read_answers
from pictrait.trainer.validation.evaluations.observed_version import observed_content
from pictrait.trainer.validation.evaluations.refitted_scorer import SEED
from pictrait.trainer.validation.evaluations.store import EvaluationStore
from pictrait.trainer.validation.evaluations.tested import evaluation_provenance, people_of_evaluation
from pictrait.trainer.validation.held_out_rows import save_held_out
from pictrait.trainer.validation.report.psychometrics import add_psychometrics
from pictrait.trainer.validation.study_people import StudyPeople, people_behind, recalibrated_on


def analyze_evaluation(bench: Workbench, request: pb.AnalyzeEvaluationRequest, job: RunningJob) -> dict[str, str]:
    evaluation = EvaluationStore(bench.database).evaluation(request.evaluation)
    with bench.connect("quiz") as quiz_service:
        asked = same_version(quiz_service, evaluation.name, 1, evaluation.create_time)
        source = same_version(quiz_service, evaluation.quiz, evaluation.version, evaluation.version_time)
        if asked is None or source is None:
            gone = evaluation.quiz if asked else evaluation.name
            raise PreconditionError(f"The quiz {gone} has been deleted, so this evaluation cannot be analyzed.")
        known = people_behind(bench, quiz_service, source)
        returning = EvaluationStore(bench.database).returning_attempts()

        def is_known(attempt: AttemptRecord) -> bool:
            return attempt.id in returning or attempt.participant_id in known

        # The products are small, and more threads would only spin on cores that others need.
        with threadpool_limits(1):
            answers = read_answers(quiz_service, asked, evaluation, is_known, job)
        simulated = evaluation.simulated or bool(len(answers.fit) and answers.simulated.all())
        result = pb.EvaluationResult(evidence="simulated" if simulated else "observed")
        everyone, kept = _select(answers, simulated, request.keep_careless, result)
        # A ready-made deck has no study: its people were found elsewhere.
        is_fitted_here = source.content.report.study or recalibrated_on(source.content.report)
        if is_fitted_here and not simulated and (doubts := _doubts(known, compress(answers.ids, everyone))):
            result.evidence = "unverified"
            result.notes.extend(doubts)

        names = [trait.name for trait in source.content.traits]
        columns = [names.index(trait.name) for trait in evaluation.traits]
        ends = [trait.lowest for trait in evaluation.traits], [trait.highest for trait in evaluation.traits]
        scores = rescaled(answers.scores[:, :, columns], ends, PAPER_ENDS)
        result.everyone.CopyFrom(_table(evaluation, scores, answers, everyone))
        if len(answers.text) > 1:
            result.consistent.CopyFrom(_table(evaluation, scores, answers, kept))
        truth = np.full((kept.sum(), len(names)), np.nan)
        truth[:, columns] = rescaled(answers.text[0][kept], PAPER_ENDS, ends)
        earlier = source.content.report
        if simulated and (earlier.evidence != "simulated" or REHEARSED in earlier.notes):
            result.notes.append(REHEARSED)
        result.recalibrated = request.recalibrate
        # A job that runs twice counts once.
        result.analysis_count = evaluation.result.analysis_count + (evaluation.result.job_id != job.id)
        result.job_id = job.id
        evaluation.result.CopyFrom(result)
        content = observed_content(
            source.content, evaluation, answers.raw[kept], answers.scores[kept], truth, answers.taps[kept]
        )
        people = people_of_evaluation(content, answers, kept, truth)
        add_psychometrics(content, people, SEED)
        record = evaluation_provenance(evaluation, request, people)
        content.report.provenance.CopyFrom(record)
        job.commit()
        version = quiz_service.stub(QuizzesServiceStub).CreateVersion(
            CreateVersionRequest(quiz=evaluation.quiz, content=content, request_id=job.id)
        )
        save_held_out(quiz_service, version, record, people, list(compress(answers.ids, kept)))
    evaluation.result.new_version = version.number
    evaluation.result.verdict.extend(content.report.verdict)
    evaluation.result.create_time.FromMicroseconds(clock.now())
    EvaluationStore(bench.database).save_evaluation(evaluation)
    return {"evaluation": evaluation.name, "quiz": version.quiz, "version": str(version.number)}


def _doubts(known: StudyPeople, people: Iterable[PersonId]) -> list[str]:
    """Why the quiz may have been built on some of the evaluation's people."""
    doubts = known.doubts()
    if anonymous := sum(not person.name for person in people):
        doubts.append(f"People who gave no participant id, and so could not be checked for being new: {anonymous:,}.")
    return doubts


def _select(
    answers: Answers, simulated: bool, keep_careless: bool, result: pb.EvaluationResult
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Who counts at all, and who among them is consistent. Notes in `result` who does not."""
    everyone = ~answers.simulated | simulated
    if not everyone.all():
        result.notes.append(f"{np.count_nonzero(~everyone):,} simulated people were left out, as there are real ones.")
    if known := np.count_nonzero(everyone & answers.known):
        result.notes.append(
            f"People on whom the quiz was built or recalibrated are not new, and were left out: {known:,}."
        )
    everyone &= ~answers.known
    if careless := int(np.count_nonzero(everyone & answers.careless)):
        result.notes.append(careless_note(careless, keep_careless))
    if not keep_careless:
        result.careless, everyone = careless, everyone & ~answers.careless
    kept = everyone
    if len(answers.text) > 1 and everyone.any():
        shared = np.isfinite(answers.text[1][0])
        kept = everyone & consistent(answers.text[0][:, shared], answers.text[1][:, shared])
        result.notes.append(
            f"{everyone.sum() - kept.sum():,} of {everyone.sum():,} people were dropped, as their two questionnaires "
            f"disagree by an RMSE of {MAX_DISAGREEMENT} or more."
        )
    if kept.sum() < MIN_PEOPLE:
        lack = f"An analysis needs {MIN_PEOPLE} people, and the evaluation has {kept.sum()}. Collect more answers."
        raise PreconditionError(" ".join([lack, *result.notes]))
    return everyone, kept


def _table(evaluation: pb.Evaluation, scores: Floats, answers: Answers, who: NDArray[np.bool_]) -> pb.EvaluationTable:
    scores, ratings = scores[who], answers.fit[who & (answers.fit > 0)]
    found = agreement(scores[:, 0], answers.text[0][who])
    between = rmse(scores[:, 0], scores[:, 1]) if scores.shape[1] > 1 else None
    return pb.EvaluationTable(
        people=len(scores),
        traits=[
            pb.EvaluationRow(
                trait=trait.name,
                rmse=found.rmse[column],
                r=found.r[column],
                baseline_rmse=found.baseline_rmse[column],
                forms_rmse=None if between is None else between[column],
            )
            for column, trait in enumerate(evaluation.traits)
        ],
        fit_ratings=len(ratings),
        fit_mean=ratings.mean() if len(ratings) else None,
        fit_sd=ratings.std(ddof=1) if len(ratings) > 1 else None,
    )
