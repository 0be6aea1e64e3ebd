"""Importing, simulating and keeping studies."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pictrait.api.trainer.v1 import trainer_pb2 as pb
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.cli.deployment import calling, reach
from pictrait.cli.following import every, run_job
from pictrait.cli.interruption import uninterrupted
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
from pictrait.cli.output import as_dict, local_time, print_json, remark, say, show_result, show_table, warn
from pictrait.cli.saving import download
from pictrait.cli.sending import send_file, send_photos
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
        list[str] | None, text("A,B", "The columns to use. By default all numeric ones but ids and dates.")
    ] = None,
    covariates: Annotated[list[str] | None, text("A,B", "Columns by which reports compare groups.")] = None,
    captions: Captions = None,
    replace: Annotated[bool, typer.Option("--replace", help="Replace a study of this name.")] = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Import people's trait scores and preferences, with the photos. Tables may be CSV, TSV or Excel."""
    checked_name(name, "study")
    if (favorites is None) == (ratings is None):
        raise InvalidInputError("Give either --favorites or --ratings.")
    with reach(server, "trainer", "concepts") as deployment:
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
            replace=replace,
        )
        deployment.connect("concepts")
        trainer = connection.stub(TrainerServiceStub)
        run_job(connection, trainer.ImportStudy, request)
        _show(trainer.GetStudy(pb.GetStudyRequest(study=name)), as_json)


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
    traits = {trait.name: {"mean": trait.mean, "sd": trait.sd, "people": trait.people} for trait in study.traits}
    return {**as_dict(study), "traits": traits}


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
    if rows := [(trait.name, f"{trait.people:,}", f"{trait.mean:.2f}", f"{trait.sd:.2f}") for trait in study.traits]:
        say()
        show_table(("trait", "people", "mean", "SD"), rows)
