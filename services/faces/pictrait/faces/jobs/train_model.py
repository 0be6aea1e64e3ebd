"""The job that trains a version."""

from pictrait.api.faces.v1.models_pb2 import TrainFaceModelRequest
from pictrait.faces.jobs.rated_photos import crop_faces, job_backbone, read_ratings
from pictrait.faces.jobs.workbench import Workbench
from pictrait.faces.model import starter_model
from pictrait.faces.scorer.prior import match_attributes
from pictrait.faces.train import train
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import part_of
from pictrait.tables.table import quoted

_FINDING_SHARE = 0.25


def run(bench: Workbench, request: TrainFaceModelRequest, job: RunningJob) -> dict[str, str]:
    number = bench.models.made_by(job.id)
    if number is None:
        rated = read_ratings(bench, request.photos, job)
        start = starter_model() if request.from_starter else None
        notes = [_note_on_starter(rated.attributes)] if start else []
        backbone, weights = job_backbone(bench, job)
        if start:
            start.require_backbone(weights)
        faces = crop_faces(bench, request.photos, rated, backbone, job, _FINDING_SHARE)
        model = train(
            faces,
            backbone,
            weights,
            terms=request.terms,
            start=start,
            steps=request.steps,
            checkpoints=bench.checkpoints(job.id),
            progress=part_of(job.progress, _FINDING_SHARE, 1),
        )
        job.commit()
        number = bench.models.add(request.model, job.id, model, faces.rated.notes + notes, new_model=request.new_model)
    return {"model": request.model, "version": str(number)}


def _note_on_starter(attributes: list[str]) -> str:
    """Says which attributes start from it. With none, the model would take on its terms for nothing."""
    known = starter_model().names
    matches = match_attributes(attributes, known)
    shared = [quoted(name) for column, name in enumerate(attributes) if matches[:, column].any()]
    if not shared:
        raise InvalidInputError(
            f"The ratings are of {', '.join(map(quoted, attributes))}, and the starter model knows {', '.join(known)}. "
            "Rename a column to match, or say what was judged with --attributes, or do not start from the starter."
        )
    return f"The scores of {', '.join(shared)} start from the starter model's, so its terms apply to this model."
