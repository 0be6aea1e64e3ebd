"""Importing, simulating and keeping studies."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.cli.deployment import calling, connected, reach
from pictrait.cli.interruption import uninterrupted
from pictrait.cli.job_progress import every, run_job
from pictrait.cli.options import (
    Captions,
    ImageFolder,
    Json,
    OutFolder,
    Seed,
    Server,
    StudyName,
    file_to_read,
    names_in,
    number,
    photo_folder,
    text,
)
from pictrait.cli.output import as_dict, local_time, print_json, remark, say, show_list, show_result, show_table, warn
from pictrait.cli.output_files import download
from pictrait.cli.table_options import Describe, IdColumn, Missing, Poles, Ranges, trait_words
from pictrait.cli.uploads import send_file, send_photos, send_questionnaire
from pictrait.runtime.channels import LONG_CALL_SECONDS
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.names import checked_name

app = typer.Typer()

_SIMULATED_TABLES = ("people.csv", "favorites.csv", "ratings.csv")


@app.command("import")
def import_study(
    name: StudyName,
    people: Annotated[Path, file_to_read("A table with `person` and a column for each trait.")],
    images: Annotated[Path | None, photo_folder("A folder of photos. Without it, those that the study has.")] = None,
    favorites: Annotated[Path | None, file_to_read("A table with `person` and `image`.")] = None,
    ratings: Annotated[Path | None, file_to_read("A table with `person`, `image` and `rating`.")] = None,
    traits: Annotated[
        list[str] | None, text("A,B", "The traits. By default all numeric columns but age, gender, ids and dates.")
    ] = None,
    covariates: Annotated[
        list[str] | None, text("A,B", "Columns by which reports compare groups, beside age and gender.")
    ] = None,
    ignore: Annotated[list[str] | None, text("A,B", "Columns to leave out.")] = None,
    id_column: IdColumn = "",
    missing: Missing = None,
    ranges: Ranges = None,
    questionnaire: Annotated[
        str, text("NAME", "Score columns of items by this questionnaire, or by a table of your own items.")
    ] = "",
    items: Annotated[
        list[str] | None, text("A,B", "The columns of its items, in order. By default found by their numbers.")
    ] = None,
    describe: Describe = None,
    poles: Poles = None,
    captions: Captions = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a study of this name.")] = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Import people's trait scores and preferences, with the photos. Tables may be CSV, Excel, SPSS or Stata."""
    checked_name(name, "study")
    if (favorites is None) == (ratings is None):
        raise InvalidInputError("Give either --favorites or --ratings.")
    # The quiz service holds the held-out rows of the people who are replaced.
    helpers = ["concepts", "quiz"] if replace else ["concepts"]
    with reach(server, "trainer", *helpers) as deployment:
        connection = deployment.connect("trainer")
        request = pb.ImportStudyRequest(
            study=name,
            images=send_photos(connection, images) if images else [],
            people=send_file(connection, people),
            favorites=send_file(connection, favorites),
            ratings=send_file(connection, ratings),
            captions=send_file(connection, captions),
            traits=names_in(*traits or ()),
            covariates=names_in(*covariates or ()),
            ignored=names_in(*ignore or ()),
            id_column=id_column,
            missing=missing,
            ranges=ranges,
            questionnaire=send_questionnaire(connection, questionnaire) if questionnaire else None,
            items=names_in(*items or ()),
            trait_words=trait_words(describe or [], poles or []),
            replace=replace,
        )
        for service in helpers:
            deployment.connect(service)
        trainer = connection.stub(TrainerServiceStub)
        run_job(connection, trainer.ImportStudy, request)
        _show(trainer.GetStudy(pb.GetStudyRequest(study=name)), as_json)


@app.command()
def columns(
    people: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False, help="A table of people.")],
    id_column: IdColumn = "",
    as_json: Json = False,
    server: Server = None,
) -> None:
    """List the columns of a table of people. Each has the role that `study import` would give it."""
    with connected(server, "trainer") as connection:
        request = pb.ListColumnsRequest(people=send_file(connection, people), id_column=id_column)
        found = connection.stub(TrainerServiceStub).ListColumns(request, timeout=LONG_CALL_SECONDS)
    for note in found.notes:
        remark(note)
    show_list(
        found.columns,
        as_json,
        ("column", "role", "filled", "least", "greatest", "why"),
        lambda column: [(column.name, column.role, f"{column.filled:,}", *_ends(column), column.reason)],
    )


