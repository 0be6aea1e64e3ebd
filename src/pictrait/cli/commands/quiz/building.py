"""Making a version, from the deck, from a key or from a study, and reading how well it does."""

from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.quiz.v1.quizzes_pb2 import GetVersionRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1.authoring_pb2 import Authoring
from pictrait.api.trainer.v1.calibration_pb2 import RateWording
from pictrait.api.trainer.v1.pictures_pb2 import AddPhotosRequest
from pictrait.api.trainer.v1.pictures_pb2_grpc import PicturesServiceStub
from pictrait.api.trainer.v1.reports_pb2 import GetReportDataRequest, GetReportPageRequest
from pictrait.api.trainer.v1.reports_pb2_grpc import ReportsServiceStub
from pictrait.api.trainer.v1.trainer_pb2 import BuildQuizRequest, NewQuizRequest, Pin, ReplayQuizRequest
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.cli.deployment import Deployment, calling, connected, reach
from pictrait.cli.job_progress import run_job
from pictrait.cli.options import (
    Consent,
    Json,
    KeepCareless,
    QuizName,
    RateAnswers,
    RateCaptions,
    RatePrompt,
    Seed,
    Server,
    StudyName,
    Title,
    VersionNumber,
    check_extension,
    file_to_read,
    file_to_write,
    names_in,
    number,
    photo_folder,
    text,
)
from pictrait.cli.output import print_bytes, print_json, remark, show_result, show_table, warn
from pictrait.cli.output_files import save
from pictrait.cli.quiz_build import build_version, new_quiz
from pictrait.cli.table_options import Describe, IdColumn, Missing, Poles, Ranges, trait_words
from pictrait.cli.uploads import send_file, send_photos, send_questionnaire
from pictrait.cli.version_summary import show_version, version_record
from pictrait.runtime.channels import LONG_CALL_SECONDS
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.limits import MAX_QUESTIONS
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


