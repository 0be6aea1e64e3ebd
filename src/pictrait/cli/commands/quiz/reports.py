"""Reading how well a version does."""

from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.quiz.v1.quizzes_pb2 import GetVersionRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1.reports_pb2 import GetReportDataRequest, GetReportPageRequest
from pictrait.api.trainer.v1.reports_pb2_grpc import ReportsServiceStub
from pictrait.api.trainer.v1.trainer_pb2 import ReplayQuizRequest
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.cli.deployment import calling, connected
from pictrait.cli.options import (
    Json,
    QuizName,
    Server,
    VersionNumber,
    check_extension,
    file_to_read,
    file_to_write,
    text,
)
from pictrait.cli.output import print_bytes, print_json, remark, show_table, warn
from pictrait.cli.output_files import save
from pictrait.cli.table_options import IdColumn, Missing, Ranges
from pictrait.cli.uploads import send_file
from pictrait.cli.version_summary import show_version, version_record
from pictrait.runtime.channels import LONG_CALL_SECONDS

app = typer.Typer()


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
