"""A service's jobs: the table of what was asked and how it ended, joined with what DBOS says of the open ones."""

import secrets
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from typing import TYPE_CHECKING

import sqlalchemy as sa

from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.runtime import clock
from pictrait.runtime.database.connecting import Database, Row
from pictrait.runtime.errors import InvalidInputError, NotFoundError, OverloadedError, UnavailableError
from pictrait.runtime.jobs.report import Report
from pictrait.runtime.jobs.schema import jobs
from pictrait.runtime.paging import PageRequest, read_page
from pictrait.runtime.settings import Settings

if TYPE_CHECKING:
    from pictrait.runtime.jobs.workflows import Workflows

_IS_OPEN = jobs.c.request.is_not(None)
_JOB = sa.select(jobs.c.number, jobs.c.id, jobs.c.kind, jobs.c.create_time, jobs.c.report)
_MAX_REQUEST_ID_LENGTH = 200


class JobStore:
    """A job's row is written twice: when the job is added, and when it is closed with its last report."""

    def __init__(self, database: Database, service: str, settings: Settings) -> None:
        self._database = database
        self._service = service
        self._settings = settings
        self._workflows: Workflows | None = None
        self._opening = threading.Lock()

    @property
    def workflows(self) -> "Workflows":
        with self._opening:
            if self._workflows is None:
                # Imported here so that calls which meet no open job need not wait for DBOS.
                from pictrait.runtime.jobs.workflows import Workflows

                self._workflows = Workflows(self._service, self._settings)
            return self._workflows

    def add(self, kind: str, request: bytes, request_id: str) -> Job:
        """The dispatcher enqueues it. A request id that was used before gives the earlier job."""
        if len(request_id) > _MAX_REQUEST_ID_LENGTH:
            raise InvalidInputError(f"request_id takes {_MAX_REQUEST_ID_LENGTH} characters at most. Use a UUID.")
        with self._database.writing() as connection:
            earlier = connection.execute(_JOB.where(jobs.c.kind == kind, jobs.c.request_id == request_id)).first()
            if earlier is None:
                return self._insert(connection, kind, request, request_id or None)
        return self._current(earlier)

    def get(self, job_id: str) -> Job:
        with self._database.reading() as connection:
            row = _row(connection, job_id)
        return self._current(row)

    def page(self, page: PageRequest) -> tuple[list[Job], str]:
        with self._database.reading() as connection:
            rows, token = read_page(connection, _JOB, jobs.c.number, page, reverse=True)
        return [self._current(row) for row in rows], token

    def open_jobs(self) -> list[str]:
        """Their ids, the oldest first."""
        with self._database.reading() as connection:
            return list(connection.scalars(sa.select(jobs.c.id).where(_IS_OPEN).order_by(jobs.c.number)))

    def open_requests(self) -> list[bytes]:
        """The serialized requests of the open jobs."""
        with self._database.reading() as connection:
            return list(connection.scalars(sa.select(jobs.c.request).where(_IS_OPEN)))

    def request_of(self, job_id: str) -> tuple[str, bytes, Report] | None:
        """An open job's kind, request and first report."""
        query = sa.select(jobs.c.kind, jobs.c.request, jobs.c.report).where(jobs.c.id == job_id, _IS_OPEN)
        # Locked, since a `stop` that found no workflow to cancel may be about to close the job.
        with self.no_stopping() as connection:
            row = connection.execute(query).first()
        return (row.kind, row.request, Report(**row.report)) if row else None

    def cancel(self, job_id: str) -> Job:
        self.stop(job_id, Report.cancelled)
        return self.get(job_id)

    def stop(self, job_id: str, ending: Callable[[Report], Report]) -> None:
        """End a job from outside, unless it is done or is saving its result."""
        # Opened first, since DBOS builds its indexes concurrently, which waits for every open transaction.
        workflows = self.workflows
        with self._database.writing() as connection:
            report = self._report(_row(connection, job_id))
            if not (report.done or report.committed):
                workflows.cancel(job_id)
                workflows.delete_parts(job_id)
                _close(connection, job_id, ending(report))

    def no_stopping(self) -> AbstractContextManager[sa.Connection]:
        """Holds `stop` back. DBOS cancels without conditions, so this lock decides between a commit and a cancel."""
        return self._database.writing()

    def _insert(self, connection: sa.Connection, kind: str, request: bytes, request_id: str | None) -> Job:
        waiting = connection.execute(sa.select(sa.func.count()).where(_IS_OPEN)).scalar_one()
        if waiting >= self._settings.max_waiting_jobs:
            raise OverloadedError(f"{waiting} jobs are waiting. Let some finish, or cancel them.")
        job_id = f"{self._service}-{secrets.token_hex(8)}"
        report = Report()
        connection.execute(
            jobs.insert().values(
                id=job_id,
                kind=kind,
                request_id=request_id,
                request=request,
                create_time=report.update_time,
                report=asdict(report),
            )
        )
        return _to_message(_row(connection, job_id), report)

    def _current(self, row: Row) -> Job:
        """Whoever first sees that a workflow has ended closes its job, so that a job which is done holds no files."""
        report = self._report(row)
        if report.done and not Report(**row.report).done:
            # If nothing can be written, as on a full disk, the job can still be read, and is closed later.
            with suppress(UnavailableError, sa.exc.OperationalError):
                self.workflows.delete_parts(row.id)
                with self._database.writing(alone=False) as connection:
                    report = _close(connection, row.id, report)
        return _to_message(row, report)

    def _report(self, row: Row) -> Report:
        stored = Report(**row.report)
        return stored if stored.done else self.workflows.report_of_job(row.id, stored)


def _close(connection: sa.Connection, job_id: str, last: Report) -> Report:
    """Returns the report that stands, which is another one if the job was closed meanwhile."""
    connection.execute(jobs.update().where(jobs.c.id == job_id, _IS_OPEN).values(request=None, report=asdict(last)))
    return Report(**_row(connection, job_id).report)


def _row(connection: sa.Connection, job_id: str) -> Row:
    row = connection.execute(_JOB.where(jobs.c.id == job_id)).first()
    if row is None:
        raise NotFoundError(f'There is no job "{job_id[:80]}".')
    return row


def _to_message(row: Row, report: Report) -> Job:
    return Job(
        id=row.id,
        kind=row.kind,
        state=report.state,
        done=report.done,
        progress=report.progress,
        activity=report.activity,
        result=report.result,
        error=report.error,
        error_status=report.error_status,
        create_time=clock.timestamp(row.create_time),
        update_time=clock.timestamp(report.update_time),
    )
