"""The SQL for jobs: what was asked, how far it has come and how it ended."""

import hashlib
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.runtime import clock
from pictrait.runtime.database.connecting import Database, Row
from pictrait.runtime.errors import InvalidInputError, NotFoundError, OverloadedError
from pictrait.runtime.jobs.schema import jobs
from pictrait.runtime.paging import PageRequest, read_page

_JOB = sa.select(*(column for column in jobs.c if column.name != "request"))
_OPEN_STATES = ("queued", "running")
_IS_OPEN = jobs.c.state.in_(_OPEN_STATES)
_IS_WHOLE = jobs.c.parent_id.is_(None)
_MAX_REQUEST_ID_LENGTH = 200


@dataclass(frozen=True)
class Run:
    """One start of a job. number: counts from 1."""

    job_id: str
    number: int
    kind: str
    request: bytes


class JobStore:
    def __init__(self, database: Database, service: str, max_waiting: int) -> None:
        self._database = database
        self._service = service
        self._max_waiting = max_waiting

    def add(self, kind: str, request: bytes, request_id: str) -> Job:
        if len(request_id) > _MAX_REQUEST_ID_LENGTH:
            raise InvalidInputError(f"request_id takes {_MAX_REQUEST_ID_LENGTH} characters at most. Use a UUID.")
        with self._database.writing() as connection:
            job_id = _earlier(connection, kind, request_id)
            if job_id is None:
                waiting = connection.execute(sa.select(sa.func.count()).where(_IS_OPEN, _IS_WHOLE)).scalar_one()
                if waiting >= self._max_waiting:
                    raise OverloadedError(f"{waiting} jobs are waiting. Let some finish, or cancel them.")
                job_id = self._insert(connection, kind, request, request_id or None, None)
        return self.get(job_id)

    def add_parts(self, parent: Run, kind: str, requests: Sequence[bytes]) -> list[str]:
        """Their ids. A parent that runs again finds the parts that it added before; one that has ended adds none."""
        parent_id = parent.job_id
        keys = [f"{parent_id}/{hashlib.sha256(request).hexdigest()}" for request in requests]
        with self._database.writing() as connection:
            if connection.scalar(sa.select(jobs.c.id).where(_is_latest(parent), _IS_OPEN)) is None:
                return []
            return [
                _earlier(connection, kind, key) or self._insert(connection, kind, request, key, parent_id)
                for key, request in zip(keys, requests, strict=True)
            ]

    def get(self, job_id: str) -> Job:
        with self._database.reading() as connection:
            row = connection.execute(_JOB.where(jobs.c.id == job_id)).first()
        if row is None:
            raise NotFoundError(f'There is no job "{job_id[:80]}".')
        return _to_message(row)

    def parts(self, parent_id: str) -> dict[str, Job]:
        with self._database.reading() as connection:
            return {row.id: _to_message(row) for row in connection.execute(_JOB.where(jobs.c.parent_id == parent_id))}

    def page(self, page: PageRequest) -> tuple[list[Job], str]:
        with self._database.reading() as connection:
            rows, token = read_page(connection, _JOB.where(_IS_WHOLE), jobs.c.number, page, reverse=True)
        return [_to_message(row) for row in rows], token

    def open_jobs(self) -> dict[str, bool]:
        """By id, the oldest first: whether each is a part of another."""
        query = sa.select(jobs.c.id, jobs.c.parent_id).where(_IS_OPEN).order_by(jobs.c.number)
        with self._database.reading() as connection:
            return {row.id: row.parent_id is not None for row in connection.execute(query)}

    def open_requests(self) -> list[bytes]:
        """The serialized requests of the open jobs and their parts."""
        with self._database.reading() as connection:
            return list(connection.scalars(sa.select(jobs.c.request).where(_IS_OPEN)))

    def begin(self, job_id: str) -> Run | None:
        """None if the job has already ended."""
        start = _change(jobs.c.id == job_id, state="running", runs=jobs.c.runs + 1)
        with self._database.writing(alone=False) as connection:
            row = connection.execute(start.returning(jobs.c.runs, jobs.c.kind, jobs.c.request)).first()
        return Run(job_id, row.runs, row.kind, row.request) if row else None

    def report(self, run: Run, **values: Any) -> bool:
        """False if the run should stop: its job has been cancelled, or taken over."""
        with self._database.writing(alone=False) as connection:
            return connection.execute(_change(_is_latest(run), **values)).rowcount > 0

    def cancel(self, job_id: str) -> Job:
        self._end(job_id, sa.and_(jobs.c.id == job_id, jobs.c.cancellable), "cancelled")
        return self.get(job_id)

    def succeed(self, run: Run, result: Mapping[str, str]) -> None:
        self._end(run.job_id, _is_latest(run), "succeeded", progress=1, result=dict(result))

    def fail(self, run: Run, status: str, message: str) -> None:
        self._end(run.job_id, _is_latest(run), "failed", error_status=status, error=message.replace("\0", "\ufffd"))

    def fail_unsaved(self, status: str, message: str) -> None:
        """End every open job but those that are saving their result."""
        values = {"state": "failed", "activity": "", "request": None, "error_status": status, "error": message}
        with self._database.writing() as connection:
            ended = connection.scalars(_change(_IS_WHOLE & jobs.c.cancellable, **values).returning(jobs.c.id)).all()
            connection.execute(jobs.delete().where(jobs.c.parent_id.in_(ended)))

    def _end(self, job_id: str, condition: sa.ColumnElement[bool], state: str, **values: Any) -> None:
        with self._database.writing() as connection:
            if connection.execute(_change(condition, state=state, activity="", request=None, **values)).rowcount:
                connection.execute(jobs.delete().where(jobs.c.parent_id == job_id))

    def _insert(
        self, connection: sa.Connection, kind: str, request: bytes, request_id: str | None, parent_id: str | None
    ) -> str:
        job_id, now = f"{self._service}-{secrets.token_hex(8)}", clock.now()
        asked = {"kind": kind, "request": request, "request_id": request_id, "parent_id": parent_id}
        fresh = {"state": "queued", "cancellable": True, "runs": 0, "progress": 0, "activity": "Starting"}
        unknown = {"result": {}, "error": "", "error_status": ""}
        connection.execute(
            jobs.insert().values(id=job_id, create_time=now, update_time=now, **asked, **fresh, **unknown)
        )
        return job_id


def _earlier(connection: sa.Connection, kind: str, request_id: str) -> str | None:
    job_id: str | None = connection.scalar(
        sa.select(jobs.c.id).where(jobs.c.kind == kind, jobs.c.request_id == request_id)
    )
    return job_id


def _is_latest(run: Run) -> sa.ColumnElement[bool]:
    return sa.and_(jobs.c.id == run.job_id, jobs.c.runs == run.number)


def _change(condition: sa.ColumnElement[bool], **values: Any) -> sa.Update:
    return jobs.update().where(condition, _IS_OPEN).values(update_time=clock.now(), **values)


def _to_message(row: Row) -> Job:
    return Job(
        id=row.id,
        kind=row.kind,
        state=row.state,
        done=row.state not in _OPEN_STATES,
        progress=row.progress,
        activity=row.activity,
        result=row.result,
        error=row.error,
        error_status=row.error_status,
        create_time=clock.timestamp(row.create_time),
        update_time=clock.timestamp(row.update_time),
    )
