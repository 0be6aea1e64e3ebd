"""One run of one job: what its code is given, and how its end is recorded."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import grpc
from google.protobuf.message import Message

from pictrait.runtime.channels import domain_errors
from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.jobs.polling import pauses
from pictrait.runtime.jobs.report import Report
from pictrait.runtime.jobs.store import JobStore
from pictrait.runtime.logs import log
from pictrait.runtime.statuses import error_of, is_passing, status_of
from pictrait.runtime.telemetry.metrics import JOBS
from pictrait.runtime.telemetry.traces import REQUEST_ID_HEADER, serving

Outcome = TypeVar("Outcome")

_REPORT_SECONDS = 0.25
_MAX_OUTAGE_SECONDS = 120
_MAX_OUTAGES = 5


class JobCancelled(Exception):
    """Unwinds the code of a job that has been cancelled, or taken over by another worker."""


@dataclass(frozen=True)
class Run:
    """One start of a job, or of one of its parts.

    publish: stores a report in DBOS, or raises `JobCancelled` if this run no longer owns its workflow.
    wake_parts: has this worker look for waiting parts now.
    """

    job_id: str
    kind: str
    request: bytes
    earlier_report: Report
    publish: Callable[[Report], None]
    wake_parts: Callable[[], None]


class RunningJob:
    def __init__(self, store: JobStore, run: Run) -> None:
        self.id = run.job_id
        self.report = run.earlier_report.running(run.earlier_report.progress, run.earlier_report.activity)
        self._store = store
        self._run = run
        self._next_report = 0.0

    def progress(self, done: float, doing: str) -> None:
        """A `Progress`. It is cheap to call often."""
        if time.monotonic() >= self._next_report:
            try:
                self._publish(self.report.running(done, doing))
            except Exception as error:
                # The work need not be thrown away because the disk is full for a moment.
                if not _is_outage(error):
                    raise
            self._next_report = time.monotonic() + _REPORT_SECONDS

    def commit(self) -> None:
        """Call this before saving a result: a job that is cancelled has then made nothing."""
        with self._store.no_stopping():
            self._publish(replace(self.report, committed=True))

    def share_out(
        self, kind: str, requests: Sequence[Message], report: Callable[[float], None]
    ) -> list[dict[str, str]]:
        """Run a job of `kind` for each request, on any worker, and return their results. They end when this job does.

        report: is given the share done, and must call `progress`.
        """
        workflows = self._store.workflows
        serialized = [request.SerializeToString(deterministic=True) for request in requests]
        with self._store.no_stopping():
            # This raises if the job has been stopped, after which nothing would delete new parts.
            self._publish(self.report)
            ids = workflows.enqueue_parts(self.id, kind, serialized)
        self._run.wake_parts()

        parts = dict.fromkeys(ids, Report())
        pause = pauses()
        while True:
            for workflow in workflows.parts_of(self.id):
                if workflow.id in parts and not workflow.waiting and not parts[workflow.id].done:
                    parts[workflow.id] = _unless_failed(workflows.report(workflow, Report()))
            if all(part.done for part in parts.values()):
                return [parts[part_id].result for part_id in ids]
            report(sum(part.progress for part in parts.values()) / len(parts))
            time.sleep(next(pause))

    def _publish(self, report: Report) -> None:
        self._run.publish(report)
        self.report = report


def _unless_failed(part: Report) -> Report:
    if part.done and part.state != "succeeded":
        error = error_of(grpc.StatusCode[part.error_status or "ABORTED"], part.error)
        # The part has already waited as long as is reasonable.
        raise PreconditionError(part.error) if is_passing(error) else error
    return part


Work = Callable[[bytes, RunningJob], Mapping[str, str]]
"""Takes the serialized request and returns the job's result. After a crash it is run again from the start, so it must
be safe to repeat, and should keep what is costly (analyses, checkpoints) as it goes."""


def run_job(store: JobStore, kinds: Mapping[str, Work], run: Run) -> None:
    """The outcome is published as a last report, and not returned to DBOS.

    DBOS tries only once to store what a workflow returns. If the disk is full then, the workflow runs for ever.
    """
    log.debug("job started", job=run.job_id, kind=run.kind)
    job = RunningJob(store, run)
    try:
        insisting(lambda: run.publish(job.report))
        last = _outcome(kinds, run, job)
        insisting(lambda: run.publish(last))
        JOBS.labels(run.kind, last.state).inc()
    except JobCancelled:
        log.info("job stopped", job=run.job_id)
        JOBS.labels(run.kind, "cancelled").inc()


def _outcome(kinds: Mapping[str, Work], run: Run, job: RunningJob) -> Report:
    try:
        with serving(f"job {run.kind}", {REQUEST_ID_HEADER: run.job_id}):
            result = _with_patience(kinds[run.kind], run.request, job)
    except JobCancelled:
        raise
    except Exception as error:
        status, message = status_of(error)
        if status is grpc.StatusCode.INTERNAL:
            log.exception("job failed", job=run.job_id)
        return job.report.failed(status.name, message)
    return job.report.succeeded(dict(result))


def insisting(record: Callable[[], Outcome]) -> Outcome:
    """Waits out a full disk or a lost database, since DBOS never runs a workflow again once it has raised."""
    while True:
        try:
            return record()
        except Exception as error:
            if not _is_outage(error):
                raise
        time.sleep(1)


def _is_outage(error: Exception) -> bool:
    return status_of(error)[0] is grpc.StatusCode.UNAVAILABLE


def _with_patience(work: Work, request: bytes, job: RunningJob) -> Mapping[str, str]:
    """Another service's restart, or that of the whole server, must not fail a job."""
    outage_began = last_failure = -math.inf
    outages = 0
    while True:
        try:
            with domain_errors():
                return work(request, job)
        except Exception as error:
            now = time.monotonic()
            if now - last_failure > _MAX_OUTAGE_SECONDS:
                outage_began, outages = now, outages + 1
            if not is_passing(error) or now - outage_began > _MAX_OUTAGE_SECONDS or outages > _MAX_OUTAGES:
                raise
            last_failure = now
            time.sleep(1)
            job.progress(0, f"Waiting: {status_of(error)[1]}")
