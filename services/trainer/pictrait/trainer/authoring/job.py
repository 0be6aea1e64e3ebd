"""From a key and its pictures to a study that keeps them, and a version that can be published with no people."""

from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.quiz.v1.content_pb2 import Form, QuizContent
from pictrait.api.quiz.v1.quizzes_pb2 import CreateVersionRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.quiz.v1.report_pb2 import Report
from pictrait.api.trainer.v1.calibration_pb2 import CalibrationDesign, RateWording
from pictrait.api.trainer.v1.trainer_pb2 import Calibration, NewQuizRequest
from pictrait.runtime.errors import AlreadyExistsError, InvalidInputError
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.names import checked_name
from pictrait.runtime.progress import Progress, part_of
from pictrait.scoring.formats import LIKE_ANY, PICK_ONE, RATE, picture_format_named
from pictrait.scoring.keyed import AUTHORED
from pictrait.tables.table import listed
from pictrait.trainer.authoring.key_table import MAX_BYTES, KeyTable, read_key
from pictrait.trainer.builds.earlier_version import newest_content
from pictrait.trainer.collecting.blueprint import Blueprint, draw_up
from pictrait.trainer.collecting.job import calibration_form, record_calibration
from pictrait.trainer.collecting.questionnaire_questions import to_messages
from pictrait.trainer.studies.pictures.add_job import notes_on_renaming, unpack_photos
from pictrait.trainer.studies.pictures.analysis import analyze
from pictrait.trainer.studies.pictures.composed_questions import MAX_PROMPT
from pictrait.trainer.studies.pictures.options import Sizes, send_pictures
from pictrait.trainer.studies.pictures.rate_questions import check_rate_wording
from pictrait.trainer.studies.questionnaires.choice import chosen_instrument
from pictrait.trainer.studies.storage.pictures import StudyImage
from pictrait.trainer.studies.workbench import Workbench

TITLE = "Which pictures are like you?"
PROMPTS = {
    PICK_ONE.name: "Which is most like you?",
    LIKE_ANY.name: "Tap all that are like you",
    RATE.name: "How much is this like you?",
}
PAIR_PROMPT = "Which is more like you?"
ANSWERS = ("Very unlike me", "Unlike me", "In between", "Like me", "Very like me")


def check_authoring(bench: Workbench, request: NewQuizRequest) -> None:
    authored, study = request.authored, checked_name(request.study or request.quiz, "study")
    if not authored.HasField("key"):
        raise InvalidInputError("An authored quiz needs its key: a table with image, question, trait and direction.")
    if authored.format:
        picture_format_named(authored.format)
    if len(authored.prompt) > MAX_PROMPT:
        raise InvalidInputError(f"The prompt is longer than {MAX_PROMPT} characters. Shorten it.")
    if not authored.images and not bench.pictures.all(study):
        raise InvalidInputError(f'There is no study "{study}" with pictures. Give the photos that the key names too.')
    bench.note_uploads(study, [*authored.images, authored.key])


def author_quiz(bench: Workbench, request: NewQuizRequest, job: RunningJob) -> dict[str, str]:
    study = request.study or request.quiz
    collects = request.authored.HasField("questionnaire")
    if collects:
        # Refused before anything is stored.
        chosen_instrument(bench, request.authored.questionnaire)
    with bench.connect("quiz") as quiz_service:
        earlier = newest_content(quiz_service, request.quiz)
        _check_name(request.quiz, study, earlier)
        table = _read(bench, request, study, part_of(job.progress, 0, 0.1))
        _store(bench, study, table, job, part_of(job.progress, 0.1, 0.7))
        blueprint = draw_up(bench, study, CalibrationDesign(questionnaire=request.authored.questionnaire))
        sizes = send_pictures(bench, quiz_service, blueprint.stored, blueprint.shares, part_of(job.progress, 0.7, 1))
        content = _content(blueprint, sizes, collects)
        content.title = request.title or ("" if earlier.forms else TITLE)
        content.consent = request.consent
        job.commit()
        version = quiz_service.stub(QuizzesServiceStub).CreateVersion(
            CreateVersionRequest(quiz=request.quiz, content=content, request_id=job.id)
        )
    scales = blueprint.instrument.scales
    assert blueprint.keyed
    result = {
        "quiz": version.quiz,
        "version": str(version.number),
        "study": study,
        "format": table.key.format,
        "questions": str(len(content.forms[0].questions)),
        "traits": "\n".join(trait.name for trait in content.traits),
        "notes": "\n".join([*table.notes, *blueprint.keyed.notes(scales if collects else None)]),
    }
    if collects:
        needed = blueprint.people_needed(len(scales))
        summary = Calibration(questionnaire=blueprint.instrument.name, authored=True, people_needed=needed)
        record_calibration(bench, blueprint, version, summary)
        result["people_needed"] = str(needed)
    return result


