"""The jobs behind the Experiments API."""

import json
from dataclasses import asdict, replace

from pictrait.api.trainer.v1 import experiments_pb2 as pb
from pictrait.runtime.errors import InvalidInputError
from pictrait.runtime.jobs.running import RunningJob
from pictrait.runtime.progress import part_of
from pictrait.trainer.collecting.loaded_study import load_pool, load_study
from pictrait.trainer.experiments.paper.running import run_experiments
from pictrait.trainer.experiments.paper_report import result_files
from pictrait.trainer.experiments.planning.plan import make_plan
from pictrait.trainer.experiments.request import effects_of, repeats_of
from pictrait.trainer.studies.pictures.analysis import analyze
from pictrait.trainer.studies.workbench import Workbench


def run_paper(bench: Workbench, request: pb.RunPaperExperimentsRequest, job: RunningJob) -> dict[str, str]:
    loaded = load_study(bench, request.study, part_of(job.progress, 0, 0.02))
    progress = part_of(job.progress, 0.02, 1)
    results = run_experiments(loaded.study, request.complete_people, repeats_of(request), request.seed, progress)
    results = replace(results, notes=loaded.notes + results.notes)
    files = result_files(request.study, results, loaded.analyzed.concept_names)
    job.commit()
    return {name: bench.files.add(name, data).sha256 for name, data in files.items()}


def plan_study(bench: Workbench, request: pb.PlanStudyRequest, job: RunningJob) -> dict[str, str]:
    unreadable: dict[str, str] = {}
    if request.study:
        stored = bench.studies.load(request.study)
        shown = [image for image in stored.images if not image.excluded]
        pool = load_pool(bench, replace(stored, images=shown)).pool
    else:
        photos = request.images
        model, unreadable = analyze(bench, photos, job, part_of(job.progress, 0, 0.1))
        readable = list(dict.fromkeys(photo.sha256 for photo in photos if photo.sha256 not in unreadable))
        if not readable:
            raise InvalidInputError(f"None of the photos can be read. {next(iter(unreadable.values()))}")
        pool = bench.analyses.pool(readable, model).pool
    plan = make_plan(pool, effects_of(request), request.seed, part_of(job.progress, 0.1, 1))
    return {"plan": json.dumps(asdict(plan), allow_nan=False), "left_out": "\n".join(unreadable.values())}
