"""What every task works with."""

from contextlib import closing
from dataclasses import dataclass

from pictrait.api.files.v1.files_pb2 import File
from pictrait.runtime.channels import Connection
from pictrait.runtime.discovery import locate
from pictrait.runtime.files.store import FileStore
from pictrait.runtime.keys.credentials import home_key
from pictrait.runtime.settings import Settings
from pictrait.trainer.storage.analyses import AnalysisStore
from pictrait.trainer.storage.fieldwork import FieldworkStore
from pictrait.trainer.storage.pictures import PictureStore
from pictrait.trainer.storage.studies import StudyStore


@dataclass(frozen=True)
class Workbench:
    settings: Settings
    files: FileStore
    studies: StudyStore
    analyses: AnalysisStore
    pictures: PictureStore
    fieldwork: FieldworkStore

    def connect(self, service: str) -> closing[Connection]:
        key = home_key(self.settings, "service")
        return closing(Connection(locate(service, self.settings), key, self.settings))

    def image(self, file: File) -> bytes:
        return self.files.read(file, self.settings.max_image_bytes)

    def table(self, file: File) -> bytes:
        return self.files.read(file, self.settings.max_table_bytes)

    def delete_study(self, name: str, jobs_are_open: bool) -> None:
        unused = self.studies.delete(name)
        # An open job may be importing the same files. The next sweep takes them if it was not.
        if not jobs_are_open:
            self.analyses.delete(unused)
            self.files.delete(unused)

    def sweep_analyses(self) -> None:
        """Drop the analyses of files that have been swept away."""
        self.analyses.delete(self.files.missing(self.analyses.hashes() - self.studies.files_in_use()))
