"""Questions that only a person can answer. A command whose input or output is not a terminal asks none."""

import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from pictrait.api.faces.v1.models_pb2 import CheckRatingsRequest, RatedPhotos
from pictrait.api.faces.v1.models_pb2_grpc import FaceModelsServiceStub
from pictrait.cli.output import remark
from pictrait.runtime.errors import PreconditionError

Yes = Annotated[bool, typer.Option("--yes", help="Do not ask, at a terminal, whether the attributes may be learned.")]


def is_at_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def confirm(question: str, if_not: str) -> None:
    remark(question)
    if not typer.confirm("Confirm", err=True):
        raise PreconditionError(if_not)


def sensitive_question(attributes: Iterable[str]) -> str:
    return (
        f"The attributes are: {', '.join(attributes)}.\n"
        "Pictrait must not learn to judge race, sexual orientation, politics or religion from a face, and it knows "
        "only their English names. Are all of these about something else?"
    )


def confirm_attributes(models: FaceModelsServiceStub, photos: RatedPhotos) -> None:
    if is_at_terminal():
        found = models.CheckRatings(CheckRatingsRequest(photos=photos))
        confirm(sensitive_question(found.attributes), "Nothing was trained. Choose attributes with --attributes.")
