"""Scoring photos, to the terminal or to a table."""

from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.faces.v1 import faces_pb2 as pb
from pictrait.cli.commands.faces.options import Cropped, Model, ModelVersion
from pictrait.cli.commands.faces.predictions import describe, notice, record
from pictrait.cli.commands.faces.scoring import Scorer
from pictrait.cli.commands.faces.tables import ScoreTable
from pictrait.cli.deployment import connected
from pictrait.cli.options import Json, PhotoPaths, Server, file_to_write
from pictrait.cli.output import print_json, remark, say
from pictrait.cli.photo_stream import expand, stream_photos
from pictrait.runtime.errors import InvalidInputError

app = typer.Typer()


@app.command()
def predict(
    paths: PhotoPaths,
    out: Annotated[Path | None, file_to_write("Write a CSV table with a row for each face.")] = None,
    model: Model = "starter",
    version: ModelVersion = None,
    cropped: Cropped = False,
    as_json: Json = False,
    server: Server = None,
) -> None:
    """Print how raters would judge each face at a glance. The first use downloads 372 MB."""
    if out and out.suffix.lower() not in (".csv", ".txt", ""):  # As in `--out *.jpg`, which would replace a photo.
        raise InvalidInputError(f"{out}: this command writes a CSV table. Give a name that ends in .csv.")
    photos, table, notices = expand(paths), ScoreTable(), dict[str, None]()

    def show(name: str, response: pb.PredictPhotosResponse) -> None:
        if out:
            table.add(name, response.prediction)
        if as_json:
            print_json(record(name, response.prediction))
            return
        notices[notice(response.prediction)] = None
        if not out:
            describe(name, response.prediction)

    def save_table() -> None:
        if out:
            table.save(out)
            remark(f"Wrote {out}. {table.counts()}")

    with connected(server, "faces") as connection:
        scorer = Scorer.prepare(connection, model, version, cropped)
        try:
            stream_photos(
                photos, scorer.max_image_bytes, scorer.predict_all, show, as_json, table.add_problem, save_table
            )
        finally:
            for line in notices:
                (remark if out else say)(line)
