"""The DBOS worker, which takes jobs and parts from their queues, runs them, and starts them again after a crash."""

import base64
import logging
import math
import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

import grpc
from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer
from dbos import error as dbos_error

from pictrait.runtime.channels import domain_errors
from pictrait.runtime.disk import disk_trouble
from pictrait.runtime.jobs.report import Report
from pictrait.runtime.jobs.running import JobCancelled, RunningJob, Work, is_outage
from pictrait.runtime.jobs.store import JobStore
from pictrait.runtime.jobs.workflows import APPLICATION_VERSION, JOBS, MAX_STARTS, PARTS
from pictrait.runtime.logs import log
from pictrait.runtime.statuses import is_passing, status_of
from pictrait.runtime.telemetry import metrics
from pictrait.runtime.telemetry.traces import REQUEST_ID_HEADER, serving

Outcome = TypeVar("Outcome")

_AT_ONCE = 2
_POLL_SECONDS = 0.5
_MAX_OUTAGE_SECONDS = 120
_MAX_OUTAGES = 5


def start_worker(service: str, name: str, store: JobStore, kinds: Mapping[str, Work]) -> None:
    config: DBOSConfig = {
        "name": f"pictrait-{service}",
        "application_version": APPLICATION_VERSION,
        "executor_id": name,
        "system_database_engine": store.workflows.engine,
        "dbos_system_schema": store.workflows.schema,
        "serializer": DBOSPortableJSONSerializer(),
        "log_level": "ERROR",
    }
    DBOS.destroy(destroy_registry=True)
    DBOS(config=config)
    _adopt_log()

    @DBOS.workflow(name=JOBS, max_recovery_attempts=MAX_STARTS - 1)
    def job(job_id: str) -> None:
        if asked := _insisting(partial(store.request_of, job_id)):
            DBOS.run_step({"name": "run"}, _run, store, kinds, job_id, *asked)

    @DBOS.workflow(name=PARTS, max_recovery_attempts=MAX_STARTS - 1)
    def part(job_id: str, kind: str, request: str) -> None:
        DBOS.run_step({"name": "run"}, _run, store, kinds, job_id, kind, base64.b64decode(request), Report())

    DBOS.launch()
    for queue in (JOBS, PARTS):
        DBOS.register_queue(queue, worker_concurrency=_AT_ONCE, polling_interval_sec=_POLL_SECONDS)


def _run(store: JobStore, kinds: Mapping[str, Work], job_id: str, kind: str, request: bytes, first: Report) -> None:
    """The outcome is published as a last report, and not returned to DBOS.

    DBOS tries only once to store what a workflow returns. If the disk is full then, the workflow runs for ever.
    """
    assert DBOS.workflow_id
    earlier = _insisting(partial(store.workflows.last_published, DBOS.workflow_id)) or first
    # A worker may have died between its last report and DBOS's own record of the end.
    if earlier.done:
        return
    log.debug("job started", job=job_id, kind=kind)
    job = RunningJob(job_id, earlier, store)
    try:
        _insisting(partial(job.publish, earlier.running(earlier.progress, earlier.activity)))
        last = _outcome(kinds, kind, request, job)
        _insisting(partial(job.publish, last))
        metrics.JOBS.labels(kind, last.state).inc()
    except JobCancelled:
        log.info("job stopped", job=job_id)
        metrics.JOBS.labels(kind, "cancelled").inc()


def _outcome(kinds: Mapping[str, Work], kind: str, request: bytes, job: RunningJob) -> Report:
    try:
        with serving(f"job {kind}", {REQUEST_ID_HEADER: job.id}):
            result = _with_patience(kinds[kind], request, job)
    except JobCancelled:
        raise
    except Exception as error:
        status, message = status_of(error)
        if status is grpc.StatusCode.INTERNAL:
            log.exception("job failed", job=job.id)
        return job.report.failed(status.name, message)
    return job.report.succeeded(dict(result))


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


def _insisting(record: Callable[[], Outcome]) -> Outcome:
    """Waits out a full disk or a lost database, since DBOS never runs a workflow again once it has raised."""
    while True:
        try:
            return record()
        except Exception as error:
            if not is_outage(error):
                raise
        time.sleep(1)


def _adopt_log() -> None:
    """DBOS would write in a format of its own."""
    logger = logging.getLogger("dbos")
    logger.handlers, logger.propagate = [], True
    logger.addFilter(_is_news)


def _is_news(record: logging.LogRecord) -> bool:
    """DBOS would add a traceback for each stopped run, and two a second on a full disk. Both are logged elsewhere."""
    error = record.exc_info[1] if record.exc_info else None
    stopped = isinstance(error, dbos_error.DBOSAwaitedWorkflowCancelledError | dbos_error.DBOSNonExistentWorkflowError)
    return not (stopped or (error and disk_trouble(error)))
