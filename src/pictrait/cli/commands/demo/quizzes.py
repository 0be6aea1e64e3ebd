"""The demo's quizzes, made with the same calls as a researcher's own."""

import math
from contextlib import suppress
from pathlib import Path

from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.quiz.v1.quizzes_pb2 import GetQuizRequest, GetVersionRequest, PublishQuizRequest, Version
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.cli.deployment import Deployment
from pictrait.cli.job_progress import run_job
from pictrait.cli.output import warn
from pictrait.cli.quiz_build import build_version, new_quiz
from pictrait.cli.restyled_photos import restyled
from pictrait.cli.uploads import send_photos
from pictrait.runtime.channels import Connection, domain_errors
from pictrait.runtime.errors import AlreadyExistsError, NotFoundError

DECK_NAME = "big-five"
NAME, TASTE_NAME = "demo", "demo-taste"
PEOPLE, SIGNAL = 1000, 0.7
_BUILDS = (
    pb.BuildQuizRequest(study=NAME, quiz=NAME, method="vgbdt", title="What do your favorite pictures say about you?"),
    pb.BuildQuizRequest(study=NAME, quiz=TASTE_NAME, questions=10, title="Your taste in ten questions"),
)
_STYLES = 50
# Two forms of 25 questions show 250 pictures, and the builder needs more than that to choose from.
_ENOUGH_PHOTOS, _WANTED_PICTURES = 400, 600


def publish_deck(deployment: Deployment) -> bool:
    """Whether a quiz is live under the deck's name. A quiz that has that name already is left as it is."""
    quizzes = deployment.connect("quiz").stub(QuizzesServiceStub)
    try:
        with domain_errors():
            quiz = quizzes.GetQuiz(GetQuizRequest(quiz=DECK_NAME))
    except NotFoundError:
        new_quiz(deployment, pb.NewQuizRequest(quiz=DECK_NAME))
        quizzes.PublishQuiz(PublishQuizRequest(quiz=DECK_NAME, listed=True))
        return True
    if not quiz.live_version:
        warn(f"This home has an unpublished quiz {DECK_NAME}. To serve it, run `pictrait quiz publish {DECK_NAME}`.")
    return bool(quiz.live_version)


def publish_simulated(deployment: Deployment, images: Path | None) -> list[Version]:
    """The paper's quiz, and a short taste quiz whose report compares the two methods."""
    quizzes, connection = deployment.connect("quiz").stub(QuizzesServiceStub), deployment.connect("trainer")
    trainer = connection.stub(TrainerServiceStub)
    with suppress(NotFoundError), domain_errors():
        study = trainer.GetStudy(pb.GetStudyRequest(study=NAME))
        if not study.simulated or not all(calibration.simulated for calibration in study.calibrations):
            raise AlreadyExistsError(f'This home has a real study named "{NAME}". Set another PICTRAIT_HOME.')
    earlier = [_earlier_version(quizzes, build) for build in _BUILDS]
    pictures = _pictures(connection, images)
    deployment.connect("concepts")
    simulation = pb.SimulateStudyRequest(images=pictures, people=PEOPLE, signal=SIGNAL)
    tables = run_job(connection, trainer.SimulateStudy, simulation)
    people, favorites = (File(name=name, sha256=tables[name]) for name in ("people.csv", "favorites.csv"))
    request = pb.ImportStudyRequest(study=NAME, images=pictures, people=people, favorites=favorites, replace=True)
    run_job(connection, trainer.ImportStudy, request)
    imported = trainer.GetStudy(pb.GetStudyRequest(study=NAME)).create_time.ToMicroseconds()
    versions = [
        version if version and version.create_time.ToMicroseconds() > imported else build_version(deployment, build)
        for version, build in zip(earlier, _BUILDS, strict=True)
    ]
    for version in versions:
        quizzes.PublishQuiz(PublishQuizRequest(quiz=version.quiz, version=version.number, listed=True))
    return versions


def _earlier_version(quizzes: QuizzesServiceStub, build: pb.BuildQuizRequest) -> Version | None:
    """What an earlier demo built. Anything real that has the demo's name is left alone."""
    with suppress(NotFoundError), domain_errors():
        version = quizzes.GetVersion(GetVersionRequest(quiz=build.quiz))
        if version.content.report.evidence != "simulated" or version.content.report.study != NAME:
            raise AlreadyExistsError(f'This home has another quiz named "{build.quiz}". Set another PICTRAIT_HOME.')
        return version if version.content.title == build.title else None
    return None


def _pictures(trainer: Connection, images: Path | None) -> list[File]:
    photos = send_photos(trainer, images) if images else []
    if len(photos) >= _ENOUGH_PHOTOS:
        return photos
    styles = min(_STYLES, math.ceil(_WANTED_PICTURES / len(photos))) if photos else _STYLES
    pictures, errors = restyled(trainer, photos, styles, seed=0)
    for error in errors:
        warn(f"Left out: {error}")
    return pictures
