"""A schema in a PostgreSQL database that all replicas share."""

import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import sqlalchemy as sa

from pictrait.runtime.errors import InvalidInputError, UnavailableError
from pictrait.runtime.logs import log
from pictrait.runtime.settings import Settings

# Without these, a server that vanished without a word would hold a call for a quarter of an hour.
_PATIENCE = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 5, "tcp_user_timeout": 20_000}
_MAX_CONNECTIONS = 10
# A replica that freezes in a transaction keeps its locks until the server ends its session for being idle. Others wait
# behind those locks, so even the two limits together are under a call's deadline of 30 seconds. A transaction that runs
# alone gets the longer one, since it may prepare a whole study's rows between two statements.
_IDLE_ALONE, _IDLE_BESIDE_OTHERS = "20s", "5s"
_SERVER_PATIENCE = {
    # The idle limit does not run in the middle of a statement. These three drop a client that has vanished there.
    "tcp_keepalives_idle": "10s",
    "tcp_keepalives_interval": "2s",
    "tcp_user_timeout": "20s",
}
# SQLSTATEs. The first is what a former primary answers after a failover.
_READ_ONLY, _LEFT_IDLE = "25006", "25P03"
# Any of the server's own limits. Only that on the size of an index's row is the request's fault.
_PAST_A_LIMIT = "54000"


def schema_of(name: str) -> str:
    return f"pictrait_{name}"


def database_url(settings: Settings) -> sa.URL:
    assert settings.database_url
    return sa.make_url(settings.database_url.get_secret_value()).set(drivername="postgresql+psycopg")


class Postgres:
    def __init__(self, settings: Settings, name: str, idle_limit: str = "60s") -> None:
        """idle_limit: for a transaction that sets none, such as a migration, or a read, which holds up no writer."""
        self._schema = schema_of(name)
        session = {"search_path": self._schema, "idle_in_transaction_session_timeout": idle_limit, **_SERVER_PATIENCE}
        options = " ".join(f"-c {name}={value}" for name, value in session.items())
        self.engine = sa.create_engine(
            database_url(settings),
            connect_args={**_PATIENCE, "options": options},
            pool_size=2,
            max_overflow=_MAX_CONNECTIONS - 2,
            hide_parameters=True,
            # Whatever the server's default: a stricter level would take its snapshot before the lock is granted.
            isolation_level="READ COMMITTED",
        )
        self._snapshots = self.engine.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def migrating(self) -> Iterator[sa.Connection]:
        with self.writing(alone=True) as connection:
            # A migration may load Alembic and convert many rows between two statements.
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout TO DEFAULT")
            if not sa.inspect(connection).has_schema(self._schema):
                connection.execute(sa.schema.CreateSchema(self._schema))
            yield connection

    def reading(self) -> AbstractContextManager[sa.Connection]:
        return _transaction(self._snapshots)

    @contextmanager
    def writing(self, alone: bool) -> Iterator[sa.Connection]:
        with _transaction(self.engine) as connection:
            idle_limit = _IDLE_ALONE if alone else _IDLE_BESIDE_OTHERS
            connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{idle_limit}'")
            if alone:
                connection.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(self._schema.encode()))))
            yield connection

    def forget_deleted(self) -> None:
        """PostgreSQL's own vacuum does this, in its own time."""

    def close(self) -> None:
        self.engine.dispose()


@contextmanager
def _transaction(engine: sa.Engine) -> Iterator[sa.Connection]:
    try:
        with engine.begin() as connection:
            yield connection
    except (sa.exc.DBAPIError, sa.exc.TimeoutError) as error:
        cause = getattr(error, "orig", error)
        state = getattr(cause, "sqlstate", None) or ""
        if isinstance(error, sa.exc.DataError) or (state == _PAST_A_LIMIT and "index" in str(cause)):
            reason = str(cause).partition("\n")[0]
            raise InvalidInputError(f"The request holds a value that cannot be stored: {reason}") from error
        if isinstance(error, sa.exc.OperationalError | sa.exc.TimeoutError) or state in (_READ_ONLY, _LEFT_IDLE):
            log.warning("database unavailable", cause=str(cause).strip())
            raise UnavailableError("The database cannot be reached. Try again in a moment.") from error
        raise
