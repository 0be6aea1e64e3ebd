"""The job that trains a version."""

from pictrait.api.faces.v1.models_pb2 import TrainFaceModelRequest
from pictrait.faces.jobs.rated_photos import crop_faces, job_backbone, read_ratings
from pictrait.faces.jobs.workbench import Workbench
from pictrait.faces.train import train
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import part_of

_FINDING_SHARE = 0.25


def run(bench: Workbench, request: TrainFaceModelRequest, job: RunningJob) -> dict[str, str]:
    number = bench.models.made_by(job.id)
    if number is None:
        rated = read_ratings(bench, request.photos, job)
        backbone, weights = job_backbone(bench, job)
        faces = crop_faces(bench, request.photos, rated, backbone, job, _FINDING_SHARE)
        model = train(
            faces,
            backbone,
            weights,
            terms=request.terms,
            steps=request.steps,
            checkpoints=bench.checkpoints(job.id),
            progress=part_of(job.progress, _FINDING_SHARE, 1),
        )
        job.commit()
        number = bench.models.add(request.model, job.id, model, faces.rated.notes, new_model=request.new_model)
    return {"model": request.model, "version": str(number)}
