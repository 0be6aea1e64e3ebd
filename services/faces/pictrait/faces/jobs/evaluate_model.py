"""The job that evaluates a version on other rated faces."""

from pictrait.api.faces.v1.models_pb2 import EvaluateFaceModelRequest, FaceReport
from pictrait.faces.evaluate import evaluate
from pictrait.faces.jobs.rated_photos import crop_faces, job_backbone, read_ratings, with_only
from pictrait.faces.jobs.workbench import Workbench
from pictrait.faces.scorer.backbone import in_batches
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import part_of
from pictrait.tables.table import quoted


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
    share = 0.1 if request.photos.cropped else 0.95
    faces = crop_faces(bench, request.photos, with_only(rated, model.names), backbone, job, share, model.framing)
    outputs = in_batches(backbone, faces.crops, progress=part_of(job.progress, share, 1))
    results = evaluate(model, outputs, faces.rated)

    tables = ", ".join(table.name for table in request.photos.ratings)
    report = FaceReport(
        id=job.id,
        kind="evaluation",
        title=f"{version.name}, version {version.number}, on {tables}",
        attributes=[{"name": name, **figures} for name, figures in results.items()],  # type: ignore[misc]
        notes=faces.rated.notes,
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
