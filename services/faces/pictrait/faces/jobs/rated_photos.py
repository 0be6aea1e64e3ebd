"""From a request's uploaded tables and photos to rated crops."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pictrait.api.faces.v1.models_pb2 import RatedPhotos
from pictrait.faces.finding.geometry import USUAL_FRAMING, Framing, Pixels
from pictrait.faces.jobs.workbench import Workbench
from pictrait.faces.predict import SHORT_SIDE
from pictrait.faces.ratings.rated import RatedFaces
from pictrait.faces.ratings.reading import read_rated_faces
from pictrait.faces.scorer.backbone import Backbone
from pictrait.faces.scorer.remembering import remembering
from pictrait.faces.training_set import TrainingSet, gather
from pictrait.imaging.decode import decode
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import part_of
from pictrait.tables.declarations import parse_declarations
from pictrait.tables.table import quoted


def read_ratings(bench: Workbench, photos: RatedPhotos, job: RunningJob) -> RatedFaces:
    """This comes first: a table's mistakes are found in a moment, and the photos may take an hour."""
    job.progress(0, "Reading the ratings")
    return ratings_in(bench, photos)


def ratings_in(bench: Workbench, photos: RatedPhotos) -> RatedFaces:
    limit, chosen = bench.settings.max_table_bytes, photos.attributes
    tables = {table.name: bench.files.read(table, limit) for table in photos.ratings}
    names = [image.name for image in photos.images]
    rated = read_rated_faces(tables, names, chosen, limit, parse_declarations(photos.missing, photos.ranges))
    rated = rated.joining_copies([image.sha256 for image in photos.images]).usable(", ".join(tables))
    for name in chosen:
        if name.casefold() not in map(str.casefold, rated.attributes):
            raise InvalidInputError(
                f"{', '.join(tables)}: {quoted(name)} is not among the attributes that can be used: "
                f"{', '.join(rated.attributes)}. {' '.join(rated.notes)}".strip()
            )
    return with_only(rated, chosen) if chosen else rated


def with_only(rated: RatedFaces, names: Sequence[str]) -> RatedFaces:
    """These attributes, and the faces that are rated on any of them."""
    wanted = {name.casefold() for name in names}
    kept = {name: one for name, one in zip(rated.attributes, rated.singles, strict=True) if name.casefold() in wanted}
    rated = replace(rated, attributes=list(kept), singles=list(kept.values()))
    return rated.where(np.isfinite(rated.means).sum(axis=1) > 0)


def job_backbone(bench: Workbench, job: RunningJob) -> tuple[Backbone, str]:
    """One that repeats nothing that an earlier run of the job computed, and the digest of its weights."""
    backbone, weights = bench.backbone.blocking(lambda doing: job.progress(0, doing))
    return remembering(backbone, weights, bench.checkpoints(job.id)), weights


def crop_faces(
    bench: Workbench,
    photos: RatedPhotos,
    rated: RatedFaces,
    backbone: Backbone,
    job: RunningJob,
    share: float,
    framing: Framing = USUAL_FRAMING,
) -> TrainingSet:
    """share: of the whole job's progress."""
    files, settings = {image.name: image for image in photos.images}, bench.settings

    def load(name: str) -> Pixels:
        limit = settings.max_image_bytes
        data = bench.files.read(files[name], limit)
        return decode(data, name, short_side=SHORT_SIDE, max_bytes=limit, max_pixels=settings.max_image_pixels).pixels

    return gather(
        rated,
        list(files),
        load,
        backbone,
        cropped=photos.cropped,
        framing=framing,
        checkpoints=bench.checkpoints(job.id),
        progress=part_of(job.progress, 0, share),
    )
