"""A SQLite file in the home."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import sqlalchemy as sa
from filelock import FileLock

from pictrait.runtime import disk
from pictrait.runtime.database.compaction import Compactor, empty_log
from pictrait.runtime.errors import UnavailableError
from pictrait.runtime.settings import Settings

_LOCK_WAIT_SECONDS = 60
_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    "foreign_keys=ON",
    "secure_delete=ON",
    # The log would otherwise keep the size of the largest import.
    "journal_size_limit=16000000",
)


class Sqlite:
    def __init__(self, settings: Settings, name: str) -> None:
        self._path = settings.folder("databases") / f"{name}.sqlite"
        self.engine = sa.create_engine(
            sa.URL.create("sqlite", database=str(self._path)),
            connect_args={"timeout": _LOCK_WAIT_SECONDS, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,
        )
        sa.event.listen(self.engine, "connect", _configure)
        self._compactor = Compactor(self._path)
        self._compactor.resume()

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        # SQLite does not wait for its own lock while it turns WAL on, so processes that start together take turns.
        with FileLock(self._path.with_suffix(".lock")), self.writing(alone=True) as connection:
            yield connection

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN")

    def writing(self, alone: bool) -> AbstractContextManager[sa.Connection]:
        return self._transaction("BEGIN IMMEDIATE")

    def forget_deleted(self) -> None:
        self._compactor.request()

    def close(self) -> None:
        self._compactor.close()
        self.engine.dispose()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[sa.Connection]:
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except sa.exc.OperationalError as error:
            if disk.disk_trouble(error) == disk.FULL:
                empty_log(self._path)  # What was rolled back would go on filling the disk.
            if getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                raise UnavailableError(f"Another program keeps {self._path.name} locked. Try again.") from error
            raise


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")
