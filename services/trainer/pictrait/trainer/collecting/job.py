"""From a study's pictures to a quiz version that collects its people."""

from pictrait.api.quiz.v1.content_pb2 import Form, FormQuestion, QuizContent
from pictrait.api.quiz.v1.quizzes_pb2 import CreateVersionRequest, Version
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.quiz.v1.report_pb2 import Report
from pictrait.api.trainer.v1.calibration_pb2 import CreateCalibrationRequest
from pictrait.api.trainer.v1.trainer_pb2 import Calibration, Study
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import AlreadyExistsError, NotFoundError, PreconditionError
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import part_of
from pictrait.scoring.keyed import AUTHORED
from pictrait.trainer.collecting.algorithms.coverage import PlannedQuestion
from pictrait.trainer.collecting.blueprint import Blueprint, draw_up
from pictrait.trainer.collecting.questionnaire_questions import to_messages
from pictrait.trainer.collecting.shown_scales import shown_scales
from pictrait.trainer.collecting.store import CalibrationStore, StoredCalibration
from pictrait.trainer.methods.preparation.answer_scale import DEFAULT_ANSWERS
from pictrait.trainer.studies.pictures.concept_labels import concept_label
from pictrait.trainer.studies.pictures.options import Sizes, options_of, send_pictures
from pictrait.trainer.studies.quiz_client import get_version, live_version, publish
from pictrait.trainer.studies.workbench import Workbench

# Not the very first, on which people are still finding out how to answer.
_REPEATED = 2


def create_calibration(bench: Workbench, request: CreateCalibrationRequest, job: RunningJob) -> dict[str, str]:
    job.progress(0, "Planning the questions")
    blueprint = draw_up(bench, request.study, request.design)
    stored, (key, items) = blueprint.stored, to_messages(blueprint.instrument)
    key.shown_scales.extend(shown_scales(request.design, blueprint.instrument))
    shown = blueprint.shares.keys()
    with bench.connect("quiz") as quiz_service:
        name = request.quiz or f"{request.study[:52]}-{'rehearsal' if request.simulated else 'calibration'}"
        _check_name(quiz_service, name, stored.summary, request.simulated)
        sizes = send_pictures(bench, quiz_service, stored, shown, part_of(job.progress, 0.1, 0.95))
        content = QuizContent(
            title=request.title,
            consent=request.consent,
            forms=[calibration_form(blueprint, index, sizes, items) for index in range(len(blueprint.forms))],
            report=Report(study=request.study, images=len(shown), evidence="simulated" if request.simulated else ""),
            rotate_forms=True,
            questionnaires=[key],
        )
        # A job that runs again may find its own version live.
        if request.publish and all(one.job_id != job.id for one in stored.summary.calibrations):
            _check_not_running(quiz_service, name, request.replace_version)
        job.commit()
        version = quiz_service.stub(QuizzesServiceStub).CreateVersion(
            CreateVersionRequest(quiz=name, content=content, request_id=job.id)
        )
        summary = Calibration(
            questionnaire=key.name,
            covariates=[question.covariate for question in blueprint.covariates],
            simulated=request.simulated,
            design=request.design,
            job_id=job.id,
            people_needed=blueprint.people_needed(len(blueprint.instrument.scales)),
        )
        record_calibration(bench, blueprint, version, summary)
        if request.publish:
            publish(quiz_service, version)
    return {"quiz": version.quiz, "version": str(version.number)}


def record_calibration(bench: Workbench, blueprint: Blueprint, version: Version, summary: Calibration) -> None:
    """From now on, the study's builds read the version's attempts."""
    summary.MergeFrom(Calibration(quiz=version.quiz, version=version.number, create_time=version.create_time))
    images = blueprint.stored.images
    pictures = {images[picture].name: images[picture].sha256 for picture in sorted(blueprint.shares)}
    stored = StoredCalibration(summary, pictures)
    CalibrationStore(bench.database).add_calibration(blueprint.stored.summary.name, stored)


def _check_name(quiz_service: Connection, name: str, study: Study, is_rehearsal: bool) -> None:
    """A quiz's versions share its link, quota and counts, so they must all collect the same kind of people."""
    try:
        newest = get_version(quiz_service, name)
    except NotFoundError:
        return
    content = newest.content
    has_result = content.forms[0].HasField("scorer") or content.report.evidence == AUTHORED
    if has_result or content.report.study != study.name:
        raise AlreadyExistsError(f'"{name}" exists and is no calibration of this study. Choose another name.')
    is_older = newest.create_time.ToMicroseconds() < study.create_time.ToMicroseconds()
    if is_older and all(one.quiz != name for one in study.calibrations):
        raise AlreadyExistsError(
            f'"{name}" holds the answers of a study that was deleted. Choose another name, or delete that quiz.'
        )
    if is_rehearsal != (content.report.evidence == "simulated"):
        kind = "for real people" if is_rehearsal else "a rehearsal"
        raise AlreadyExistsError(
            f'"{name}" is {kind}, and a rehearsal never shares a link with real people. Choose another name.'
        )


def _check_not_running(quiz_service: Connection, name: str, replace_version: int) -> None:
    live = live_version(quiz_service, name)
    if live not in (0, replace_version):
        raise PreconditionError(
            f'Version {live} of "{name}" is running, so nothing was launched. Launch again and confirm that you '
            "replace it (`replace_version`), or choose another name."
        )


def picture_question(blueprint: Blueprint, question_id: str, planned: PlannedQuestion, sizes: Sizes) -> FormQuestion:
    question = FormQuestion(
        id=question_id,
        format=blueprint.format.name,
        concept_id=planned.concept,
        concept=concept_label(blueprint.analyzed, planned.concept, planned.pictures),
        prompt=planned.prompt,
        options=options_of(question_id, planned.pictures, blueprint.stored, blueprint.analyzed, sizes),
    )
    if blueprint.format.has_one_picture:
        blueprint.rate_words.apply(question, len(blueprint.rate_words.answers) or DEFAULT_ANSWERS)
    if blueprint.keyed:
        blueprint.keyed.reword(question)
    return question


def calibration_form(blueprint: Blueprint, index: int, sizes: Sizes, items: list[FormQuestion]) -> Form:
    """One of the blueprint's forms, followed by a repeated question, the questionnaire's items and the covariates."""
    planned = blueprint.forms[index]
    questions = [picture_question(blueprint, f"q{number}", one, sizes) for number, one in enumerate(planned, 1)]
    repeated = min(_REPEATED, len(planned) // 2)
    repeat = picture_question(blueprint, "repeat", planned[repeated], sizes)
    repeat.repeats = questions[repeated].id
    return Form(id=f"F{index + 1}", questions=questions, follow_up=[repeat, *items, *blueprint.covariates])
