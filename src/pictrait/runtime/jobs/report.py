"""What a job says about itself: how far it has come, or how it ended."""

import math
from dataclasses import dataclass, field, replace

from pictrait.runtime import clock


@dataclass(frozen=True)
class Report:
    """The fields of a `Job` message that change. It is stored as JSON, so a new field needs a default."""

    state: str = "queued"
    progress: float = 0
    activity: str = "Starting"
    # The job has begun to save its result, so it can no longer be cancelled.
    committed: bool = False
    result: dict[str, str] = field(default_factory=dict)
    error: str = ""
    error_status: str = ""
    update_time: int = field(default_factory=clock.now)

    @property
    def done(self) -> bool:
        return self.state not in ("queued", "running")

    def running(self, progress: float, activity: str) -> "Report":
        share = self.progress if math.isnan(progress) else float(progress)  # JSON has no NaN.
        return replace(self, state="running", progress=share, activity=activity, update_time=clock.now())

    def succeeded(self, result: dict[str, str]) -> "Report":
        return replace(self._ended("succeeded"), progress=1, result=result)

    def failed(self, status: str, message: str) -> "Report":
        return replace(self._ended("failed"), error_status=status, error=message)

    def cancelled(self) -> "Report":
        return self._ended("cancelled")

    def _ended(self, state: str) -> "Report":
        return replace(self, state=state, activity="", update_time=clock.now())
