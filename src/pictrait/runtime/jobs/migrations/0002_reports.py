"""Leave the state of open jobs to DBOS, and keep one report of each job in place of its columns."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_REPORTED = ("state", "progress", "activity", "result", "error", "error_status", "update_time")


def upgrade() -> None:
    op.add_column("jobs", sa.Column("report", sa.JSON))
    connection = op.get_bind()
    jobs = sa.Table("jobs", sa.MetaData(), autoload_with=connection)
    # An open job starts again, and shares out whatever its parts had not yet saved.
    connection.execute(jobs.delete().where(jobs.c.parent_id.is_not(None)))
    for row in connection.execute(sa.select(jobs)).mappings().all():
        report = {name: row[name] for name in _REPORTED}
        report["committed"] = not row["cancellable"]
        connection.execute(jobs.update().where(jobs.c.number == row["number"]).values(report=report))

    op.drop_index("ix_jobs_parent_id", "jobs")
    op.drop_index("ix_jobs_state", "jobs")
    with op.batch_alter_table("jobs") as table:
        table.alter_column("report", nullable=False)
        for name in (*_REPORTED, "parent_id", "cancellable", "runs"):
            table.drop_column(name)
    has_request = sa.text("request IS NOT NULL")
    op.create_index("ix_jobs_open", "jobs", ["number"], sqlite_where=has_request, postgresql_where=has_request)
