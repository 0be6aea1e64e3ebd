"""The Jobs API."""

import asyncio
import time
from collections.abc import AsyncIterator

from pictrait.api.jobs.v1 import jobs_pb2 as pb
from pictrait.api.jobs.v1 import jobs_pb2_grpc
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.hosting import Context, Host
from pictrait.runtime.jobs.polling import pauses
from pictrait.runtime.jobs.queue import JobQueue

# Proxies cut a stream that has been silent for a minute, so an unchanged job is sent again well before that.
RESEND_SECONDS = 15.0


def host_jobs(host: Host, database: Database) -> JobQueue:
    """database: the service's own, opened with `jobs.schema.MIGRATIONS` beside its other migrations."""
    queue = JobQueue(database, host.service, host.settings)
    host.add(jobs_pb2_grpc.add_JobsServiceServicer_to_server, JobsServicer(queue), pb.DESCRIPTOR)
    host.require(queue.check)
    return queue


class JobsServicer(jobs_pb2_grpc.JobsServiceServicer):
    def __init__(self, queue: JobQueue) -> None:
        self._store = queue.store
        self._queue = queue

    def GetJob(self, request: pb.GetJobRequest, context: Context) -> pb.Job:
        return self._store.get(request.id)

    async def WatchJob(self, request: pb.WatchJobRequest, context: Context) -> AsyncIterator[pb.Job]:
        self._queue.wake()
        sent = None
        resend_time = time.monotonic()
        for pause in pauses():
            job = await asyncio.to_thread(self._store.get, request.id)
            if job != sent or time.monotonic() >= resend_time:
                yield job
                sent = job
                resend_time = time.monotonic() + RESEND_SECONDS
            if job.done:
                return
            self._queue.check_not_stuck()
            await asyncio.sleep(pause)

    def ListJobs(self, request: pb.ListJobsRequest, context: Context) -> pb.ListJobsResponse:
        jobs, token = self._store.page(request)
        return pb.ListJobsResponse(jobs=jobs, next_page_token=token)

    def CancelJob(self, request: pb.CancelJobRequest, context: Context) -> pb.Job:
        return self._store.cancel(request.id)
