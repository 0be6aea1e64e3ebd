"""Keep a study's composed questions."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "questions",
        sa.Column("study", sa.String, sa.ForeignKey("studies.name", ondelete="CASCADE"), primary_key=True),
        sa.Column("id", sa.String, primary_key=True),
        sa.Column("create_time", sa.BigInteger, nullable=False),
        sa.Column("pictures", sa.JSON, nullable=False),
        sa.Column("prompt", sa.String, nullable=False),
    )
