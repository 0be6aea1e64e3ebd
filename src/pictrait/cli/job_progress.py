"""Follows jobs, and walks lists that come in pages."""

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import grpc

from pictrait.api.jobs.v1 import jobs_pb2 as pb
from pictrait.api.jobs.v1.jobs_pb2_grpc import JobsServiceStub
from pictrait.cli.interruption import Interrupted, uninterrupted
from pictrait.cli.output import progress_bar
from pictrait.runtime.channels import Connection
from pictrait.runtime.errors import PictraitError, UnavailableError

Request = TypeVar("Request")

_CANCEL_SECONDS = 5


def run_job(connection: Connection, start: Callable[[Request], pb.Job], request: Request) -> dict[str, str]:
    """Start a job and follow it. It is cancelled if this command is interrupted, or cannot show its progress."""
    job = None
    try:
        # Until the job's id is known, nothing could cancel it.
        with uninterrupted():
            job = start(request)
        return dict(follow(connection, job.id).result)
    except (Interrupted, OSError, SystemExit) as end:
        if job:
            end.add_note(_cancel(connection, job.id))
        raise


def follow(connection: Connection, job_id: str) -> pb.Job:
    """Show the job's progress until it has succeeded."""
    try:
        with progress_bar() as progress:
            for job in connection.stub(JobsServiceStub).WatchJob(pb.WatchJobRequest(id=job_id)):
                if job.state == "running":
                    progress(job.progress, job.activity)
    except grpc.RpcError as failure:
        if failure.code() not in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.CANCELLED):
            raise
        raise UnavailableError(
            f"The service stopped, or lost its database. The job goes on when that is back; "
            f"follow it with `pictrait job watch {job_id}`."
        ) from failure
    if job.state != "succeeded":
        raise PictraitError(job.error or "The job was cancelled.")
    return job


def _cancel(connection: Connection, job_id: str) -> str:
    try:
        job = connection.stub(JobsServiceStub).CancelJob(pb.CancelJobRequest(id=job_id), timeout=_CANCEL_SECONDS)
    except grpc.RpcError:
        return f"The service did not answer, so the job goes on. Stop it with `pictrait job cancel {job_id}`."
    if job.state == "cancelled":
        return "The job was cancelled."
    return f"It was too late to cancel the job. See its result with `pictrait job watch {job_id}`."


def every(list_method: Callable[[Any], Any], request: Any, field: str) -> Iterator[Any]:
    """The items in `field` of each page of a List method."""
    while True:
        page = list_method(request)
        yield from getattr(page, field)
        if not page.next_page_token:
            return
        request.page_token = page.next_page_token