@app.command()
def simulate(
    images: ImageFolder,
    out: OutFolder,
    people: Annotated[int, number("How many people to invent.")] = 1000,
    signal: Annotated[
        float, typer.Option(metavar="R", min=0, max=1, help="The correlation of a trait with its taste.")
    ] = 0.7,
    seed: Seed = 0,
    ratings: Annotated[bool, typer.Option("--ratings", help="Also write everyone's rating of every photo.")] = False,
    server: Server = None,
) -> None:
    """Write the tables of simulated people, for `study import`.

    Their Big Five traits are linked to their taste in these photos. Another seed gives other people from the same
    population.
    """
    for name in _SIMULATED_TABLES:
        _refuse_real_data(out / name)
    with reach(server, "trainer", "concepts") as deployment:
        connection = deployment.connect("trainer")
        photos = send_photos(connection, images)
        request = pb.SimulateStudyRequest(images=photos, people=people, signal=signal, seed=seed, ratings=ratings)
        deployment.connect("concepts")
        result = run_job(connection, connection.stub(TrainerServiceStub).SimulateStudy, request)
        tables = sorted(name for name in _SIMULATED_TABLES if name in result)
        # The tables of two simulations must not end up side by side.
        with uninterrupted():
            for name in tables:
                download(connection, result[name], out / name)
    for error in result["left_out"].splitlines():
        warn(f"Left out: {error}")
    say(f"Wrote {people:,} simulated people to {out}: {', '.join(tables)}.")
    say(f"Planted at a correlation of {signal:g}: {result['link']}.")


@app.command()
def create(name: StudyName, as_json: Json = False, server: Server = None) -> None:
    """Start an empty study. `study add` and `study import` do this themselves."""
    with calling(server, TrainerServiceStub, "trainer") as trainer:
        study = trainer.CreateStudy(pb.CreateStudyRequest(study=name))
    show_result(_record(study), as_json, f"Created the study {name}.")


@app.command()
def group(
    name: StudyName,
    by: Annotated[str, text("concept|folder", "What the pictures show, or the folder that they came in.")],
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Choose what the pictures of a question share."""
    with calling(server, TrainerServiceStub, "trainer") as trainer:
        study = trainer.UpdateStudy(pb.UpdateStudyRequest(study=name, grouping=by))
    show_result(_record(study), as_json, f"{name} is grouped by {study.grouping}.")


@app.command()
def show(name: StudyName, as_json: Json = False, server: Server = None) -> None:
    """Print a study's size and traits."""
    with calling(server, TrainerServiceStub, "trainer") as trainer:
        _show(trainer.GetStudy(pb.GetStudyRequest(study=name)), as_json)


@app.command("list")
def list_studies(as_json: Json = False, server: Server = None) -> None:
    """List the studies."""
    with calling(server, TrainerServiceStub, "trainer") as trainer:
        studies = list(every(trainer.ListStudies, pb.ListStudiesRequest(), "studies"))
    if as_json:
        for study in studies:
            print_json(_record(study))
    else:
        rows = [(each.name, _size(each), each.build_count, local_time(each.create_time)) for each in studies]
        show_table(("study", "size", "builds", "created"), rows)


@app.command()
def delete(name: StudyName, server: Server = None) -> None:
    """Delete a study with its people and files. Its calibrations close, and quizzes built from it go on working."""
    with calling(server, TrainerServiceStub, "trainer", "quiz") as trainer:
        trainer.DeleteStudy(pb.DeleteStudyRequest(study=name))
    say(f"Deleted the study {name}.")


def _refuse_real_data(table: Path) -> None:
    if table.exists():
        with table.open("rb") as opened:
            if b"simulated-" not in opened.read(1000):
                raise InvalidInputError(f"{table} exists and holds no simulated people. Choose another folder.")


def _record(study: pb.Study) -> dict[str, Any]:
    record = as_dict(study)
    return {**record, "traits": {trait.pop("name"): trait for trait in record["traits"]}}


def _ends(values: pb.TraitSummary | pb.Column) -> tuple[str, str]:
    return (f"{values.least:g}", f"{values.greatest:g}") if values.HasField("least") else ("", "")


def _size(study: pb.Study) -> str:
    images = f"{study.images:,} images" + f" ({study.excluded_images:,} excluded)" * bool(study.excluded_images)
    if not study.people:
        return images
    people = "simulated people" if study.simulated else "people"
    return f"{study.people:,} {people}, {images}, {study.preferences:,} {study.preference_kind}"


def _show(study: pb.Study, as_json: bool) -> None:
    for note in study.notes:
        remark(note)
    if as_json:
        print_json(_record(study))
        return
    say(f"Study {study.name}: {_size(study)}.")
    if study.covariates:
        say(f"Covariates: {', '.join(study.covariates)}.")
    for one in study.calibrations:
        say(f"Calibration: {one.quiz}, version {one.version}, with {one.questionnaire}{', simulated' * one.simulated}.")
    if rows := [
        (trait.name, f"{trait.people:,}", f"{trait.mean:.2f}", f"{trait.sd:.2f}", *_ends(trait))
        for trait in study.traits
    ]:
        say()
        show_table(("trait", "people", "mean", "SD", "least", "greatest"), rows)
