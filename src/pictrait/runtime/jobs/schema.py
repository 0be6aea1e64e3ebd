"""The tables that a service with jobs has beside its own.

DBOS's tables cannot replace `jobs`. DBOS keeps a workflow's input for as long as its result, but a request names a
study's files and must go. It also pages by offset, so it cannot list jobs in a stable order.
"""

from pathlib import Path

import sqlalchemy as sa

from pictrait.runtime.database.migrating import Migrations

MIGRATIONS = Migrations("jobs", Path(__file__).with_name("migrations"))
METADATA = sa.MetaData()
_HAS_REQUEST = sa.text("request IS NOT NULL")

jobs = sa.Table(
    "jobs",
    METADATA,
    sa.Column("number", sa.Integer, primary_key=True),
    sa.Column("id", sa.String, nullable=False, unique=True),
    sa.Column("kind", sa.String, nullable=False),
    sa.Column("request_id", sa.String),
    # The RPC's request message. It is dropped when the job is closed.
    sa.Column("request", sa.LargeBinary),
    sa.Column("create_time", sa.BigInteger, nullable=False),
    # A `Report`: the last one of a closed job, or the first one of an open job, whose later ones are in DBOS.
    sa.Column("report", sa.JSON, nullable=False),
    sa.Index("ix_jobs_open", "number", sqlite_where=_HAS_REQUEST, postgresql_where=_HAS_REQUEST),
    sa.UniqueConstraint("kind", "request_id"),
)

workers = sa.Table(
    "workers",
    METADATA,
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("beats", sa.BigInteger, nullable=False),
)
