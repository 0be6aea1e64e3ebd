"""Restyles any number of uploaded photos, a few in each call."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import PurePosixPath

from pictrait.api.files.v1.files_pb2 import File
from pictrait.api.trainer.v1.trainer_pb2 import RestyleImagesRequest
from pictrait.api.trainer.v1.trainer_pb2_grpc import TrainerServiceStub
from pictrait.cli.output import progress_bar
from pictrait.runtime.channels import LONG_CALL_SECONDS, Connection

_PHOTOS_PER_CALL = 16


def restyled(trainer: Connection, photos: Sequence[File], styles: int, seed: int) -> tuple[list[File], list[str]]:
    """The pictures made, and an error for each unreadable photo. With no photos, the trainer's samples are used."""
    batches: list[list[File]] = [[]]
    # cat.jpg and cat.png go in one call, where the trainer can see that their variants need different names.
    for _, alike in groupby(sorted(photos, key=_stem), _stem):
        if len(batches[-1]) >= _PHOTOS_PER_CALL:
            batches.append([])
        batches[-1] += alike
    files, errors = [], []
    with progress_bar() as progress:
        for done, batch in enumerate(batches):
            progress(done / len(batches), "Restyling photos")
            request = RestyleImagesRequest(images=batch, styles=styles, seed=seed)
            response = trainer.stub(TrainerServiceStub).RestyleImages(request, timeout=LONG_CALL_SECONDS)
            files += list(response.images)
            errors += list(response.errors)
    return files, errors


def _stem(photo: File) -> str:
    return str(PurePosixPath(photo.name).with_suffix("")).casefold()
