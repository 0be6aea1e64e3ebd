"""Evaluations of a face model, and the paper's experiments."""

from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.faces.v1 import models_pb2 as pb
from pictrait.api.faces.v1.models_pb2_grpc import FaceModelsServiceStub
from pictrait.cli.commands.faces.confirming import Yes, confirm_attributes
from pictrait.cli.commands.faces.options import (
    Attributes,
    Cropped,
    ModelName,
    ModelVersion,
    Ratings,
    r_with_interval,
    send_rated_photos,
)
from pictrait.cli.deployment import calling, connected
from pictrait.cli.job_progress import every, run_job
from pictrait.cli.options import ImageFolder, Json, OutFolder, Server, number
from pictrait.cli.output import local_time, print_json, say, show_list, show_table, warn
from pictrait.cli.output_files import download
from pictrait.cli.table_options import Missing, Ranges
from pictrait.runtime.channels import Connection

app = typer.Typer()

ReportId = Annotated[str, typer.Argument(metavar="REPORT", help="The report's id, from `faces reports`.")]


@app.command()
def evaluate(
    name: ModelName,
    images: ImageFolder,
    ratings: Ratings,
    attributes: Attributes = None,
    cropped: Cropped = False,
    missing: Missing = None,
    ranges: Ranges = None,
    version: ModelVersion = None,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Test a model on rated faces that it was not trained on. Any that it was trained on are left out."""
    with connected(server, "faces") as connection:
        stub = connection.stub(FaceModelsServiceStub)
        stub.GetFaceModel(pb.GetFaceModelRequest(model=name))  # A wrong name need not wait for the upload.
        photos = send_rated_photos(connection, images, ratings, attributes, cropped, missing, ranges)
        request = pb.EvaluateFaceModelRequest(model=name, version=version or 0, photos=photos)
        _show_report(connection, run_job(connection, stub.EvaluateFaceModel, request)["report"], Path(), as_json)


@app.command()
def paper(
    images: ImageFolder,
    ratings: Ratings,
    out: OutFolder,
    attributes: Attributes = None,
    cropped: Cropped = False,
    missing: Missing = None,
    ranges: Ranges = None,
    epochs: Annotated[int | None, number("Training epochs of each network. By default 40.", most=1000)] = None,
    yes: Yes = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Run the faces paper's experiments. It writes Tables I and II for these rated faces, as HTML and CSV.

    It trains 33 networks for each attribute, which can take hours without a GPU, and soon says how long it will take.
    """
    out.mkdir(parents=True, exist_ok=True)
    with connected(server, "faces") as connection:
        request = pb.RunFacePaperRequest(
            photos=send_rated_photos(connection, images, ratings, attributes, cropped, missing, ranges),
            epochs=epochs or 0,
        )
        stub = connection.stub(FaceModelsServiceStub)
        if not (yes or as_json):
            confirm_attributes(stub, request.photos)
        result = run_job(connection, stub.RunFacePaper, request)
        _show_report(connection, result["report"], out, as_json)


@app.command()
def reports(as_json: Json = False, server: Server = None) -> None:
    """List the reports of evaluations and experiments."""
    with calling(server, FaceModelsServiceStub, "faces") as stub:
        found = every(stub.ListFaceReports, pb.ListFaceReportsRequest(), "reports")
        header = ("report", "kind", "made", "title")
        show_list(found, as_json, header, lambda each: [(each.id, each.kind, local_time(each.create_time), each.title)])


@app.command()
def report(report_id: ReportId, out: OutFolder = Path(), as_json: Json = False, server: Server = None) -> None:
    """Print an evaluation, or write the paper's tables, again."""
    with connected(server, "faces") as connection:
        _show_report(connection, report_id, out, as_json)


@app.command()
def delete_report(report_id: ReportId, server: Server = None) -> None:
    """Delete a report."""
    with calling(server, FaceModelsServiceStub, "faces") as stub:
        stub.DeleteFaceReport(pb.DeleteFaceReportRequest(report=report_id))
    say(f"Deleted {report_id}.")


def _show_report(connection: Connection, report_id: str, out: Path, as_json: bool) -> None:
    found = connection.stub(FaceModelsServiceStub).GetFaceReport(pb.GetFaceReportRequest(report=report_id))
    targets = [out / Path(file.name).name for file in found.files]
    for file, target in zip(found.files, targets, strict=True):
        download(connection, file.sha256, target)
    for note in found.notes:
        warn(note)
    if as_json:
        print_json(found)
        return
    say(found.title)
    for target in targets:
        say(f"  {target}")
    if found.attributes:
        header = ("attribute", "faces", "r (95% interval)", "RMSE", "RMSE of the mean", "in the 90% interval")
        show_table(header, map(_evaluation_row, found.attributes))


def _evaluation_row(row: pb.AttributeEvaluation) -> tuple[object, ...]:
    errors = (f"{row.rmse:.3g}", f"{row.baseline_rmse:.3g}", f"{row.coverage:.0%}") if row.HasField("rmse") else ()
    return row.name, row.faces, r_with_interval(row), *errors
