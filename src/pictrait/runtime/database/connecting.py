"""Transactions on a service's own database: a SQLite file in the home, or a schema in PostgreSQL."""

from contextlib import AbstractContextManager
from typing import Any, Protocol

import sqlalchemy as sa

from pictrait.runtime.database.migrating import Migrations
from pictrait.runtime.database.postgres import Postgres
from pictrait.runtime.database.sqlite import Sqlite
from pictrait.runtime.settings import Settings

Row = sa.Row[*tuple[Any, ...]]
Select = sa.Select[*tuple[Any, ...]]


class _Server(Protocol):
    """What differs between the databases."""

    def migrating(self) -> AbstractContextManager[sa.Connection]: ...
    def reading(self) -> AbstractContextManager[sa.Connection]: ...
    def writing(self, alone: bool) -> AbstractContextManager[sa.Connection]: ...
    def forget_deleted(self) -> None: ...
    def close(self) -> None: ...


class Database:
    def __init__(self, settings: Settings, name: str, *migrations: Migrations) -> None:
        self._server: _Server = Postgres(settings, name) if settings.database_url else Sqlite(settings, name)
        with self._server.migrating() as connection:
            for tables in migrations:
                tables.upgrade(connection)

    def reading(self) -> AbstractContextManager[sa.Connection]:
        """A consistent view of the database."""
        return self._server.reading()

    def writing(self, *, alone: bool = True) -> AbstractContextManager[sa.Connection]:
        """A transaction that is on disk when the block ends.

        alone: no other such transaction runs meanwhile, so what is read stays true. A busy path that locks its own
        rows can do without, and then runs beside others on PostgreSQL.
        """
        return self._server.writing(alone)

    def forget_deleted(self) -> None:
        """Leave no copy of deleted rows in the database's files, as far as it allows."""
        self._server.forget_deleted()

    def check(self) -> None:
        with self.reading() as connection:
            sa.inspect(connection).get_table_names()

    def close(self) -> None:
        self._server.close()
