"""The trainer's jobs at the usual size and at ten times it: CPU time and peak memory, loading included.

    python -m benchmarks.scale [SHAPE:TIMES ...]        such as distinct:10

Each job runs in a process of its own, on SQLite, beside a real quiz service. Pictures, analyses and people are made up,
and the attempts that a job streams come from memory, so the figures are the trainer's alone. With no argument it runs
what takes about two minutes.
"""

import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import scale_studies as studies
from pictrait.api.trainer.v1.calibration_pb2 import CreateCalibrationRequest
from pictrait.api.trainer.v1.evaluation_pb2 import AnalyzeEvaluationRequest, CreateEvaluationRequest
from pictrait.api.trainer.v1.trainer_pb2 import BuildQuizRequest
from pictrait.trainer.builds.job import build_version
from pictrait.trainer.collecting.job import create_calibration
from pictrait.trainer.collecting.progress import calibration_progress
from pictrait.trainer.validation.evaluations.analysis_job import analyze_evaluation
from pictrait.trainer.validation.evaluations.creation_job import create_evaluation
from tests.server import peak_bytes, running

PEOPLE, SHARED_PICTURES, ATTEMPTS = 300, 1000, 10_000
QUICK = ("distinct:1", "shared:1", "shared:10", "attempts:1")


def build(bench, method):
    build_version(bench, BuildQuizRequest(study=studies.NAME, method=method), studies.Job())


def progress(bench):
    calibration_progress(bench, studies.NAME)


def analyze(bench):
    analyze_evaluation(bench, AnalyzeEvaluationRequest(evaluation="evaluation"), studies.Job())


def timed(home, attempts, job, *arguments):
    bench = studies.workbench(home)
    with studies.streaming(attempts):
        start = time.process_time()
        job(bench, *arguments)
    return time.process_time() - start, peak_bytes() / 1e9


def report(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        seconds, peak = process.submit(timed, *arguments).result()
    print(f"| {work} | {seconds:,.1f} s | {peak:.2f} GB |", flush=True)


def favorites(home, people, pictures):
    count = studies.store(studies.workbench(home), people, pictures)
    for method in ("vgbdt", "taste"):
        report(
            f"Build, {method}: {people:,} people, {count:,} favorites, {pictures:,} pictures", home, None, build, method
        )


def attempts(home, count):
    bench = studies.workbench(home)
    studies.store(bench, PEOPLE, SHARED_PICTURES, simulated=False)
    build(bench, "taste")
    ranges = [{"name": name, "lowest": 1, "highest": 5} for name in studies.TRAIT_NAMES]
    create_evaluation(
        bench, CreateEvaluationRequest(quiz=studies.NAME, name="evaluation", ranges=ranges), studies.Job()
    )
    report(f"Analyze an evaluation: {count:,} attempts", home, studies.answers(bench, "evaluation", count), analyze)
    create_calibration(bench, CreateCalibrationRequest(study=studies.NAME, quiz="calibration"), studies.Job())
    answers = studies.answers(bench, "calibration", count)
    report(f"Progress of a calibration: {count:,} attempts", home, answers, progress)
    report(
        f"Build, taste: {count:,} attempts of ten minutes, {SHARED_PICTURES:,} pictures", home, answers, build, "taste"
    )


SHAPES = {
    "distinct": lambda home, times: favorites(home, times * PEOPLE, times * PEOPLE * studies.FAVORITES),
    "shared": lambda home, times: favorites(home, times * PEOPLE, 2 * SHARED_PICTURES),
    "attempts": lambda home, times: attempts(home, times * ATTEMPTS),
}


def main(cases=QUICK):
    print("| Job, on simulated people | CPU | Peak memory |\n| --- | --- | --- |")
    for shape, times in (case.split(":") for case in cases):
        with tempfile.TemporaryDirectory() as home, running(Path(home), "quiz"):
            SHAPES[shape](Path(home), int(times))


if __name__ == "__main__":
    main(sys.argv[1:] or QUICK)
