"""What a job's code is given, to report its progress, commit its result and share out its work."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import grpc
from google.protobuf.message import Message

from pictrait.runtime.errors import PreconditionError
from pictrait.runtime.jobs.polling import pauses
from pictrait.runtime.jobs.report import Report
from pictrait.runtime.jobs.store import JobStore
from pictrait.runtime.statuses import error_of, is_passing, status_of

_REPORT_SECONDS = 0.25


class JobCancelled(Exception):
    """Unwinds the code of a job that has been cancelled, or taken over by another worker."""


class RunningJob:
    """One start of a job, or of one of its parts. It must be made in that workflow's thread."""

    def __init__(self, job_id: str, report: Report, store: JobStore) -> None:
        self.id = job_id
        self.report = report
        self._store = store
        self._try_to_publish = store.workflows.publisher()
        self._next_report = 0.0

    def progress(self, done: float, doing: str) -> None:
        """A `Progress`. It is cheap to call often."""
        if time.monotonic() >= self._next_report:
            try:
                self.publish(self.report.running(done, doing))
            except Exception as error:
                # The work need not be thrown away because the disk is full for a moment.
                if not is_outage(error):
                    raise
            self._next_report = time.monotonic() + _REPORT_SECONDS

    def commit(self) -> None:
        """Call this before saving a result: a job that is cancelled has then made nothing."""
        with self._store.no_stopping():
            self.publish(replace(self.report, committed=True))

    def share_out(
        self, kind: str, requests: Sequence[Message], report: Callable[[float], None]
    ) -> list[dict[str, str]]:
        """Run a job of `kind` for each request, on any worker, and return their results. They end when this job does.

        report: is given the share done, and must call `progress`.
        """
        serialized = [request.SerializeToString(deterministic=True) for request in requests]
        with self._store.no_stopping():
            # This raises if the job has been stopped, after which nothing would delete new parts.
            self.publish(self.report)
            ids = self._store.workflows.enqueue_parts(self.id, kind, serialized)

        parts = dict.fromkeys(ids, Report())
        pause = pauses()
        while unfinished := {part_id for part_id, part in parts.items() if not part.done}:
            time.sleep(next(pause))
            for part_id, part in self._store.workflows.reports_of_parts(self.id, unfinished).items():
                parts[part_id] = _unless_failed(part)
            report(sum(part.progress for part in parts.values()) / len(parts))
        return [parts[part_id].result for part_id in ids]

    def publish(self, report: Report) -> None:
        if not self._try_to_publish(report):
            raise JobCancelled
        self.report = report


Work = Callable[[bytes, RunningJob], Mapping[str, str]]
"""Takes the serialized request and returns the job's result. After a crash it is run again from the start, so it must
be safe to repeat, and should keep what is costly (analyses, checkpoints) as it goes."""


def is_outage(error: Exception) -> bool:
    """The disk is full, or the database is away."""
    return status_of(error)[0] is grpc.StatusCode.UNAVAILABLE


def _unless_failed(part: Report) -> Report:
    if part.done and part.state != "succeeded":
        error = error_of(grpc.StatusCode[part.error_status or "ABORTED"], part.error)
        # The part has already waited as long as is reasonable.
        raise PreconditionError(part.error) if is_passing(error) else error
    return part
