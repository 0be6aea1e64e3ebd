"""The job that evaluates a version on other rated faces."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pictrait.api.faces.v1.models_pb2 import EvaluateFaceModelRequest, FaceReport, RatedPhotos
from pictrait.faces.evaluate import evaluate
from pictrait.faces.jobs.rated_photos import crop_faces, job_backbone, read_ratings, with_only
from pictrait.faces.jobs.workbench import Workbench
from pictrait.faces.overlap import was_trained_on
from pictrait.faces.ratings.rated import MIN_PEOPLE, RatedFaces
from pictrait.faces.scorer.backbone import FEATURES, in_batches, select
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.inference.network import Outputs
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import part_of
from pictrait.tables.table import listed, quoted


def run(bench: Workbench, request: EvaluateFaceModelRequest, job: RunningJob) -> dict[str, str]:
    version, rated = bench.models.load(request.model, request.version), read_ratings(bench, request.photos, job)
    model = version.model
    unknown = [quoted(name) for name in rated.attributes if name.casefold() not in map(str.casefold, model.names)]
    if len(unknown) == len(rated.attributes):
        raise InvalidInputError(
            f"The ratings are of {', '.join(unknown)}, and the model knows {', '.join(model.names)}. Rename a column "
            "to match or, if the table has a column for each image, say what was judged with --attributes "
            "(`attributes` in the API)."
        )
    backbone, weights = job_backbone(bench, job)
    model.require_backbone(weights)
    share = 0.1 if request.photos.cropped else 0.6
    faces = crop_faces(bench, request.photos, with_only(rated, model.names), backbone, job, share, model.framing)
    halfway = (share + 1) / 2
    outputs = in_batches(backbone, faces.crops, progress=part_of(job.progress, share, halfway))
    mirrored = in_batches(backbone, faces.crops[:, :, ::-1], progress=part_of(job.progress, halfway, 1))
    seen = was_trained_on(model.head, outputs[FEATURES], mirrored[FEATURES])
    rated, outputs = _without_training_faces(seen, faces.rated, outputs, request.photos)
    results = evaluate(model, outputs, rated)

    tables = ", ".join(table.name for table in request.photos.ratings)
    report = FaceReport(
        id=job.id,
        kind="evaluation",
        title=f"{version.name}, version {version.number}, on {tables}",
        attributes=[{"name": name, **figures} for name, figures in results.items()],  # type: ignore[misc]
        notes=rated.notes,
    )
    if unknown:
        report.notes.append(f"The model has no score for {', '.join(unknown)}.")
    if rescaled := [quoted(name) for name, figures in results.items() if "rmse" not in figures]:
        report.notes.append(
            f"The ratings of {', '.join(rescaled)} seem to be on another scale than the model's, so only r is given."
        )
    job.commit()
    bench.reports.save(report)
    return {"report": job.id}


def _without_training_faces(
    seen: NDArray[np.bool_], rated: RatedFaces, outputs: Outputs, photos: RatedPhotos
) -> tuple[RatedFaces, Outputs]:
    """A model's scores of its own training faces, and of other photos of those people, would flatter it."""
    if not seen.any():
        return rated, outputs
    keep = ~np.isin(rated.people, rated.people[seen])
    names = listed([photos.images[image].name for image in rated.images[seen].tolist()], 10)
    finding = f"The model was trained on {seen.sum()} of the {len(seen)} photos, or on ones just like them: {names}."
    if len(np.unique(rated.people[keep])) < MIN_PEOPLE:
        raise InvalidInputError(
            f"{finding} Give photos of at least {MIN_PEOPLE} other people. "
            "`pictrait faces show` has the model's cross-validated accuracy on its own faces."
        )
    note = f"{finding} They were left out, with any other photos of the same people."
    unseen = replace(rated.where(keep), notes=[*rated.notes, note])
    return unseen.usable("The photos that the model was not trained on"), select(outputs, keep)
