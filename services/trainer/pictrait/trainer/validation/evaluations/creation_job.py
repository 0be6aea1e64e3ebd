"""From a quiz version to the quiz that evaluates it."""

from collections.abc import Sequence
from contextlib import suppress

from pictrait.api.quiz.v1.content_pb2 import Form, QuizContent
from pictrait.api.quiz.v1.fieldwork_pb2 import GetFieldworkRequest, UpdateFieldworkRequest
from pictrait.api.quiz.v1.fieldwork_pb2_grpc import FieldworkServiceStub
from pictrait.api.quiz.v1.quizzes_pb2 import CreateVersionRequest, GetQuizRequest, Version
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1 import evaluation_pb2 as pb
from pictrait.api.trainer.v1.calibration_pb2 import QuestionnaireChoice
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import AlreadyExistsError, InvalidInputError, NotFoundError, PreconditionError
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.names import checked_name
from pictrait.scoring.formats import RATE
from pictrait.scoring.keyed import AUTHORED
from pictrait.trainer.collecting.deck_scores import trait_measure
from pictrait.trainer.collecting.questionnaire_questions import to_messages
from pictrait.trainer.studies.questionnaires.choice import chosen_instrument
from pictrait.trainer.studies.questionnaires.instrument import LOWEST, Instrument
from pictrait.trainer.studies.questionnaires.trait_names import scale_for
from pictrait.trainer.studies.quiz_client import get_version, live_version, publish, same_version
from pictrait.trainer.studies.workbench import Workbench
from pictrait.trainer.validation.evaluations.store import EvaluationStore
from pictrait.trainer.validation.evaluations.trait_ranges import check_ranges, fitting_range

# A quota, a closing time and a completion link belong to one round of recruiting, so they are not among these.
_INHERITED = (
    "participant_ids",
    "participant_parameter",
    "link_parameters",
    "allowed_origins",
    "unfinished_days",
    "retention_days",
)


def check_evaluation(request: pb.CreateEvaluationRequest) -> None:
    checked_name(request.name or request.quiz, "quiz")
    if len(request.questionnaires) > 2:
        raise InvalidInputError(f"An evaluation takes one or two questionnaires, not {len(request.questionnaires)}.")
    check_ranges(request.ranges)


def create_evaluation(bench: Workbench, request: pb.CreateEvaluationRequest, job: RunningJob) -> dict[str, str]:
    instruments = [chosen_instrument(bench, choice) for choice in request.questionnaires or [QuestionnaireChoice()]]
    if len({instrument.name for instrument in instruments}) < len(instruments):
        raise InvalidInputError(f"Both questionnaires are {instruments[0].name}. Choose two different ones.")
    with bench.connect("quiz") as quiz_service:
        quizzes = quiz_service.stub(QuizzesServiceStub)
        number = request.version or quizzes.GetQuiz(GetQuizRequest(quiz=request.quiz)).live_version
        source = get_version(quiz_service, request.quiz, number)
        forms = _forms(source, request.both_forms)
        kind = "rehearsal" if request.simulated else "evaluation"
        evaluation = pb.Evaluation(
            name=checked_name(request.name or f"{source.quiz[:45]}-{kind}-{source.number}", "quiz"),
            quiz=source.quiz,
            version=source.number,
            version_time=source.create_time,
            forms=[form.id for form in forms],
            questionnaires=[instrument.name for instrument in instruments],
            traits=_traits(bench, quiz_service, request, source.content, instruments),
            simulated=request.simulated or source.content.report.evidence == "simulated",
        )
        content = _content(source.content, forms, instruments, request.consent, evaluation.simulated)
        content.evaluated_quiz = source.quiz
        version = _earlier_try(quiz_service, evaluation.name, content, request.consent)
        job.commit()
        version = version or quizzes.CreateVersion(
            CreateVersionRequest(quiz=evaluation.name, content=content, request_id=job.id)
        )
        evaluation.create_time.CopyFrom(version.create_time)
        earlier = pb.Evaluation()
        with suppress(NotFoundError):
            earlier = EvaluationStore(bench.database).evaluation(evaluation.name)
        if earlier.create_time != version.create_time:
            _inherit_settings(quiz_service, evaluation)
        elif earlier.HasField("result"):
            evaluation.result.CopyFrom(earlier.result)
        EvaluationStore(bench.database).save_evaluation(evaluation)
        # Last, so that the first respondent already meets the inherited settings.
        if request.publish and not live_version(quiz_service, version.quiz):
            publish(quiz_service, version)
    return {"quiz": version.quiz, "version": str(version.number)}


def _inherit_settings(quiz_service: Connection, evaluation: pb.Evaluation) -> None:
    fieldwork = quiz_service.stub(FieldworkServiceStub)
    settings = fieldwork.GetFieldwork(GetFieldworkRequest(quiz=evaluation.quiz))
    fieldwork.UpdateFieldwork(UpdateFieldworkRequest(quiz=evaluation.name, fieldwork=settings, update_mask=_INHERITED))


