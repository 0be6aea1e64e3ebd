"""What every task works with."""

import re
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

from pictrait.api.files.v1.files_pb2 import File
from pictrait.runtime.channels import Connection
from pictrait.runtime.database.connecting import Database
from pictrait.runtime.discovery import locate
from pictrait.runtime.files.store import FileStore
from pictrait.runtime.keys.credentials import home_key
from pictrait.runtime.settings import Settings
from pictrait.trainer.studies.storage.analyses import AnalysisStore
from pictrait.trainer.studies.storage.pictures import PictureStore
from pictrait.trainer.studies.storage.studies import StudyStore
from pictrait.trainer.studies.storage.uploads import UploadStore

_HASH = re.compile("[0-9a-f]{64}")
# In a serialized request, a file's hash follows the byte that gives its length, 64.
_SHA256 = re.compile(rb"\x40([0-9a-f]{64})")


@dataclass(frozen=True)
class Workbench:
    settings: Settings
    files: FileStore
    studies: StudyStore
    analyses: AnalysisStore
    pictures: PictureStore
    database: Database
    open_requests: Callable[[], list[bytes]]

    def connect(self, service: str) -> closing[Connection]:
        key = home_key(self.settings, "service")
        return closing(Connection(locate(service, self.settings), key, self.settings))

    def image(self, file: File) -> bytes:
        return self.files.read(file, self.settings.max_image_bytes)

    def table(self, file: File) -> bytes:
        return self.files.read(file, self.settings.max_table_bytes)

    def note_uploads(self, study: str, files: Sequence[File]) -> None:
        """Has the files deleted with the study, even if it never comes to use them."""
        UploadStore(self.database).note(study, {file.sha256 for file in files if _HASH.fullmatch(file.sha256)})

    def release_uploads(self, study: str) -> bool:
        """Returns whether any file had been sent for the study."""
        sent = UploadStore(self.database).take(study)
        self.release(sent)
        return bool(sent)

    def release(self, hashes: set[str]) -> None:
        """Deletes those of the files that no study uses and no open job names, with their analyses."""
        # The jobs are read first: one that ends in between has by then put its files in a study.
        requested = {found.decode() for request in self.open_requests() for found in _SHA256.findall(request)}
        unused = hashes - requested - self.studies.files_in_use()
        self.analyses.delete(unused)
        self.files.delete(unused)

    def sweep_analyses(self) -> None:
        """Drop the analyses of files that have been swept away."""
        self.analyses.delete(self.files.missing(self.analyses.hashes() - self.studies.files_in_use()))
