"""Building a version from a study."""

from typing import Annotated

import typer

from pictrait.api.trainer.v1.calibration_pb2 import RateWording
from pictrait.api.trainer.v1.trainer_pb2 import BuildQuizRequest, Pin
from pictrait.cli.deployment import reach
from pictrait.cli.options import (
    Consent,
    Json,
    KeepCareless,
    RateAnswers,
    RateCaptions,
    RatePrompt,
    Seed,
    Server,
    StudyName,
    Title,
    names_in,
    number,
    text,
)
from pictrait.cli.output import print_json, remark
from pictrait.cli.quiz_build import build_version
from pictrait.cli.table_options import Describe, Poles, trait_words
from pictrait.cli.uploads import send_file
from pictrait.cli.version_summary import show_version, version_record
from pictrait.runtime.limits import MAX_QUESTIONS

app = typer.Typer()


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
