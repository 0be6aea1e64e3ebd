"""Training and keeping face models."""

from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.faces.v1 import models_pb2 as pb
from pictrait.api.faces.v1.models_pb2_grpc import FaceModelsServiceStub
from pictrait.cli.commands.faces import rating_tasks
from pictrait.cli.commands.faces.confirming import Yes, confirm_attributes
from pictrait.cli.commands.faces.options import (
    Attributes,
    Cropped,
    ModelName,
    ModelVersion,
    r_with_interval,
    send_rated_photos,
)
from pictrait.cli.deployment import calling, connected
from pictrait.cli.job_progress import every, run_job
from pictrait.cli.options import ImageFolder, Json, Server, file_to_read, number, text
from pictrait.cli.output import local_time, print_json, say, show_list, show_result, show_table, warn
from pictrait.cli.table_options import Missing, Ranges
from pictrait.runtime.errors import InvalidInputError, NotFoundError
from pictrait.runtime.names import checked_name

app = typer.Typer()
app.add_typer(rating_tasks.app)


@app.command()
def train(
    name: ModelName,
    images: ImageFolder,
    ratings: Annotated[list[Path] | None, file_to_read("A table of ratings. Can be repeated.")] = None,
    task: Annotated[str | None, text("NAME", "Use the answers to this rating task, from `faces collect`.")] = None,
    attributes: Attributes = None,
    cropped: Cropped = False,
    missing: Missing = None,
    ranges: Ranges = None,
    terms: Annotated[str, text("TEXT", "The data's credit and license, to go with every prediction.")] = "",
    from_starter: Annotated[
        bool,
        typer.Option(
            "--from-starter",
            help="Build on the starter model, which helps with few faces. Yours inherits its terms: no commercial use.",
        ),
    ] = False,
    steps: Annotated[
        int | None,
        number("Training steps of the maps' network. Fewer are quicker; scores stay the same.", most=100_000),
    ] = None,
    yes: Yes = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Train a model on your own rated faces. Each run adds a version, and makes it live."""
    checked_name(name, "face model")
    if not (ratings or task):
        raise InvalidInputError("Give a table with --ratings, or a rating task with --task.")
    with connected(server, "faces") as connection:
        stub = connection.stub(FaceModelsServiceStub)
        photos = send_rated_photos(connection, images, ratings or [], attributes, cropped, missing, ranges)
        if task:
            rating_tasks.add_answers(photos, task, connection, server)
        if not (yes or as_json):
            confirm_attributes(stub, photos)
        request = pb.TrainFaceModelRequest(
            model=name, photos=photos, terms=terms, steps=steps or 0, from_starter=from_starter
        )
        version = int(run_job(connection, stub.TrainFaceModel, request)["version"])
        _show_version(stub.GetFaceModel(pb.GetFaceModelRequest(model=name)), version, as_json)


@app.command("list")
def list_models(as_json: Json = False, server: Server = None) -> None:
    """List the models and their versions."""
    with calling(server, FaceModelsServiceStub, "faces") as stub:
        models = every(stub.ListFaceModels, pb.ListFaceModelsRequest(), "models")
        show_list(models, as_json, ("model", "version", "trained", "attributes"), _version_rows)


@app.command()
def show(name: ModelName, version: ModelVersion = None, as_json: Json = False, server: Server = None) -> None:
    """Print a model's accuracy on held-out faces."""
    with calling(server, FaceModelsServiceStub, "faces") as stub:
        model = stub.GetFaceModel(pb.GetFaceModelRequest(model=name))
    _show_version(model, version or model.live_version, as_json)


@app.command()
def rollback(
    name: ModelName,
    version: Annotated[int | None, number("The version to make live. By default the one before.")] = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Make another version of a model live."""
    with calling(server, FaceModelsServiceStub, "faces") as stub:
        model = stub.RollBackFaceModel(pb.RollBackFaceModelRequest(model=name, version=version or 0))
    show_result(model, as_json, f"Version {model.live_version} of {name} is live.")


@app.command()
def delete(
    name: ModelName,
    version: Annotated[int | None, number("Delete only this version.")] = None,
    server: Server = None,
) -> None:
    """Delete a model with all its versions."""
    with calling(server, FaceModelsServiceStub, "faces") as stub:
        stub.DeleteFaceModel(pb.DeleteFaceModelRequest(model=name, version=version))
    say(f"Deleted version {version} of {name}." if version else f"Deleted {name}.")


def _version_rows(model: pb.FaceModel) -> list[tuple[str, ...]]:
    return [
        (
            model.name,
            f"{version.number}{' (live)' * (version.number == model.live_version)}",
            local_time(version.create_time) if version.HasField("create_time") else "",
            ", ".join(attribute.name for attribute in version.attributes),
        )
        for version in model.versions
    ]


def _show_version(model: pb.FaceModel, wanted: int, as_json: bool) -> None:
    version = next((each for each in model.versions if each.number == wanted), None)
    if version is None:
        raise NotFoundError(f'The face model "{model.name}" has no version {wanted}. See `pictrait faces list`.')
    for note in version.notes:
        warn(note)
    if as_json:
        print_json(version)
        return
    say(f"{model.name}, version {wanted}, on held-out faces:")
    rows = [
        (
            a.name,
            a.faces,
            r_with_interval(a),
            f"{a.r_squared:.2f}",
            f"{a.rmse:.3g}",
            f"{a.baseline_rmse:.3g}",
            f"{a.agreement:.2f}",
            "no" if a.unlearned else "yes",
        )
        for a in version.attributes
    ]
    header = ("attribute", "faces", "r (95% interval)", "R²", "RMSE", "RMSE of the mean", "maps' agreement", "learned")
    show_table(header, rows)
    if version.terms:
        say(version.terms)
    say("The model holds a summary of each training face. Share it only as you would share the photos.")
