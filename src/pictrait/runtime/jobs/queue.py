"""Takes a service's jobs, hands them to DBOS, and decides whether this process is a worker."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from filelock import FileLock, Timeout
from google.protobuf.message import Message

from pictrait.api.jobs.v1.jobs_pb2 import Job
from pictrait.runtime import disk
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.jobs.heartbeat import Heartbeat
from pictrait.runtime.jobs.reserve import Reserve
from pictrait.runtime.jobs.running import RunningJob, Work
from pictrait.runtime.jobs.store import JobStore
from pictrait.runtime.logs import log, log_failure
from pictrait.runtime.settings import Settings
from pictrait.runtime.telemetry.metrics import OPEN_JOBS

Request = TypeVar("Request", bound=Message)

_POLL_SECONDS = 0.5
_MAX_FAILING_SECONDS = 10


class JobQueue:
    """On PostgreSQL every replica is a worker. On SQLite any process of a home can submit a job, and the one that holds
    a lock runs them all, because a second DBOS on one file would restart the first one's running step."""

    def __init__(self, database: Database, service: str, settings: Settings) -> None:
        self.store = JobStore(database, service, settings)
        self._service = service
        self._settings = settings
        self._lock = FileLock(settings.folder("run") / f"{service}-jobs.lock", thread_local=False)
        self._heartbeat = Heartbeat(database, settings.worker_timeout_seconds) if settings.database_url else None
        self._reserve = None if settings.database_url else Reserve(settings.folder("run") / f"{service}-jobs.reserve")
        self._is_worker = False
        self._enqueued: set[str] = set()
        self._kinds: dict[str, Work] = {}
        self._woken = threading.Event()
        self._failure: Exception | None = None
        self._last_dispatched = time.monotonic()
        # A command that only reads must not take up older jobs, just to drop them a moment later.
        if not settings.private_run:
            self._woken.set()

    def define(
        self, kind: str, request_type: type[Request], work: Callable[[Request, RunningJob], dict[str, str]]
    ) -> Callable[[Request, str], Job]:
        """Returns the function that submits such a job, given its request and request id. See `Work`."""
        self._kinds[kind] = lambda request, job: work(request_type.FromString(request), job)

        def submit(request: Request, request_id: str) -> Job:
            if self._reserve:
                self._reserve.keep()
            job = self.store.add(kind, request.SerializeToString(), request_id)
            self.wake()
            return job

        return submit

    def start(self) -> None:
        """Call once every kind of job is defined."""
        threading.Thread(target=self._dispatch, name="job dispatcher", daemon=True).start()

    def wake(self) -> None:
        """Look for open jobs now."""
        self._woken.set()

    def check(self) -> None:
        if self._failure:
            raise self._failure

    def check_not_stuck(self) -> None:
        """For whoever waits for a job, which on a home no other worker would take."""
        failure = self._failure
        if failure and not self._heartbeat and time.monotonic() - self._last_dispatched > _MAX_FAILING_SECONDS:
            cause = disk.disk_trouble(failure) or "The server's log has the details."
            raise PreconditionError(f"Jobs cannot be run. {cause}")

    def _dispatch(self) -> None:
        self._woken.wait()
        self._last_dispatched = time.monotonic()
        while True:
            self._woken.clear()
            try:
                with suppress(Timeout):
                    self._dispatch_once()
                self._failure, self._last_dispatched = None, time.monotonic()
            except Exception as error:
                if self._failure is None:
                    log_failure("jobs cannot be started", error)
                self._failure = error
            self._woken.wait(_POLL_SECONDS)

    def _dispatch_once(self) -> None:
        # First, so that a worker is known to the others before it takes a job.
        dead = self._heartbeat.beat() if self._heartbeat else []
        open_jobs = self.store.open_jobs()
        if self._reserve and self._reserve.release_if_needed(bool(open_jobs), self._failure):
            for job_id in open_jobs:
                self.store.stop(job_id, lambda report: report.failed("UNAVAILABLE", disk.FULL))
            return
        if not self._is_worker:
            self._become_worker()
        if self._heartbeat and dead:
            log.warning("taking over from silent workers", workers=dead)
            self.store.workflows.take_over(dead)
            self._heartbeat.forget(dead)
        for job_id in open_jobs:
            if job_id in self._enqueued:
                self.store.get(job_id)  # This closes a job that has ended with nobody watching.
            else:
                self.store.workflows.enqueue_job(job_id)
        self._enqueued = set(open_jobs)
        OPEN_JOBS.set(len(open_jobs) + self.store.workflows.count_open_parts())

    def _become_worker(self) -> None:
        """Raises `Timeout` if another process of the home is the worker."""
        if not self._heartbeat:
            self._lock.acquire(timeout=0)
        # Imported here so that calls which start no job need not wait for DBOS.
        from pictrait.runtime.jobs.worker import start_worker

        # A home's one worker keeps its name, so that it takes up its own jobs as soon as it is back.
        name = self._heartbeat.worker if self._heartbeat else "home"
        start_worker(self._service, name, self.store, self._kinds)
        self._is_worker = True
