"""Open jobs as DBOS holds them. Any process can read and cancel them. Only a worker enqueues them or reports."""

import base64
import contextvars
import hashlib
import sqlite3
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus
from dbos import error as dbos_error

from pictrait.runtime.database.postgres import Postgres, schema_of
from pictrait.runtime.disk import disk_trouble
from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.jobs.report import Report
from pictrait.runtime.settings import Settings

# DBOS runs only workflows of its own application version, so this must stay the same from release to release.
APPLICATION_VERSION = "2"
# Each names a workflow and its queue. In one queue, jobs that wait for their parts could leave them no place to run.
JOBS, PARTS = "jobs", "parts"
MAX_STARTS = 10

# The event in which a workflow publishes its `Report`.
_REPORT = "report"
_LOCK_WAIT_SECONDS = 30
_WAITING, _RUNNING = "ENQUEUED", "PENDING"


class Workflows:
    """A job's workflow has the id "<job>/job", and its parts "<job>/part/<hash of the request>".

    DBOS ignores a second workflow with the same id, so enqueueing is safe to repeat. The ids also tie parts to their
    job: DBOS's own children cannot be started from a step, and a job runs as one because it is not deterministic.
    """

    def __init__(self, service: str, settings: Settings) -> None:
        self.schema = schema_of(f"{service}_queue")
        if settings.database_url:
            # A worker that freezes in the middle of a report holds a lock that the takeover of its job must wait for.
            self.engine = Postgres(settings, f"{service}_queue", idle_limit="10s").engine
        else:
            self.engine = _sqlite_engine(str(settings.folder("databases") / f"{service}-queue.sqlite"))
        with _outages():
            DBOS.migrate(self.engine.url.render_as_string(hide_password=False), schema=self.schema)
        self._client = DBOSClient(
            system_database_engine=self.engine,
            dbos_system_schema=self.schema,
            serializer=DBOSPortableJSONSerializer(),
            retry_connection_errors=False,
            lazy=True,
        )

    def enqueue_job(self, job_id: str) -> None:
        self._enqueue(JOBS, {_job_workflow(job_id): [job_id]})

    def enqueue_parts(self, job_id: str, kind: str, requests: Sequence[bytes]) -> list[str]:
        """Returns their workflows' ids."""
        ids = [_part_prefix(job_id) + hashlib.sha256(kind.encode() + request).hexdigest() for request in requests]
        arguments = [[job_id, kind, base64.b64encode(request).decode()] for request in requests]
        self._enqueue(PARTS, dict(zip(ids, arguments, strict=True)))
        return ids

    def take_over(self, dead_workers: list[str]) -> None:
        DBOS.recover_workflows(dead_workers)

    def publisher(self) -> Callable[[Report], bool]:
        """DBOS accepts a report only from the run that owns the workflow. That stops a cancelled or a stale run."""
        # DBOS knows the run by its context, and a job may report from threads of its own.
        context = contextvars.copy_context()

        def try_to_publish(report: Report) -> bool:
            try:
                context.copy().run(DBOS.set_event, _REPORT, asdict(report))
            except (dbos_error.DBOSWorkflowConflictIDError, sa.exc.IntegrityError):
                # The second is what a part gets once it has been deleted.
                return False
            return True

        return try_to_publish

    def last_published(self, workflow_id: str) -> Report | None:
        with _outages():
            published = self._client.get_event(workflow_id, _REPORT, timeout_seconds=0)
        return Report(**published) if published else None

    def report_of_job(self, job_id: str, first: Report) -> Report:
        found = self._list(workflow_ids=[_job_workflow(job_id)])
        return self._report(found[0], first) if found else first

    def reports_of_parts(self, job_id: str, wanted: Container[str]) -> dict[str, Report]:
        """By their ids. Parts that are still waiting are left out."""
        started = [part for part in self._list(workflow_id_prefix=_part_prefix(job_id)) if part.status != _WAITING]
        return {part.workflow_id: self._report(part, Report()) for part in started if part.workflow_id in wanted}

    def count_open_parts(self) -> int:
        return len(self._list(queue_name=PARTS, status=[_WAITING, _RUNNING], app_version=APPLICATION_VERSION))

    def cancel(self, job_id: str) -> None:
        with _outages():
            self._client.cancel_workflow(_job_workflow(job_id))

    def delete_parts(self, job_id: str) -> None:
        """Those that are running stop at their next report."""
        if parts := self._list(workflow_id_prefix=_part_prefix(job_id)):
            with _outages():
                self._client.delete_workflows([part.workflow_id for part in parts])

    def _enqueue(self, queue: str, arguments_by_id: Mapping[str, list[str]]) -> None:
        options: EnqueueOptions = {"workflow_name": queue, "queue_name": queue, "app_version": APPLICATION_VERSION}
        with _outages(), self.engine.begin() as connection:
            for workflow_id, arguments in arguments_by_id.items():
                self._client.enqueue_in_transaction(connection, {**options, "workflow_id": workflow_id}, *arguments)
        DBOS.wake_queue(queue)

    def _report(self, workflow: WorkflowStatus, first: Report) -> Report:
        """Its latest report, ended as DBOS says if the workflow could not say so itself."""
        report = self.last_published(workflow.workflow_id) or first
        if report.done or workflow.status in (_WAITING, _RUNNING):
            return report
        if workflow.status == "CANCELLED":
            return report.cancelled()
        if workflow.status == "MAX_RECOVERY_ATTEMPTS_EXCEEDED":
            message = f"The service stopped {MAX_STARTS} times during this job. It may lack memory."
            return report.failed("ABORTED", message)
        return report.failed("INTERNAL", "The job ended without a result. The server's log has the details.")

    def _list(self, **filters: Any) -> list[WorkflowStatus]:
        with _outages():
            return self._client.list_workflows(load_input=False, load_output=False, **filters)


def _job_workflow(job_id: str) -> str:
    return f"{job_id}/job"


def _part_prefix(job_id: str) -> str:
    return f"{job_id}/part/"


def _sqlite_engine(file: str) -> sa.Engine:
    """Like the one that DBOS would make, but deleted parts, which name a study's photos, are overwritten."""
    engine = sa.create_engine(
        sa.URL.create("sqlite", database=file),
        connect_args={"timeout": _LOCK_WAIT_SECONDS, "isolation_level": "IMMEDIATE"},
        max_overflow=-1,
        hide_parameters=True,
    )

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")

    return engine


@contextmanager
def _outages() -> Iterator[None]:
    try:
        yield
    except (sa.exc.OperationalError, sa.exc.InternalError, sa.exc.TimeoutError) as error:
        message = disk_trouble(error) or "The database cannot be reached. Try again in a moment."
        raise UnavailableError(message) from error
