"""Keep what deleting a study needs: the files sent for it, and which evaluation attempts were its own people's."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "uploads",
        sa.Column("study", sa.String, primary_key=True),
        sa.Column("sha256", sa.String, primary_key=True),
    )
    op.create_table("returning_attempts", sa.Column("id", sa.String, primary_key=True))
