"""The job that makes the paper's tables, one attribute at a time."""

import json
import math
import time
from dataclasses import asdict, replace

import numpy as np

from pictrait.api.faces.v1.models_pb2 import FaceReport, RunFacePaperRequest
from pictrait.faces.checkpoints import Arrays
from pictrait.faces.jobs.rated_photos import crop_faces, job_backbone, read_ratings
from pictrait.faces.jobs.workbench import Workbench
from pictrait.faces.paper.convnets import EPOCHS
from pictrait.faces.paper.experiments import run_paper
from pictrait.faces.paper.report import to_csv, to_html
from pictrait.faces.paper.results import Results, Row
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import Progress, part_of

_FINDING_SHARE = 0.1
_MAPS = ("all_features", "positive_features", "negative_features")
_SECONDS_TO_ESTIMATE = 10


def run(bench: Workbench, request: RunFacePaperRequest, job: RunningJob) -> dict[str, str]:
    rated = read_ratings(bench, request.photos, job)
    faces = crop_faces(bench, request.photos, rated, job_backbone(bench, job)[0], job, _FINDING_SHARE)
    rated, kept, parts = faces.rated, bench.checkpoints(job.id), []
    progress, count = _with_time_left(part_of(job.progress, _FINDING_SHARE, 1)), len(rated.attributes)
    for index, (attribute, singles) in enumerate(zip(rated.attributes, rated.singles, strict=True)):
        if not (part := kept.read(f"attribute-{index}")):
            alone = replace(rated, attributes=[attribute], singles=[singles])
            share = part_of(progress, index / count, (index + 1) / count)
            part = _packed(run_paper(faces.crops, alone, request.epochs or EPOCHS, share))
            kept.write(f"attribute-{index}", part)
        parts.append(part)
    rows = [Row(**json.loads(part["row"].tobytes())) for part in parts]
    results = Results(rows, *(np.concatenate([part[name] for part in parts]) for name in _MAPS))

    title = request.title or ", ".join(table.name for table in request.photos.ratings)
    job.commit()
    files = [
        bench.files.add("report.html", to_html(results, title, rated.notes).encode()),
        bench.files.add("table-1.csv", to_csv(results)),
    ]
    bench.files.secure(files)
    bench.reports.save(FaceReport(id=job.id, kind="paper", title=title, files=files, notes=rated.notes))
    return {"report": job.id}


def _packed(results: Results) -> Arrays:
    row = np.frombuffer(json.dumps(asdict(results.rows[0])).encode(), np.uint8)
    return {"row": row, **{name: getattr(results, name) for name in _MAPS}}


def _with_time_left(progress: Progress) -> Progress:
    """Going by the pace of this run, on this machine."""
    first: list[float] = []
    shown = [math.inf]

    def report(done: float, doing: str) -> None:
        first[:] = first or (time.monotonic(), done)
        seconds, covered = time.monotonic() - first[0], done - first[1]
        if seconds < _SECONDS_TO_ESTIMATE or covered <= 0:
            progress(done, "Running the paper's experiments")
            return
        minutes = math.ceil(seconds / covered * (1 - done) / 60)
        # Each new figure is a line in a log, so small changes are passed over.
        if not 0.8 * shown[0] < minutes < 1.25 * shown[0] + 1:
            shown[0] = minutes
        left = f"{shown[0]} min" if shown[0] < 120 else f"{shown[0] / 60:.1f} hours"
        progress(done, f"Running the paper's experiments, with about {left} left")

    return report
