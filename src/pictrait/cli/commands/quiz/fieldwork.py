"""Running a quiz with participants, and bringing their answers back."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from pictrait.api.quiz.v1 import fieldwork_pb2
from pictrait.api.quiz.v1 import quizzes_pb2 as pb
from pictrait.api.quiz.v1.fieldwork_pb2_grpc import FieldworkServiceStub
from pictrait.api.quiz.v1.quizzes_pb2_grpc import QuizzesServiceStub
from pictrait.api.quiz.v1.wording_pb2 import Wording
from pictrait.cli.deployment import calling, connected
from pictrait.cli.held_out_export import HELD_OUT, held_out_chunks
from pictrait.cli.options import Json, QuizName, Server, VersionNumber, check_extension, file_to_write, number, text
from pictrait.cli.output import as_dict, local_time, print_bytes, print_json, remark, say, show_result, show_table
from pictrait.cli.output_files import save
from pictrait.runtime.errors import InvalidInputError

app = typer.Typer()

AttemptId = Annotated[str | None, text("ID", "The attempt's id.")]
ParticipantId = Annotated[str | None, text("ID", "Or its participant's id.")]

# A calibration has a form for every few people.
_FORMS_SHOWN = 2

# A printed quota or retention of 0 would seem to admit nobody, or to erase at once.
_MEANING_OF_ZERO = {"quota": "no limit", "unfinished_days": "never erased", "retention_days": "never erased"}

_TIME_FORMATS = ["%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M%z"]
_TIME_HELP = "When to close, as in 2030-05-31 or 2030-05-31T18:00. It is local time unless it ends as in +0200."


@app.command()
def preview(
    quiz: QuizName,
    version: VersionNumber = None,
    form: Annotated[str, text("ID", "The form to take, such as B. By default the first.")] = "",
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Start a trial attempt, to answer through the API.

    It works on any version, and never counts as data. To try a quiz in a browser, use the console.
    """
    with calling(server, FieldworkServiceStub, "quiz") as field:
        attempt = field.StartPreview(fieldwork_pb2.StartPreviewRequest(quiz=quiz, version=version or 0, form=form))
    show_result(attempt, as_json, f"Attempt: {attempt.id}\nToken: {attempt.token}")


