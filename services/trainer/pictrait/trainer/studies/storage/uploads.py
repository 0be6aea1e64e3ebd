"""Which files were sent for each study, whether or not it came to use them, such as zips and refused tables."""

import sqlalchemy as sa

from pictrait.runtime.database.connecting import Database
from pictrait.trainer.studies.storage.schema import uploads


class UploadStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def note(self, study: str, hashes: set[str]) -> None:
        with self._database.writing() as connection:
            noted = connection.scalars(sa.select(uploads.c.sha256).filter_by(study=study))
            if new := hashes.difference(noted):
                connection.execute(uploads.insert(), [{"study": study, "sha256": sha256} for sha256 in new])

    def take(self, study: str) -> set[str]:
        """Returns the hashes of the study's files, and forgets them."""
        with self._database.writing() as connection:
            return set(connection.scalars(uploads.delete().filter_by(study=study).returning(uploads.c.sha256)))
