"""Collecting ratings of faces."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.faces.v1.models_pb2 import RatedPhotos
from pictrait.api.quiz.v1.quizzes_pb2 import PublishQuizRequest
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.trainer.v1 import rating_tasks_pb2 as pb
from pictrait.api.trainer.v1.rating_tasks_pb2_grpc import RatingTasksServiceStub
from pictrait.cli.commands.faces.confirming import confirm, is_at_terminal, sensitive_question
from pictrait.cli.deployment import calling, reach
from pictrait.cli.job_progress import run_job
from pictrait.cli.options import (
    Consent,
    ImageFolder,
    Json,
    Server,
    Title,
    check_extension,
    file_to_write,
    names_in,
    number,
    text,
)
from pictrait.cli.output import print_json, remark, say, show_table, warn
from pictrait.cli.output_files import save
from pictrait.cli.uploads import send_photos
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import InvalidInputError, PreconditionError
from pictrait.runtime.files.transfer import upload

app = typer.Typer()

TaskName = Annotated[str, typer.Argument(metavar="TASK", help="The rating task's name.")]


@app.command()
def collect(
    task: TaskName,
    images: ImageFolder,
    attributes: Annotated[list[str], text("A,B", "Adjectives to rate, such as trustworthy. Each rater gets one.")],
    consented: Annotated[
        bool, typer.Option("--consented", help="Everyone pictured agreed to have their photo shown to raters.")
    ] = False,
    points: Annotated[int | None, number("The answers run from 1 to this. By default 7.", 2, 11)] = None,
    faces_per_rater: Annotated[int | None, number("The most faces that a rater sees. By default 100.", 10, 500)] = None,
    title: Title = "",
    consent: Consent = "",
    publish: Annotated[bool, typer.Option("--publish", help="Open its link at once.")] = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Make a task in which people rate your faces.

    The task is a quiz, so `pictrait quiz` publishes it, sets its fieldwork and deletes it.
    """
    names = names_in(*attributes)
    if not consented:
        if not is_at_terminal():
            raise InvalidInputError(
                "Raters will see these faces. If everyone pictured agreed to that, add --consented."
            )
        confirm("Has everyone pictured agreed to have their photo shown to raters?", "No task was made.")
        confirm(sensitive_question(names), "No task was made.")
    with reach(server, "trainer", "quiz") as deployment:
        quizzes = deployment.connect("quiz").stub(QuizzesServiceStub)
        trainer = deployment.connect("trainer")
        request = pb.CreateRatingTaskRequest(
            quiz=task,
            images=send_photos(trainer, images),
            attributes=names,
            pictured_people_consented=True,
            points=points or 0,
            faces_per_rater=faces_per_rater or 0,
            title=title,
            consent=consent,
        )
        result = run_job(trainer, trainer.stub(RatingTasksServiceStub).CreateRatingTask, request)
        if result["left_out"]:
            warn(result["left_out"])
        if publish:
            quizzes.PublishQuiz(PublishQuizRequest(quiz=task))
        link = deployment.link(f"/q/{task}") or f"/q/{task}"
    if as_json:
        print_json({**result, "published": publish, "link": link})
        return
    say(f"Made the rating task {task}. Once it is published, anyone who opens {link} can rate, and so see, the faces.")
    if not publish:
        remark(f"Next: pictrait quiz publish {task}")
    remark(f"To see how the raters agree: pictrait faces ratings {task}")


@app.command()
def ratings(
    task: TaskName,
    target: Annotated[float, text("R", "The reliability that the faces' mean ratings should reach.")] = 0.8,
    out: Annotated[Path | None, file_to_write("Also write the ratings to this CSV file.")] = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Say how well a task's raters agree. It also estimates how many more are needed."""
    check_extension(out, ".csv")
    with calling(server, RatingTasksServiceStub, "trainer", "quiz") as tasks:
        report = tasks.GetRaterAgreement(pb.GetRaterAgreementRequest(quiz=task, target=target))
        if out:
            save(out, _table_of_ratings(tasks, task))
            remark(f"Wrote {out}.")
    if as_json:
        print_json(report)
        return
    header = ("attribute", "raters", "faces", "ratings a face", "ICC(1,1)", "ICC(1,k) (95% interval)", "more raters")
    show_table(header, [_row(each, report.faces) for each in report.attributes])
    if report.raters_left_out:
        say(f"Raters left out for giving every face the same answer: {report.raters_left_out}.")
    say(_advice(report))


def add_answers(photos: RatedPhotos, task: str, faces_service: Connection, server: str | None) -> None:
    """Sends the task's ratings to the faces service, as one more table."""
    with calling(server, RatingTasksServiceStub, "trainer", "quiz") as tasks:
        report = tasks.GetRaterAgreement(pb.GetRaterAgreementRequest(quiz=task))
        if not any(each.raters for each in report.attributes):
            raise PreconditionError(f'The task "{task}" has no ratings yet. See `pictrait quiz stats {task}`.')
        table = b"".join(_table_of_ratings(tasks, task))
    if report.more_raters or not report.HasField("more_raters"):
        warn(_advice(report))
    photos.ratings.extend(upload(faces_service, [(f"{task}-ratings.csv", table)]))
    # With the scale declared, a rare extreme is not taken for a code for a missing answer.
    photos.ranges.extend(f"{each.name}=1:{report.points}" for each in report.attributes if each.raters)


def _table_of_ratings(tasks: RatingTasksServiceStub, task: str) -> Iterator[bytes]:
    return (part.chunk for part in tasks.ExportRatings(pb.ExportRatingsRequest(quiz=task)))


def _row(row: pb.AttributeAgreement, faces: int) -> list[object]:
    cells: list[object] = [row.name, row.raters, f"{row.faces} of {faces}", f"{row.ratings_per_face:.1f}"]
    if row.HasField("icc"):
        cells += [f"{row.icc:.2f}", f"{row.reliability:.2f} ({row.reliability_low:.2f} to {row.reliability_high:.2f})"]
    if row.HasField("more_raters"):
        cells.append(row.more_raters)
    return cells


def _advice(report: pb.RaterAgreement) -> str:
    goal = f"a reliability of {report.target:g}"
    if not report.HasField("more_raters"):
        unknown = ", ".join(each.name for each in report.attributes if not each.HasField("more_raters"))
        return f"How many more raters are needed cannot be told yet: no agreement has been seen on {unknown}."
    if report.more_raters:
        return f"About {report.more_raters:,} more raters are needed for {goal} on every attribute."
    return f"Every attribute's mean ratings have reached {goal}."
