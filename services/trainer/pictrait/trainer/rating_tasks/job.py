"""From photos of faces to a quiz in which people rate them."""

import numpy as np

from pictrait.api.quiz.v1.content_pb2 import Form, FormOption, FormQuestion, QuizContent, Rendition
from pictrait.api.quiz.v1.quizzes_pb2 import CreateVersionRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1.rating_tasks_pb2 import CreateRatingTaskRequest
from pictrait.imaging.render import renditions
from pictrait.runtime.channels import Connection, domain_errors
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.files.transfer import upload
from pictrait.runtime.jobs.running import RunningJob
from pictrait.scoring.formats import RATE
from pictrait.tables.table import quoted
from pictrait.trainer.rating_tasks.algorithms.shares import Share, deal_shares
from pictrait.trainer.rating_tasks.request import DEFAULT_FACES_PER_RATER, DEFAULT_POINTS, MIN_FACES
from pictrait.trainer.studies.workbench import Workbench

_TITLE = "First impressions of faces"
_CONSENT = (
    "You will see photos of faces, and rate your first impression of each. The ratings are used for research, and to "
    "train a model of such impressions. They and the time you took are stored for the people who run this study, with "
    "your participant id if you were given one. Your name, address and device are not. You can stop at any point, and "
    "erase your answers. The photos show real people: by starting, you agree not to copy or share them."
)
_REASONS_SHOWN = 10


def create_rating_task(bench: Workbench, request: CreateRatingTaskRequest, job: RunningJob) -> dict[str, str]:
    with bench.connect("quiz") as quiz_service, domain_errors():
        faces, reasons = _send_faces(bench, quiz_service, request, job)
        left_out = ""
        if reasons:
            left_out = f"{len(reasons)} of the photos were left out. {' '.join(reasons[:_REASONS_SHOWN])}"
        if len(faces) < MIN_FACES:
            raise InvalidInputError(f"{left_out} A task needs {MIN_FACES} or more.")
        faces_per_rater = request.faces_per_rater or DEFAULT_FACES_PER_RATER
        shares = deal_shares(len(faces), len(request.attributes), faces_per_rater, np.random.default_rng())
        content = QuizContent(
            title=request.title or _TITLE,
            consent=request.consent or _CONSENT,
            forms=[_form(number, share, faces, request) for number, share in enumerate(shares, 1)],
            rotate_forms=True,
            rating_task=True,
        )
        job.commit()
        creation = CreateVersionRequest(quiz=request.quiz, content=content, request_id=job.id)
        quiz_service.stub(QuizzesServiceStub).CreateVersion(creation)
    return {"quiz": request.quiz, "left_out": left_out}


def _send_faces(
    bench: Workbench, quiz_service: Connection, request: CreateRatingTaskRequest, job: RunningJob
) -> tuple[list[FormOption], list[str]]:
    """The pictures, and why each of the other photos was left out."""
    faces: dict[str, FormOption] = {}
    reasons = []
    limits = {"max_bytes": bench.settings.max_image_bytes, "max_pixels": bench.settings.max_image_pixels}
    for done, image in enumerate(request.images):
        job.progress(done / len(request.images), "Preparing the photos")
        try:
            # One size, so that all raters judge the same picture.
            largest = renditions(bench.image(image), image.name, **limits)[-1]
        except InvalidInputError as error:
            reasons.append(str(error))
            continue
        [sent] = upload(quiz_service, [("face.webp", largest.data)])
        if sent.sha256 in faces:
            reasons.append(f"{quoted(image.name)} is a copy of {quoted(faces[sent.sha256].image)}.")
            continue
        size = Rendition(sha256=sent.sha256, width=largest.width, height=largest.height)
        faces[sent.sha256] = FormOption(image=image.name, renditions=[size], alt="A face")
    return list(faces.values()), reasons


def _form(number: int, share: Share, faces: list[FormOption], request: CreateRatingTaskRequest) -> Form:
    """A question's `trait` is the attribute that it asks about."""
    attribute = request.attributes[share.attribute]
    points = request.points or DEFAULT_POINTS
    answers = [FormOption(id=str(point), text=str(point)) for point in range(1, points + 1)]
    questions = [
        FormQuestion(
            id=f"a{share.attribute + 1}-f{face + 1}",
            format=RATE.name,
            trait=attribute,
            text=f"How {attribute} does this person look?",
            prompt=f"1 is not at all, and {points} is extremely.",
            picture=faces[face],
            options=answers,
        )
        for face in share.faces
    ]
    return Form(id=str(number), questions=questions)
