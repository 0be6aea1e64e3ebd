"""Create the trainer tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "studies",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("fingerprint", sa.String, nullable=False),
        sa.Column("summary", sa.LargeBinary, nullable=False),
        sa.Column("feature_names", sa.JSON, nullable=False),
        sa.Column("files", sa.JSON, nullable=False),
    )
    op.create_table(
        "images",
        sa.Column("study", sa.String, sa.ForeignKey("studies.name", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("sha256", sa.String, nullable=False),
        sa.Column("credit", sa.String, nullable=False),
        sa.Column("alt", sa.String, nullable=False),
        sa.Column("excluded", sa.Boolean, nullable=False),
        sa.Column("folder", sa.String, nullable=False),
        sa.Index("images_by_hash", "study", "sha256"),
    )
    op.create_table(
        "people",
        sa.Column("study", sa.String, sa.ForeignKey("studies.name", ondelete="CASCADE"), primary_key=True),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("person", sa.String, nullable=False),
        sa.Column("traits", sa.LargeBinary, nullable=False),
        sa.Column("images", sa.LargeBinary, nullable=False),
        sa.Column("ratings", sa.LargeBinary),
        sa.Column("covariates", sa.JSON, nullable=False),
    )
    op.create_table(
        "builds",
        sa.Column("study", sa.String, primary_key=True),
        sa.Column("job_id", sa.String, primary_key=True),
    )
    op.create_table(
        "analyses",
        sa.Column("sha256", sa.String, primary_key=True),
        sa.Column("model_version", sa.String, primary_key=True),
        sa.Column("details", sa.LargeBinary, nullable=False),
        sa.Column("features", sa.LargeBinary, nullable=False),
        sa.Column("embedding", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "depictions",
        sa.Column("sha256", sa.String, primary_key=True),
        sa.Column("model_version", sa.String, primary_key=True),
        sa.Column("concept", sa.String, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
    )
    op.create_table(
        "calibrations",
        sa.Column("study", sa.String, primary_key=True),
        sa.Column("create_time", sa.BigInteger, primary_key=True),
        sa.Column("quiz", sa.String, primary_key=True),
        sa.Column("summary", sa.LargeBinary, nullable=False),
        sa.Column("pictures", sa.JSON, nullable=False),
    )
    op.create_table(
        "evaluations",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("quiz", sa.String, nullable=False),
        sa.Column("record", sa.LargeBinary, nullable=False),
    )
