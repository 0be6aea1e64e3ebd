"""Open jobs as DBOS holds them. Any process can enqueue, read and cancel them here, without being a worker."""

import base64
import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer, EnqueueOptions, WorkflowStatus
from sqlalchemy.engine.interfaces import DBAPIConnection

from pictrait.runtime.database.postgres import Postgres, schema_of
from pictrait.runtime.disk import disk_trouble
from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.jobs.report import Report
from pictrait.runtime.settings import Settings

# DBOS runs only workflows of its own application version, so this must stay the same from release to release.
APPLICATION_VERSION = "2"
# Each names a workflow and its queue. In one queue, jobs that wait for their parts could leave them no place to run.
JOBS, PARTS = "jobs", "parts"
# The event in which a workflow publishes its `Report`.
REPORT = "report"
MAX_STARTS = 10

_LOCK_WAIT_SECONDS = 30
_OPEN = ["ENQUEUED", "PENDING"]


@dataclass(frozen=True)
class Workflow:
    """status: DBOS's own, such as "ENQUEUED", "PENDING" (which means running) or "CANCELLED"."""

    id: str
    status: str

    @property
    def waiting(self) -> bool:
        return self.status == "ENQUEUED"


class Workflows:
    """A job's workflow has the id "<job>/job", and its parts "<job>/part/<hash of the request>".

    DBOS ignores a second workflow with the same id, so enqueueing is safe to repeat. The ids also tie parts to their
    job: DBOS's own children cannot be started from a step, and a task runs as one because it is not deterministic.
    """

    def __init__(self, service: str, settings: Settings) -> None:
        self.schema = schema_of(f"{service}_queue")
        if settings.database_url:
            self.engine = _postgres_engine(settings, f"{service}_queue")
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
        with _outages():
            self._client.enqueue(_options(JOBS, _job_workflow(job_id)), job_id)

    def enqueue_parts(self, job_id: str, kind: str, requests: Sequence[bytes]) -> list[str]:
        """Returns their workflows' ids."""
        ids = [_part_prefix(job_id) + hashlib.sha256(kind.encode() + request).hexdigest() for request in requests]
        with _outages(), self.engine.begin() as connection:
            for part_id, request in zip(ids, requests, strict=True):
                encoded = base64.b64encode(request).decode()
                self._client.enqueue_in_transaction(connection, _options(PARTS, part_id), job_id, kind, encoded)
        return ids

    def of_job(self, job_id: str) -> Workflow | None:
        """None until it has been enqueued."""
        return next(iter(self._list(workflow_ids=[_job_workflow(job_id)])), None)

    def parts_of(self, job_id: str) -> list[Workflow]:
        return self._list(workflow_id_prefix=_part_prefix(job_id))

    def count_open_parts(self) -> int:
        return len(self._list(queue_name=PARTS, status=_OPEN, app_version=APPLICATION_VERSION))

    def report(self, workflow: Workflow, initial: Report) -> Report:
        """Its latest report, or `initial` if it has made none, ended as DBOS says if it could not say so itself."""
        with _outages():
            published = self._client.get_event(workflow.id, REPORT, timeout_seconds=0)
        report = Report(**published) if published else initial
        if report.done or workflow.status in _OPEN:
            return report
        if workflow.status == "CANCELLED":
            return report.cancelled()
        if workflow.status == "MAX_RECOVERY_ATTEMPTS_EXCEEDED":
            message = f"The service stopped {MAX_STARTS} times during this job. It may lack memory."
            return report.failed("ABORTED", message)
        return report.failed("INTERNAL", "The job ended without a result. The server's log has the details.")

    def cancel(self, job_id: str) -> None:
        with _outages():
            self._client.cancel_workflow(_job_workflow(job_id))

    def delete_parts(self, job_id: str) -> None:
        """Those that are running stop at their next report."""
        if parts := self.parts_of(job_id):
            with _outages():
                self._client.delete_workflows([part.id for part in parts])

    def _list(self, **filters: Any) -> list[Workflow]:
        with _outages():
            found: list[WorkflowStatus] = self._client.list_workflows(load_input=False, load_output=False, **filters)
        return [Workflow(each.workflow_id, each.status) for each in found]


def _job_workflow(job_id: str) -> str:
    return f"{job_id}/job"


def _part_prefix(job_id: str) -> str:
    return f"{job_id}/part/"


def _options(name: str, workflow_id: str) -> EnqueueOptions:
    return {"workflow_name": name, "queue_name": name, "workflow_id": workflow_id, "app_version": APPLICATION_VERSION}


def _postgres_engine(settings: Settings, name: str) -> sa.Engine:
    engine = Postgres(settings, name).engine

    @sa.event.listens_for(engine, "connect")
    def configure(connection: DBAPIConnection, _record: object) -> None:
        # A worker that freezes in the middle of a report holds a lock that the takeover of its job must wait for.
        connection.cursor().execute("SET idle_in_transaction_session_timeout = '10s'")
        connection.commit()

    return engine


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