@app.command()
def build(
    study: StudyName,
    name: Annotated[str, text("QUIZ", "The quiz's name. By default the study's.")] = "",
    method: Annotated[str, text("METHOD", "taste (the default) or vgbdt (the Visual BFI paper's).")] = "",
    question_format: Annotated[
        str,
        typer.Option(
            "--format", metavar="FORMAT", help="pick-one, like-any or rate. By default like-any, if it can be."
        ),
    ] = "",
    questions: Annotated[
        int | None, number("The quiz's length. By default 25, or for vgbdt five for each trait.", most=MAX_QUESTIONS)
    ] = None,
    options: Annotated[int | None, number("Pictures in a question. By default five.", 2, 12)] = None,
    answer: RateAnswers = None,
    ask: RatePrompt = "",
    statements: RateCaptions = None,
    adaptive: Annotated[bool, typer.Option("--adaptive", help="Choose each question by the answers so far.")] = False,
    stop_at: Annotated[
        float | None, text("SHARE", "With --adaptive, stop once this share (0 to 1) of what taste can tell is known.")
    ] = None,
    exclude: Annotated[list[str] | None, text("PICTURE", "A picture to leave out. Can be repeated.")] = None,
    exclude_concept: Annotated[
        list[str] | None, text("CONCEPT", "A concept or folder to leave out. Can be repeated.")
    ] = None,
    pin: Annotated[
        list[str] | None,
        text(
            "ID|A.jpg,B.jpg",
            "A question of the newest version to keep, or your own. Can be repeated; none drops earlier pins.",
        ),
    ] = None,
    norms_by: Annotated[str, text("COVARIATE", "Give its groups percentiles of their own, or say none.")] = "",
    describe: Describe = None,
    poles: Poles = None,
    ignore_key: Annotated[
        bool, typer.Option("--ignore-key", help="Ask the key's questions, but learn the scores from people alone.")
    ] = False,
    keep_careless: KeepCareless = False,
    title: Title = "",
    consent: Consent = "",
    seed: Seed = 0,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Build a quiz from a study. Each build adds a version, and measures it on held-out people."""
    request = BuildQuizRequest(
        study=study,
        quiz=name,
        method=method,
        format=question_format,
        questions=questions,
        options=options,
        adaptive=adaptive,
        stop_at=stop_at,
        exclude_pictures=exclude,
        exclude_concepts=exclude_concept,
        pins=[Pin(pictures=names_in(one)) if "," in one else Pin(question=one) for one in pin or ()],
        norms_by=norms_by,
        trait_words=trait_words(describe or [], poles or []),
        ignore_key=ignore_key,
        keep_careless=keep_careless,
        title=title,
        consent=consent,
        seed=seed,
    )
    with reach(server, "trainer", "quiz") as deployment:
        captions = send_file(deployment.connect("trainer"), statements)
        request.rate.CopyFrom(RateWording(answers=answer, prompt=ask, captions=captions))
        version = build_version(deployment, request)
    print_json(version_record(version)) if as_json else show_version(version)
    remark(f"\nNext: pictrait quiz report {version.quiz}, and pictrait quiz publish {version.quiz}")


@app.command()
def report(
    quiz: QuizName,
    out: Annotated[Path | None, file_to_write("An HTML or a .json file. By default QUIZ-report.html.")] = None,
    version: VersionNumber = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Write the full report on a version. It is one HTML or JSON file, and shows the scoring weights."""
    check_extension(out, *([".json"] if as_json else [".html", ".json"]))
    with calling(server, ReportsServiceStub, "trainer", "quiz") as reports:
        if as_json or (out and out.suffix.lower() == ".json"):
            parts = reports.GetReportData(GetReportDataRequest(quiz=quiz, version=version or 0))
        else:
            parts = reports.GetReportPage(GetReportPageRequest(quiz=quiz, version=version or 0))
        data = b"".join(part.chunk for part in parts)
    if as_json and not out:
        print_bytes([data])
        return
    out = out or Path(f"{quiz}-report.html")
    save(out, [data])
    remark(f"Wrote {out}.")


@app.command()
def replay(
    quiz: QuizName,
    ratings: Annotated[Path, file_to_read("A table with `person`, `image` and `rating`.")],
    version: VersionNumber = None,
    form: Annotated[str, text("A|B", "The form to score them on. By default A.")] = "",
    id_column: IdColumn = "",
    missing: Missing = None,
    ranges: Ranges = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Score new people from their ratings of the quiz's pictures. Unvalidated traits are included."""
    with connected(server, "trainer", "quiz") as trainer:
        request = ReplayQuizRequest(
            quiz=quiz,
            ratings=send_file(trainer, ratings),
            version=version or 0,
            form=form,
            id_column=id_column,
            missing=missing,
            ranges=ranges,
        )
        replayed = trainer.stub(TrainerServiceStub).ReplayQuiz(request, timeout=LONG_CALL_SECONDS)
    if replayed.evidence == "simulated":
        warn("The quiz was built on simulated people, so its scores mean nothing about real ones.")
    for note in replayed.notes:
        warn(note)
    rows = []
    for each in replayed.people:
        scores = {trait: each.scores[trait] for trait in replayed.traits if trait in each.scores}
        if as_json:
            print_json(
                {
                    "person": each.person,
                    "scores": scores,
                    "answered": each.answered,
                    "in_study": each.in_study,
                    "evidence": replayed.evidence,
                }
            )
        else:
            person = f"{each.person} (in study)" if each.in_study else each.person
            rows.append((person, f"{each.answered}/{replayed.total}", *(f"{one:.2f}" for one in scores.values())))
    if not as_json:
        show_table(("person", "answered", *replayed.traits), rows)


@app.command()
def show(quiz: QuizName, version: VersionNumber = None, as_json: Json = False, server: Server = None) -> None:
    """Print how well a version did on held-out people. --json adds its questions."""
    with calling(server, QuizzesServiceStub, "quiz") as quizzes:
        found = quizzes.GetVersion(GetVersionRequest(quiz=quiz, number=version or 0))
    print_json(version_record(found)) if as_json else show_version(found)
