"""Add corrections of a version's title and consent text, and counts of the attempts that have expired."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "corrections",
        sa.Column("version_id", sa.String, sa.ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("revision", sa.Integer, primary_key=True),
        sa.Column("title", sa.String, nullable=False),
        sa.Column("consent", sa.String, nullable=False),
        sa.Column("create_time", sa.BigInteger, nullable=False),
    )
    op.add_column("attempts", sa.Column("wording_revision", sa.Integer, nullable=False, server_default="0"))
    op.create_table(
        "expired_counts",
        sa.Column("version_id", sa.String, sa.ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("form", sa.String, primary_key=True),
        sa.Column("started", sa.Integer, nullable=False),
        sa.Column("finished", sa.Integer, nullable=False),
        sa.Column("answered", sa.JSON, nullable=False),
        sa.Column("stopped", sa.JSON, nullable=False),
    )