def _forms(source: Version, both: bool) -> Sequence[Form]:
    forms = source.content.forms[: 1 + both]
    if source.content.report.evidence == AUTHORED:
        raise PreconditionError(
            f"{source.quiz} is authored, and has no scores to evaluate yet. Calibrate its study, and build it first."
        )
    if not forms[0].HasField("scorer") or source.content.questionnaires:
        raise PreconditionError(f"{source.quiz} is a calibration or an evaluation. Evaluate a quiz that was built.")
    # The forms of a deck that calibrates a study differ only in their unscored pictures.
    if both and (len(forms) < 2 or source.content.rotate_forms):
        raise PreconditionError(f"Version {source.number} of {source.quiz} has only one form. Evaluate that alone.")
    if both and forms[0].scorer.HasField("adaptive"):
        raise PreconditionError("An attempt can follow only one adaptive form. Evaluate the first alone.")
    return forms


def _traits(
    bench: Workbench,
    quiz_service: Connection,
    request: pb.CreateEvaluationRequest,
    source: QuizContent,
    instruments: Sequence[Instrument],
) -> list[pb.EvaluatedTrait]:
    shared = {
        trait.name: scorer.calibration.norms
        for trait, scorer in zip(source.traits, source.forms[0].scorer.traits, strict=True)
        if scale_for(trait.name, instruments[0]) is not None
    }
    for instrument in instruments:
        if all(scale_for(name, instrument) is None for name in shared):
            raise InvalidInputError(
                f"{instrument.name} measures {', '.join(instrument.scales)}, and the quiz "
                f"{', '.join(trait.name for trait in source.traits)}. Choose questionnaires that share a trait with "
                "the quiz and with each other; they are matched by name."
            )
    names = [trait.name for trait in source.traits]
    given = {one.name: (one.lowest, one.highest) for one in request.ranges}
    for unknown in given.keys() - set(names):
        raise InvalidInputError(f'The quiz has no trait "{unknown[:80]}" to give a range. It has {", ".join(names)}.')
    known = _calibrated_ends(bench, quiz_service, source, list(shared))
    return [fitting_range(name, norms, given.get(name), known.get(name)) for name, norms in shared.items()]


def _calibrated_ends(
    bench: Workbench, quiz_service: Connection, source: QuizContent, traits: Sequence[str]
) -> dict[str, tuple[float, float]]:
    """The ends of each trait's scale, where everyone who has that trait was measured on one that is known."""
    if source.report.format == RATE.name and not source.report.study:
        # The deck's scales are means of its own answers.
        return dict.fromkeys(traits, (LOWEST, len(source.forms[0].questions[0].options)))
    highest: dict[str, set[int]] = {name: set() for name in traits}
    with suppress(NotFoundError):
        study = bench.studies.summary(source.report.study)
        is_simulated = source.report.evidence == "simulated"
        learned_from = [one for one in study.calibrations if is_simulated or not one.simulated]
        for one in learned_from:
            if version := same_version(quiz_service, one.quiz, one.version, one.create_time):
                instrument = trait_measure(version.content).instrument
                imported = {scale_for(trait.name, instrument) for trait in study.traits}
                for name in traits:
                    if scale_for(name, instrument) not in {None, *imported}:
                        highest[name].add(instrument.highest)
    return {name: (LOWEST, min(ends)) for name, ends in highest.items() if len(ends) == 1}


def _content(
    source: QuizContent, forms: Sequence[Form], instruments: Sequence[Instrument], consent: str, simulated: bool
) -> QuizContent:
    content = QuizContent(
        title=source.title,
        consent=consent or source.consent,
        traits=source.traits,
        forms=forms,
        report=source.report,
        rotate_forms=len(forms) > 1,
    )
    if simulated:
        content.report.evidence = "simulated"
    for form in content.forms:
        form.ClearField("follow_up")
        form.follow_up.extend(question for other in forms if other.id != form.id for question in other.questions)
    for key, questions in map(to_messages, instruments):
        content.questionnaires.append(key)
        for form in content.forms:
            form.follow_up.extend(questions)
    return content


def _earlier_try(quiz_service: Connection, name: str, content: QuizContent, consent: str) -> Version | None:
    """The same evaluation's quiz, if it was made before. Any other of that name is left alone."""
    try:
        version = get_version(quiz_service, name)
    except NotFoundError:
        return None
    found = version.content
    if version.number > 1 or found.forms != content.forms or found.report != content.report:
        raise AlreadyExistsError(f'A quiz "{name}" exists. Give this evaluation another name.')
    if consent and consent != found.consent:
        raise AlreadyExistsError(
            f'The evaluation "{name}" exists with another consent text. Correct that text in its fieldwork settings, '
            "or give this evaluation another name."
        )
    return version
