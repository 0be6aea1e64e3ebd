"""The kinds of job, and what they hold on to while they are open."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import sqlalchemy as sa

from pictrait.api.faces.v1 import models_pb2 as pb
from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.faces.jobs.workbench import Workbench
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import NotFoundError
from pictrait.runtime.jobs.queue import JobQueue
from pictrait.runtime.jobs.running import JobCancelled, RunningJob
from pictrait.runtime.jobs.schema import jobs
from pictrait.runtime.statuses import is_passing

Request = pb.TrainFaceModelRequest | pb.EvaluateFaceModelRequest | pb.RunFacePaperRequest

_KINDS: dict[str, type[Request]] = {
    "train-faces": pb.TrainFaceModelRequest,
    "evaluate-faces": pb.EvaluateFaceModelRequest,
    "faces-paper": pb.RunFacePaperRequest,
}


class FaceJobs:
    def __init__(self, bench: Workbench, queue: JobQueue) -> None:
        self._bench = bench
        self._queue = queue
        self._submit: dict[type[Request], Callable[[Any, str], Job]] = {
            request: queue.define(kind, request, self._run) for kind, request in _KINDS.items()
        }

    def submit(self, request: Request) -> Job:
        return self._submit[type(request)](request, request.request_id)

    def sweep_checkpoints(self) -> None:
        """Those that a job could not delete itself, having been cancelled while no worker ran it."""
        self._bench.delete_checkpoints(self._is_over)

    def _run(self, request: Request, job: RunningJob) -> dict[str, str]:
        try:
            result = _run_task(self._bench, request, job)
        except JobCancelled:
            self.sweep_checkpoints()  # If another worker has taken the job over, it is still open and keeps them.
            raise
        except Exception as error:
            if not is_passing(error):
                self._bench.delete_checkpoints(job.id.__eq__)
            raise
        self._bench.delete_checkpoints(job.id.__eq__)
        return result

    def _is_over(self, job_id: str) -> bool:
        with suppress(NotFoundError):
            return self._queue.store.get(job_id).done
        return True


def _run_task(bench: Workbench, request: Request, job: RunningJob) -> dict[str, str]:
    # Imported on first use: they bring torch and scikit-learn, which a prediction must not wait for.
    match request:
        case pb.TrainFaceModelRequest():
            from pictrait.faces.jobs import train_model

            return train_model.run(bench, request, job)
        case pb.EvaluateFaceModelRequest():
            from pictrait.faces.jobs import evaluate_model

            return evaluate_model.run(bench, request, job)
        case pb.RunFacePaperRequest():
            from pictrait.faces.jobs import paper_tables

            return paper_tables.run(bench, request, job)


def files_of_open_jobs(database: Database) -> set[str]:
    with database.reading() as connection:
        rows = connection.execute(sa.select(jobs.c.kind, jobs.c.request).where(jobs.c.request.is_not(None))).all()
    photos = [_KINDS[row.kind].FromString(row.request).photos for row in rows]
    return {file.sha256 for rated in photos for file in (*rated.images, *rated.ratings)}
