"""What the commands on faces share."""

from pathlib import Path
from typing import Annotated

import typer

from pictrait.api.faces.v1 import models_pb2 as pb
from pictrait.cli.options import file_to_read, names_in, number, text
from pictrait.cli.uploads import send_file, send_photos
from pictrait.runtime.channels import Connection

ModelName = Annotated[str, typer.Argument(metavar="MODEL", help="The face model's name.")]
Model = Annotated[str, text("NAME", "The face model, from `faces list`.")]
ModelVersion = Annotated[int | None, number("The model's version. By default the live one.")]
Cropped = Annotated[bool, typer.Option("--cropped", help="Each picture is already cropped to one upright face.")]
Ratings = Annotated[list[Path], file_to_read("A table of ratings. Can be repeated.")]
Attributes = Annotated[
    list[str] | None,
    text("A,B", "The attributes to use; by default all. For a table with a column for each image, what was judged."),
]


def send_rated_photos(
    connection: Connection,
    images: Path,
    ratings: list[Path],
    attributes: list[str] | None,
    cropped: bool,
    missing: list[str] | None,
    ranges: list[str] | None,
) -> pb.RatedPhotos:
    return pb.RatedPhotos(
        images=send_photos(connection, images),
        ratings=filter(None, [send_file(connection, table) for table in ratings]),
        attributes=names_in(*attributes or ()),
        cropped=cropped,
        missing=missing,
        ranges=ranges,
    )


def r_with_interval(row: pb.AttributeAccuracy | pb.AttributeEvaluation) -> str:
    return f"{row.r:.2f} ({row.r_low:.2f} to {row.r_high:.2f})"
