"""What the jobs work with."""

from collections.abc import Callable
from dataclasses import dataclass

from pictrait.faces.checkpoints import Checkpoints
from pictrait.faces.serving.backbone import SharedBackbone
from pictrait.faces.storage.models import ModelStore
from pictrait.faces.storage.reports import ReportStore
from pictrait.runtime.blobs import delete_blobs
from pictrait.runtime.files.store import FileStore
from pictrait.runtime.settings import Settings

_WORK = "faces/work"


@dataclass(frozen=True)
class Workbench:
    settings: Settings
    files: FileStore
    models: ModelStore
    reports: ReportStore
    backbone: SharedBackbone

    def checkpoints(self, job_id: str) -> Checkpoints:
        return Checkpoints(self.files.blobs, f"{_WORK}/{job_id}.")

    def delete_checkpoints(self, is_over: Callable[[str], bool]) -> None:
        """Those of each job whose id passes the test. They hold people's faces."""
        by_job: dict[str, list[str]] = {}
        for blob in self.files.blobs.list(_WORK, chunk_size=1000).collect():
            by_job.setdefault(blob["path"].removeprefix(f"{_WORK}/").partition(".")[0], []).append(blob["path"])
        for job_id in filter(is_over, by_job):
            delete_blobs(self.files.blobs, by_job[job_id])
