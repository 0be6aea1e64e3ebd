"""Keep a row for each person behind a version's report."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "held_out",
        sa.Column("version_id", sa.String, sa.ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("study", sa.String),
        sa.Column("attempt_id", sa.String, sa.ForeignKey("attempts.id", ondelete="CASCADE")),
        sa.Column("person", sa.LargeBinary, nullable=False),
        sa.Index("held_out_of_study", "study"),
        sa.Index("held_out_of_attempt", "attempt_id"),
    )
