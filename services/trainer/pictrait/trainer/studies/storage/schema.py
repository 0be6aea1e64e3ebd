"""The trainer's tables. Arrays are stored as their little-endian bytes."""

from pathlib import Path

import sqlalchemy as sa

from pictrait.runtime.database.migrating import Migrations

MIGRATIONS = Migrations("trainer", Path(__file__).with_name("migrations"))
METADATA = sa.MetaData()

studies = sa.Table(
    "studies",
    METADATA,
    sa.Column("name", sa.String, primary_key=True),
    # A hash of all that was imported, by which a repeated import is recognized. Empty if no people were.
    sa.Column("fingerprint", sa.String, nullable=False),
    # A pictrait.api.trainer.v1.Study.
    sa.Column("summary", sa.LargeBinary, nullable=False),
    sa.Column("feature_names", sa.JSON, nullable=False),
    # The hashes of all its files, tables included.
    sa.Column("files", sa.JSON, nullable=False),
)

images = sa.Table(
    "images",
    METADATA,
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

people = sa.Table(
    "people",
    METADATA,
    sa.Column("study", sa.String, sa.ForeignKey("studies.name", ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    sa.Column("person", sa.String, nullable=False),
    # float64 for each trait; int32 positions of the images preferred; float32 ratings of those.
    sa.Column("traits", sa.LargeBinary, nullable=False),
    sa.Column("images", sa.LargeBinary, nullable=False),
    sa.Column("ratings", sa.LargeBinary),
    # A number, a text or null for each covariate.
    sa.Column("covariates", sa.JSON, nullable=False),
)

questions = sa.Table(
    "questions",
    METADATA,
    sa.Column("study", sa.String, sa.ForeignKey("studies.name", ondelete="CASCADE"), primary_key=True),
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("create_time", sa.BigInteger, nullable=False),
    # The pictures' hashes, in order.
    sa.Column("pictures", sa.JSON, nullable=False),
    sa.Column("prompt", sa.String, nullable=False),
)

# No foreign key: the count must outlive the replacement of a study by a corrected one.
builds = sa.Table(
    "builds",
    METADATA,
    sa.Column("study", sa.String, primary_key=True),
    sa.Column("job_id", sa.String, primary_key=True),
)

# No foreign key: an import that fails leaves files but no study.
uploads = sa.Table(
    "uploads",
    METADATA,
    sa.Column("study", sa.String, primary_key=True),
    sa.Column("sha256", sa.String, primary_key=True),
)

analyses = sa.Table(
    "analyses",
    METADATA,
    sa.Column("sha256", sa.String, primary_key=True),
    sa.Column("model_version", sa.String, primary_key=True),
    # A pictrait.api.concepts.v1.Analysis without its features and embedding, which follow as float32.
    sa.Column("details", sa.LargeBinary, nullable=False),
    sa.Column("features", sa.LargeBinary, nullable=False),
    sa.Column("embedding", sa.LargeBinary, nullable=False),
)

# Each analysis's concepts again, so that a gallery can be counted and paged in SQL.
depictions = sa.Table(
    "depictions",
    METADATA,
    sa.Column("sha256", sa.String, primary_key=True),
    sa.Column("model_version", sa.String, primary_key=True),
    sa.Column("concept", sa.String, primary_key=True),
    sa.Column("name", sa.String, nullable=False),
)

# No foreign key: the answers that a study has collected must outlive its replacement.
calibrations = sa.Table(
    "calibrations",
    METADATA,
    sa.Column("study", sa.String, primary_key=True),
    sa.Column("create_time", sa.BigInteger, primary_key=True),
    sa.Column("quiz", sa.String, primary_key=True),
    # A pictrait.api.trainer.v1.Calibration.
    sa.Column("summary", sa.LargeBinary, nullable=False),
    sa.Column("pictures", sa.JSON, nullable=False),
)

evaluations = sa.Table(
    "evaluations",
    METADATA,
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("quiz", sa.String, nullable=False),
    # A pictrait.api.trainer.v1.Evaluation.
    sa.Column("record", sa.LargeBinary, nullable=False),
)

# Attempts at an evaluation by people of a study that has since been deleted, and their participant ids with it.
returning_attempts = sa.Table("returning_attempts", METADATA, sa.Column("id", sa.String, primary_key=True))
