"""From the deck to a version in the quiz service, which may also calibrate a study."""

from pictrait.api.quiz.v1.content_pb2 import QuizContent
from pictrait.api.quiz.v1.quizzes_pb2 import CreateVersionRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1.calibration_pb2 import CalibrationDesign
from pictrait.api.trainer.v1.trainer_pb2 import Calibration, NewQuizRequest
from pictrait.runtime.errors import AlreadyExistsError
from pictrait.runtime.files.transfer import upload
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import part_of
from pictrait.trainer.builds.earlier_version import newest_content
from pictrait.trainer.collecting.blueprint import Blueprint, draw_up
from pictrait.trainer.collecting.deck_scores import DECK
from pictrait.trainer.collecting.job import picture_question, record_calibration
from pictrait.trainer.deck.content import deck_content
from pictrait.trainer.studies.pictures.options import Sizes, send_pictures
from pictrait.trainer.studies.workbench import Workbench

PICTURE_QUESTIONS = 8


def new_quiz(bench: Workbench, request: NewQuizRequest, job: RunningJob) -> dict[str, str]:
    """Adds the deck as a version. With a study, its attempts also ask picture questions, which calibrate that study."""
    job.progress(0, "Preparing the cards")
    with bench.connect("quiz") as quiz_service:
        earlier = newest_content(quiz_service, request.quiz)
        _check_name(request, earlier)
        blueprint = draw_up(bench, request.study, CalibrationDesign(), PICTURE_QUESTIONS) if request.study else None
        content, cards = deck_content()
        upload(quiz_service, [("card.webp", card) for card in cards])
        content.title = request.title or earlier.title or content.title
        content.consent = request.consent or earlier.consent or content.consent
        if blueprint:
            progress = part_of(job.progress, 0.2, 0.95)
            sizes = send_pictures(bench, quiz_service, blueprint.stored, blueprint.shares, progress)
            _add_picture_questions(content, blueprint, sizes)
        job.commit()
        version = quiz_service.stub(QuizzesServiceStub).CreateVersion(
            CreateVersionRequest(quiz=request.quiz, content=content, request_id=job.id)
        )
    result = {"quiz": version.quiz, "version": str(version.number)}
    if blueprint:
        needed = blueprint.people_needed(len(content.traits))
        summary = Calibration(questionnaire=DECK, deck=True, job_id=job.id, people_needed=needed)
        record_calibration(bench, blueprint, version, summary)
        result["picture_questions"] = str(max(map(len, blueprint.forms)))
        result["people_needed"] = str(needed)
    return result


def _check_name(request: NewQuizRequest, earlier: QuizContent) -> None:
    """A quiz's versions share its link, so the deck never joins an unrelated one."""
    if not earlier.forms:
        return
    # Only the deck describes a sample without naming a study.
    is_deck = bool(earlier.report.sample) and not earlier.report.study
    is_of_study = bool(request.study) and earlier.report.study == request.study
    if earlier.questionnaires or not (is_deck or is_of_study):
        raise AlreadyExistsError(f'There is already another quiz named "{request.quiz}". Choose another name.')


def _add_picture_questions(content: QuizContent, blueprint: Blueprint, sizes: Sizes) -> None:
    """Makes a copy of the deck's form for each of the blueprint's, which respondents get in turn."""
    deck = content.forms.pop()
    for number, planned in enumerate(blueprint.forms, 1):
        form = content.forms.add()
        form.CopyFrom(deck)
        # The report knows the first by the deck's own id.
        form.id = deck.id if number == 1 else f"F{number}"
        for place, question in enumerate(planned, 1):
            form.follow_up.append(picture_question(blueprint, f"p{place}", question, sizes))
    content.rotate_forms = True
    content.calibrated_study = blueprint.stored.summary.name
