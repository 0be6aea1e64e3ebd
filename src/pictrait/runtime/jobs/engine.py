"""The DBOS worker, which takes jobs and parts from their queues, and starts them again after a crash."""

import base64
import contextvars
import logging
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial

import sqlalchemy as sa
from dbos import DBOS, DBOSConfig, DBOSPortableJSONSerializer
from dbos import error as dbos_error

from pictrait.runtime.disk import disk_trouble
from pictrait.runtime.jobs.report import Report
from pictrait.runtime.jobs.running import JobCancelled, Run, Work, insisting, run_job
from pictrait.runtime.jobs.store import JobStore
from pictrait.runtime.jobs.workflows import APPLICATION_VERSION, JOBS, MAX_STARTS, PARTS, REPORT, Workflow

_AT_ONCE = 2
_POLL_SECONDS = 0.5


class Engine:
    def __init__(self, service: str, worker: str, store: JobStore, kinds: Mapping[str, Work]) -> None:
        self._store = store
        self._kinds = kinds
        config: DBOSConfig = {
            "name": f"pictrait-{service}",
            "application_version": APPLICATION_VERSION,
            "executor_id": worker,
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
            DBOS.run_step({"name": "run"}, self._run_job, job_id)

        @DBOS.workflow(name=PARTS, max_recovery_attempts=MAX_STARTS - 1)
        def part(job_id: str, kind: str, request: str) -> None:
            DBOS.run_step({"name": "run"}, self._run, job_id, kind, base64.b64decode(request), Report())

        DBOS.launch()
        for queue in (JOBS, PARTS):
            DBOS.register_queue(queue, worker_concurrency=_AT_ONCE, polling_interval_sec=_POLL_SECONDS)

    def enqueue(self, job_id: str) -> None:
        self._store.workflows.enqueue_job(job_id)
        DBOS.wake_queue(JOBS)

    def take_over(self, dead_workers: list[str]) -> None:
        DBOS.recover_workflows(dead_workers)

    def _run_job(self, job_id: str) -> None:
        if asked := insisting(partial(self._store.request_of, job_id)):
            self._run(job_id, *asked)

    def _run(self, job_id: str, kind: str, request: bytes, first: Report) -> None:
        assert DBOS.workflow_id
        earlier = insisting(partial(self._store.workflows.report, Workflow(DBOS.workflow_id, "PENDING"), first))
        # A worker may have died between its last report and DBOS's own record of the end.
        if not earlier.done:
            run = Run(job_id, kind, request, earlier, _publisher(), partial(DBOS.wake_queue, PARTS))
            run_job(self._store, self._kinds, run)


def _publisher() -> Callable[[Report], None]:
    """DBOS accepts an event only from the run that owns the workflow. That stops a cancelled or a stale run."""
    # DBOS knows the run by its context, and a task may report from threads of its own.
    context = contextvars.copy_context()

    def publish(report: Report) -> None:
        try:
            context.copy().run(DBOS.set_event, REPORT, asdict(report))
        except (dbos_error.DBOSWorkflowConflictIDError, sa.exc.IntegrityError) as error:
            # The second is what a part gets once it has been deleted.
            raise JobCancelled from error

    return publish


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
