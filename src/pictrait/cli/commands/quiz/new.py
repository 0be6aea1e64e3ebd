"""Making a version with no participants, from the deck or from a key."""

from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.trainer.v1.authoring_pb2 import Authoring
from pictrait.api.trainer.v1.pictures_pb2 import AddPhotosRequest
from pictrait.api.trainer.v1.pictures_pb2_grpc import PicturesServiceStub
from pictrait.api.trainer.v1.trainer_pb2 import NewQuizRequest
from pictrait.cli.deployment import Deployment, reach
from pictrait.cli.job_progress import run_job
from pictrait.cli.options import (
    Consent,
    Json,
    QuizName,
    RateAnswers,
    Server,
    Title,
    file_to_read,
    photo_folder,
    text,
)
from pictrait.cli.output import remark, show_result, warn
from pictrait.cli.quiz_build import new_quiz
from pictrait.cli.uploads import send_file, send_photos, send_questionnaire
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.names import checked_name

app = typer.Typer()


@app.command()
def new(
    quiz: QuizName,
    images: Annotated[
        Path | None, photo_folder("The photos that the key names. With no key, those to ask about after the deck.")
    ] = None,
    key: Annotated[
        Path | None, file_to_read("A table with `image`, `question`, `caption`, `trait` and `direction` (high or low).")
    ] = None,
    question_format: Annotated[
        str, typer.Option("--format", metavar="FORMAT", help="With a key: pick-one (the default), like-any or rate.")
    ] = "",
    ask: Annotated[str, text("TEXT", "With a key: what to ask, where it does not say.")] = "",
    answer: RateAnswers = None,
    questionnaire: Annotated[
        str, text("WHICH", "With a key: end with mini-ipip, ipip-50, tipi or a table of items, to test the quiz.")
    ] = "",
    title: Title = "",
    consent: Consent = "",
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Make a quiz of the Big Five deck, or of your own keyed pictures. It needs no participants.

    With --key, results show only which way the choices lean, and say that the quiz is untested.

    With --images alone, the deck ends with eight unscored picture questions, and calibrates the study of the same name.
    """
    if not key and (question_format or ask or answer or questionnaire):
        raise InvalidInputError("--format, --ask, --answer and --questionnaire are for a quiz of your own. Give --key.")
    request = NewQuizRequest(quiz=checked_name(quiz, "quiz"), title=title, consent=consent)
    with reach(server, "trainer", "quiz", *["concepts"] * bool(images or key)) as deployment:
        if key:
            trainer = deployment.connect("trainer")
            authored = Authoring(
                key=send_file(trainer, key),
                images=send_photos(trainer, images) if images else (),
                format=question_format,
                prompt=ask,
                answers=answer,
                questionnaire=send_questionnaire(trainer, questionnaire) if questionnaire else None,
            )
            request.authored.CopyFrom(authored)
            _new_authored(deployment, request, as_json)
        else:
            _new_deck(deployment, request, images, as_json)
    remark(f"\nNext: pictrait quiz publish {quiz}")


def _new_authored(deployment: Deployment, request: NewQuizRequest, as_json: bool) -> None:
    deployment.connect("concepts")
    quiz, result = request.quiz, new_quiz(deployment, request)
    for note in result["notes"].splitlines():
        warn(note)
    counts: dict[str, int] = {
        key: int(result[key]) for key in ("version", "questions", "people_needed") if key in result
    }
    traits = result["traits"].splitlines()
    summary = (
        f"Version {counts['version']} of {quiz} asks {counts['questions']} {result['format']} questions about "
        f"{', '.join(traits)}. It is untested, so its results show only which way the choices lean.\n"
    )
    if "people_needed" in counts:
        summary += (
            f"It ends with the questionnaire. After about {counts['people_needed']:,} people, `pictrait quiz build "
            f"{quiz}` tests the key and adds scores. `pictrait study progress {quiz}` counts them."
        )
    else:
        summary += (
            "To test it, its people also need trait scores. Run this again with `--questionnaire mini-ipip` or a table "
            f"of your own items, or give them a link of their own with `pictrait study calibrate {quiz}`. Then "
            f"`pictrait quiz build {quiz}` adds scores."
        )
    record = {"quiz": quiz, "evidence": "authored", "format": result["format"], "traits": traits, **counts}
    show_result(record, as_json, summary)


def _new_deck(deployment: Deployment, request: NewQuizRequest, images: Path | None, as_json: bool) -> None:
    quiz = request.quiz
    if images:
        trainer = deployment.connect("trainer")
        addition = AddPhotosRequest(study=quiz, files=send_photos(trainer, images))
        deployment.connect("concepts")
        for note in run_job(trainer, trainer.stub(PicturesServiceStub).AddPhotos, addition)["notes"].splitlines():
            warn(note)
        request.study = quiz
    result = new_quiz(deployment, request)
    counts = {key: int(value) for key, value in result.items() if key != "quiz"}
    summary = f"Version {counts['version']} of {quiz} is the Big Five deck."
    if images:
        summary += (
            f" It ends with {counts['picture_questions']} questions about your photos.\n"
            f"After about {counts['people_needed']:,} people, `pictrait quiz build {quiz}` makes a pictures-only quiz. "
            f"`pictrait study progress {quiz}` counts them."
        )
    show_result({"quiz": quiz, **counts}, as_json, summary)