@app.command()
def fieldwork(
    quiz: QuizName,
    participant_ids: Annotated[str | None, text("MODE", "Whether ids are stored: off, optional or required.")] = None,
    participant_parameter: Annotated[str | None, text("NAME", "The link's parameter that holds the id.")] = None,
    retakes: Annotated[
        bool | None, typer.Option("--retakes/--no-retakes", help="Whether a participant id may start again.")
    ] = None,
    link_parameters: Annotated[
        list[str] | None, text("NAME", "A further parameter of the link to store. Can be repeated.")
    ] = None,
    redirect_urls: Annotated[list[str] | None, text("URL", "Where to go at the end. Can be repeated.")] = None,
    quota: Annotated[int | None, number("Close once this many have finished.", 0)] = None,
    close_time: Annotated[datetime | None, typer.Option(metavar="TIME", formats=_TIME_FORMATS, help=_TIME_HELP)] = None,
    closed: Annotated[bool | None, typer.Option("--closed/--open", help="Close or open the quiz by hand.")] = None,
    closed_message: Annotated[str | None, text("TEXT", "What to tell those who come too late.")] = None,
    allowed_origins: Annotated[
        list[str] | None, text("URL", "A site or app that may embed the quiz. Can be repeated.")
    ] = None,
    unfinished_days: Annotated[int | None, number("Erase unfinished attempts after this many idle days.", 0)] = None,
    retention_days: Annotated[int | None, number("Erase every attempt this many days after its start.", 0)] = None,
    reset: Annotated[list[str] | None, text("SETTING", "Put it back to its default. Can be repeated.")] = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Print or change a quiz's fieldwork settings."""
    changes: Any = fieldwork_pb2.Fieldwork(
        participant_ids=participant_ids,
        participant_parameter=participant_parameter,
        retakes=retakes,
        link_parameters=link_parameters,
        redirect_urls=redirect_urls,
        quota=quota,
        closed=closed,
        closed_message=closed_message,
        allowed_origins=allowed_origins,
        unfinished_days=unfinished_days,
        retention_days=retention_days,
    )
    if close_time:
        changes.close_time.FromDatetime(close_time.astimezone())
    mask = [field.name for field, _ in changes.ListFields()] + [name.replace("-", "_") for name in reset or ()]
    with calling(server, FieldworkServiceStub, "quiz") as field:
        if mask:
            field.UpdateFieldwork(fieldwork_pb2.UpdateFieldworkRequest(quiz=quiz, fieldwork=changes, update_mask=mask))
        settings = as_dict(field.GetFieldwork(fieldwork_pb2.GetFieldworkRequest(quiz=quiz)))
    rows = [(name, _setting_in_words(name, value)) for name, value in settings.items()]
    print_json(settings) if as_json else show_table(("setting", "value"), rows)


def _setting_in_words(name: str, value: Any) -> str:
    if name in _MEANING_OF_ZERO and value == 0:
        return f"0 ({_MEANING_OF_ZERO[name]})"
    return " ".join(value) if isinstance(value, list) else str(value)


@app.command()
def wording(
    quiz: QuizName,
    title: Annotated[str | None, text("TEXT", "The title that respondents see from now on.")] = None,
    consent: Annotated[str | None, text("TEXT", "What respondents agree to from now on.")] = None,
    version: Annotated[int | None, number("The version. By default the live one.")] = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Print or correct the title and consent text. What earlier respondents agreed to stays on record."""
    with calling(server, FieldworkServiceStub, "quiz") as field:
        if title is None and consent is None:
            wordings = field.GetWording(fieldwork_pb2.GetWordingRequest(quiz=quiz, version=version or 0))
        else:
            request = fieldwork_pb2.UpdateWordingRequest(quiz=quiz, version=version or 0, title=title, consent=consent)
            wordings = field.UpdateWording(request)
    show_result(wordings, as_json, _in_words(wordings.in_force))


@app.command()
def stats(
    quiz: QuizName,
    version: Annotated[int | None, number("The version to count. By default the live one.")] = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Count starts, finishes and flags. It also gives each question's drop-off and option shares."""
    with calling(server, FieldworkServiceStub, "quiz") as field:
        counted = field.GetStatistics(fieldwork_pb2.GetStatisticsRequest(quiz=quiz, version=version or 0))
        if as_json:
            print_json(counted)
            return
        totals = field.GetStatistics(fieldwork_pb2.GetStatisticsRequest(quiz=quiz, all_versions=True))
    if totals.started != counted.started:
        say(f"All versions: {totals.started} started, {totals.finished} finished.")
    say(f"Version {counted.version}: {counted.started} started, {counted.finished} finished.")
    if counted.expired:
        say(f"{counted.expired} of them have expired, and are left out of the times, flags and option shares.")
    if counted.closed_by:
        say(f"The quiz takes no new attempts ({counted.closed_by}).")
    if counted.HasField("median_seconds"):
        flags = ", ".join(f"{count} {flag}" for flag, count in sorted(counted.flags.items()))
        say(f"Median time {counted.median_seconds:.0f} s. {counted.flagged} flagged: {flags}.")
        say(f"Fit ratings from 1 to 7: {' '.join(map(str, counted.fit_ratings))}")
    rows = [
        (each.form, each.question_id, each.answered, each.stopped, " ".join(f"{one.share:.0%}" for one in each.options))
        for each in counted.questions
    ]
    if (forms := len({each.form for each in counted.questions})) > _FORMS_SHOWN:
        say(f"It has {forms} forms. --json gives each one's questions.")
    else:
        show_table(("form", "question", "answered", "stopped", "option shares"), rows)


@app.command()
def export(
    quiz: QuizName,
    layout: Annotated[
        str, text("LAYOUT", "wide (a row for each attempt), long (for each picture shown), codebook or held-out.")
    ] = "wide",
    version: Annotated[
        int | None, number("Only this version. By default every one, or for held-out the newest.")
    ] = None,
    out: Annotated[Path | None, file_to_write("The CSV file. By default standard output.")] = None,
    server: Server = None,
) -> None:
    """Write the attempts as CSV. It holds their answers and all scores, each flagged as validated or not.

    The layout held-out has instead a row for each person behind the report, from which its r can be recomputed.
    """
    check_extension(out, ".csv")
    with connected(server, "quiz") as connection:
        if layout == HELD_OUT:
            chunks = held_out_chunks(connection, quiz, version or 0)
        else:
            request = pb.ExportAttemptsRequest(quiz=quiz, layout=layout, version=version or 0)
            chunks = (part.chunk for part in connection.stub(QuizzesServiceStub).ExportAttempts(request))
        save(out, chunks) if out else print_bytes(chunks)
    if out:
        remark(f"Wrote {out}.")


@app.command("attempt")
def show_attempt(
    quiz: QuizName,
    attempt: AttemptId = None,
    participant_id: ParticipantId = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Print one attempt. It has the answers, the scores and the consent text that was agreed to."""
    request = pb.FindAttemptRequest(quiz=quiz, **_one_id(attempt, participant_id))
    with calling(server, QuizzesServiceStub, "quiz") as quizzes:
        found = quizzes.FindAttempt(request)
    if as_json:
        print_json(found)
        return
    record = found.attempt
    end = f"finished {local_time(record.finish_time)}" if record.HasField("finish_time") else "not finished"
    say(f"Attempt {record.id}" + (f" of participant {record.participant_id}" if record.participant_id else ""))
    say(f"Form {record.form}, started {local_time(record.consent_time)}, {end}.")
    say(f"Flags: {', '.join(record.flags) or 'none'}")
    if record.evidence == "simulated":
        say("The quiz was built on simulated people, so the scores mean nothing about the respondent.")
    say(_in_words(found.agreed_to))
    answers = [(each.question_id, " ".join(each.chosen), each.milliseconds) for each in record.answers]
    show_table(("question", "chosen", "milliseconds"), answers)
    scores = [
        (trait, f"{one.score:.2f}", f"{one.low:.2f} to {one.high:.2f}", "yes" if one.validated else "no")
        for trait, one in sorted(record.scores.items())
    ]
    if scores:
        show_table(("trait", "score", "90% interval", "validated"), scores)
    if record.leans:
        leans = [(trait, f"{lean:+.2f}") for trait, lean in sorted(record.leans.items())]
        show_table(("trait", "untested lean, from -1 to 1"), leans)


@app.command()
def erase(
    quiz: QuizName, attempt: AttemptId = None, participant_id: ParticipantId = None, server: Server = None
) -> None:
    """Erase one attempt, or all of a participant's. Use it for someone who withdraws, or has to start again."""
    request = pb.EraseAttemptRequest(quiz=quiz, **_one_id(attempt, participant_id))
    with calling(server, QuizzesServiceStub, "quiz") as quizzes:
        quizzes.EraseAttempt(request)
    say("Erased the attempt.")


def _one_id(attempt: str | None, participant_id: str | None) -> dict[str, str]:
    given = {name: value for name, value in (("attempt", attempt), ("participant_id", participant_id)) if value}
    if len(given) != 1:
        raise InvalidInputError("Give either --attempt or --participant-id.")
    return given


def _in_words(texts: Wording) -> str:
    return f"Version {texts.version}, revision {texts.revision}\nTitle: {texts.title}\nConsent: {texts.consent}"
