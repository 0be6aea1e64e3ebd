"""Which quizzes and versions there are, and which of them respondents get."""

from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.quiz.v1 import quizzes_pb2 as pb
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.cli.deployment import calling, connected, reach
from pictrait.cli.job_progress import every
from pictrait.cli.options import Json, QuizName, Server, VersionNumber, file_to_write
from pictrait.cli.output import as_dict, remark, say, show_list, show_result, warn
from pictrait.cli.output_files import save
from pictrait.cli.uploads import send_file
from pictrait.runtime.channels import LONG_CALL_SECONDS

app = typer.Typer()


@app.command()
def publish(
    quiz: QuizName,
    version: VersionNumber = None,
    listed: Annotated[bool | None, typer.Option(help="Show the quiz, and how it was built, on the home page.")] = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Make a version the one that respondents get. Attempts under way stay on theirs."""
    request = pb.PublishQuizRequest(quiz=quiz, version=version or 0, listed=listed, validate_only=True)
    with reach(server, "quiz") as deployment:
        quizzes = deployment.connect("quiz").stub(QuizzesServiceStub)
        for warning in quizzes.PublishQuiz(request).warnings:
            warn(warning)
        request.validate_only = False
        published = quizzes.PublishQuiz(request, timeout=LONG_CALL_SECONDS).quiz
        link = deployment.link(f"/q/{quiz}")
    where = link or f"/q/{quiz}, once you run `pictrait serve`"
    state = "published, but closed," if published.closed_by else "live"
    sentence = f"Version {published.live_version} of {quiz} is {state} at {where}"
    show_result({**as_dict(published), "url": link}, as_json, sentence)


@app.command()
def rollback(quiz: QuizName, as_json: Json = False, server: Server = None) -> None:
    """Make the version that was live before live again."""
    with calling(server, QuizzesServiceStub, "quiz") as quizzes:
        rolled_back = quizzes.RollBackQuiz(pb.RollBackQuizRequest(quiz=quiz))
    show_result(rolled_back, as_json, f"Version {rolled_back.live_version} of {quiz} is {_state(rolled_back)}.")


@app.command()
def unpublish(quiz: QuizName, as_json: Json = False, server: Server = None) -> None:
    """Stop new attempts. Those under way can finish."""
    with calling(server, QuizzesServiceStub, "quiz") as quizzes:
        unpublished = quizzes.UnpublishQuiz(pb.UnpublishQuizRequest(quiz=quiz))
    show_result(unpublished, as_json, f"{quiz} takes no new attempts.")


@app.command("list")
def list_quizzes(as_json: Json = False, server: Server = None) -> None:
    """List the quizzes and their versions."""
    with calling(server, QuizzesServiceStub, "quiz") as quizzes:
        found = every(quizzes.ListQuizzes, pb.ListQuizzesRequest(), "quizzes")
        show_list(found, as_json, ("quiz", "version", "", "started", "finished"), _version_rows)


@app.command()
def pack(
    quiz: QuizName,
    out: Annotated[Path, file_to_write("The file to write, such as quiz.pictrait.")],
    version: VersionNumber = None,
    server: Server = None,
) -> None:
    """Write a version as one file, for another lab. It holds the pictures and the scoring weights."""
    with calling(server, QuizzesServiceStub, "quiz") as quizzes:
        parts = quizzes.ExportVersion(pb.ExportVersionRequest(quiz=quiz, number=version or 0))
        save(out, (part.chunk for part in parts))
    remark(f"Wrote {out}.")


@app.command()
def unpack(
    quiz: QuizName,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, help="What `pictrait quiz pack` wrote.")
    ],
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Add the version in a file to a quiz, new or not."""
    with connected(server, "quiz") as connection:
        request = pb.ImportVersionRequest(quiz=quiz, file=send_file(connection, file))
        version = connection.stub(QuizzesServiceStub).ImportVersion(request, timeout=LONG_CALL_SECONDS)
    show_result({"quiz": quiz, "version": version.number}, as_json, f"Added version {version.number} of {quiz}.")
    remark(f"\nNext: pictrait quiz publish {quiz}")


@app.command()
def delete(
    quiz: QuizName,
    force: Annotated[bool, typer.Option("--force", help="Delete it even if it has attempts.")] = False,
    server: Server = None,
) -> None:
    """Delete a quiz with its versions and pictures."""
    with calling(server, QuizzesServiceStub, "quiz") as quizzes:
        quizzes.DeleteQuiz(pb.DeleteQuizRequest(quiz=quiz, force=force))
    say(f"Deleted the quiz {quiz}.")


def _state(quiz: pb.Quiz) -> str:
    """Of its published version."""
    return {"": "live", "quota": "full"}.get(quiz.closed_by, "closed")


def _version_rows(quiz: pb.Quiz) -> list[tuple[object, ...]]:
    return [
        (quiz.name, each.number, _state(quiz) * (each.number == quiz.live_version), each.started, each.finished)
        for each in quiz.versions
    ]