def _check_name(quiz: str, study: str, earlier: QuizContent) -> None:
    """A quiz's versions share its link, so an authored one joins only those of its own study's quiz."""
    collects_only = earlier.questionnaires and earlier.report.evidence != AUTHORED
    if earlier.forms and (earlier.report.study != study or collects_only):
        raise AlreadyExistsError(f'There is already another quiz named "{quiz}". Choose another name.')


def _read(bench: Workbench, request: NewQuizRequest, study: str, progress: Progress) -> KeyTable:
    """The key with all its words. It names the photos of the request, or else those of the study."""
    authored = request.authored
    photos, errors = unpack_photos(bench, authored.images, progress)
    bench.note_uploads(study, photos)
    given = [StudyImage(photo.name, photo.sha256) for photo in photos]
    images = given if authored.images else bench.pictures.all(study)
    table = read_key(bench.files.read(authored.key, MAX_BYTES), authored.key.name, images, authored.format)
    key = table.key
    check_rate_wording(RateWording(answers=authored.answers), key.format)
    key.quiz = request.quiz
    if key.format == RATE.name:
        key.answers.extend(authored.answers or ANSWERS)
    for question in key.questions:
        is_pair = key.format == PICK_ONE.name and len(question.pictures) == 2
        question.prompt = question.prompt or authored.prompt or (PAIR_PROMPT if is_pair else PROMPTS[key.format])
    table.notes.extend(f"Left out: {error}" for error in errors)
    named = {picture.sha256 for picture in table.pictures}
    if unnamed := [photo.name for photo in photos if photo.sha256 not in named]:
        table.notes.append(f"These photos are not in the key, and were left out: {listed(unnamed, 5)}.")
    return table


def _store(bench: Workbench, study: str, table: KeyTable, job: RunningJob, progress: Progress) -> None:
    keyed = [File(name=image.name, sha256=image.sha256) for image in table.pictures]
    earlier = [File(name=image.name, sha256=image.sha256) for image in bench.pictures.all(study)]
    # One study never mixes models, so its own pictures are analyzed again if the model has changed.
    model, unreadable = analyze(bench, [*keyed, *earlier], job, progress)
    for error in unreadable.values():
        raise InvalidInputError(f"{error} The key needs it, so no quiz was made.")
    bench.files.secure(keyed)
    job.commit()
    added = bench.studies.add_pictures(study, table.pictures, model)
    table.notes.extend(notes_on_renaming(table.pictures, added))
    bench.studies.set_key(study, table.key)


def _content(blueprint: Blueprint, sizes: Sizes, collects: bool) -> QuizContent:
    keyed = blueprint.keyed
    assert keyed
    questionnaire, items = to_messages(blueprint.instrument)
    asked = calibration_form(blueprint, 0, sizes, items)
    form = Form(id="A", questions=asked.questions, follow_up=asked.follow_up if collects else ())
    pictures = [one for question in form.questions for one in (question.picture, *question.options) if one.image]
    for picture in pictures:
        authored = keyed.picture_named(picture.image)
        picture.trait = authored.trait
        picture.direction = authored.direction
    return QuizContent(
        traits=[trait for trait in keyed.key.traits if any(picture.trait == trait.name for picture in pictures)],
        forms=[form],
        questionnaires=[questionnaire] if collects else [],
        report=Report(
            evidence=AUTHORED,
            study=blueprint.stored.summary.name,
            images=len(pictures),
            format=keyed.format.name,
            length=len(form.questions),
        ),
    )
