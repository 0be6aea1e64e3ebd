"""The quiz service's tables."""

from pathlib import Path

import sqlalchemy as sa

from pictrait.runtime.database.migrating import Migrations

MIGRATIONS = Migrations("quiz", Path(__file__).with_name("migrations"))
METADATA = sa.MetaData()

quizzes = sa.Table(
    "quizzes",
    METADATA,
    sa.Column("name", sa.String, primary_key=True),
    sa.Column("listed", sa.Boolean, nullable=False),
    sa.Column("live_version", sa.Integer),
    # A stack of version numbers, for rolling back.
    sa.Column("earlier_live_versions", sa.JSON, nullable=False),
    # A pictrait.api.quiz.v1.Fieldwork, with only the settings that were given.
    sa.Column("fieldwork", sa.LargeBinary, nullable=False),
    # What the quota is compared with, kept so that no start has to count. It includes those that retention has erased.
    sa.Column("finished", sa.Integer, nullable=False),
)

versions = sa.Table(
    "versions",
    METADATA,
    # Random, so that a cached version can never stand for one of a later quiz with the same name.
    sa.Column("id", sa.String, primary_key=True),
    sa.Column("quiz", sa.String, sa.ForeignKey("quizzes.name", ondelete="CASCADE"), nullable=False),
    sa.Column("number", sa.Integer, nullable=False),
    sa.Column("request_id", sa.String),
    sa.Column("create_time", sa.BigInteger, nullable=False),
    # A pictrait.api.quiz.v1.QuizContent.
    sa.Column("content", sa.LargeBinary, nullable=False),
    # The attempts that have been given a form in rotation.
    sa.Column("turns", sa.Integer, nullable=False),
    sa.UniqueConstraint("quiz", "number"),
)

# Of a version's title and consent text. Revision 0 is in the version's content.
corrections = sa.Table(
    "corrections",
    METADATA,
    sa.Column("version_id", sa.String, sa.ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("revision", sa.Integer, primary_key=True),
    sa.Column("title", sa.String, nullable=False),
    sa.Column("consent", sa.String, nullable=False),
    sa.Column("create_time", sa.BigInteger, nullable=False),
)

# All that is kept of the attempts that have expired.
expired_counts = sa.Table(
    "expired_counts",
    METADATA,
    sa.Column("version_id", sa.String, sa.ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("form", sa.String, primary_key=True),
    sa.Column("started", sa.Integer, nullable=False),
    sa.Column("finished", sa.Integer, nullable=False),
    # For each of the form's questions, how many answered it, and how many stopped at it.
    sa.Column("answered", sa.JSON, nullable=False),
    sa.Column("stopped", sa.JSON, nullable=False),
)

pictures = sa.Table(
    "pictures",
    METADATA,
    sa.Column("version_id", sa.String, sa.ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("sha256", sa.String, primary_key=True),
)

attempts = sa.Table(
    "attempts",
    METADATA,
    sa.Column("number", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
    sa.Column("id", sa.String, nullable=False, unique=True),
    sa.Column("version_id", sa.String, sa.ForeignKey("versions.id", ondelete="CASCADE"), nullable=False),
    # Null on a preview, so that no query by quiz can take one for data.
    sa.Column("quiz", sa.String),
    sa.Column("form", sa.String, nullable=False),
    # For each question in turn, a byte for each option: its position in the version, in the order shown.
    sa.Column("option_order", sa.LargeBinary, nullable=False),
    # For each answer in turn, little-endian: the question's position (2 bytes), and a bit for each chosen option (4).
    sa.Column("answers", sa.LargeBinary, nullable=False),
    # For each answer in turn, 4 bytes.
    sa.Column("milliseconds", sa.LargeBinary, nullable=False),
    sa.Column("consent_time", sa.BigInteger, nullable=False),
    # Of the latest answer, or else of the start.
    sa.Column("answer_time", sa.BigInteger, nullable=False),
    sa.Column("finish_time", sa.BigInteger),
    sa.Column("fit_rating", sa.Integer),
    sa.Column("participant_id", sa.String),
    sa.Column("norm_group", sa.String),
    sa.Column("redirect_url", sa.String),
    # Which of the version's consent texts the respondent agreed to.
    sa.Column("wording_revision", sa.Integer, nullable=False, server_default="0"),
    # The participant id with its case folded. Null on the later of two old attempts whose ids differ only in case.
    sa.Column("participant_key", sa.String),
    sa.Column("link_parameters", sa.JSON(none_as_null=True)),
    # Which of its participant's attempts this is. Without a participant id it is 1, and means nothing.
    sa.Column("take_number", sa.Integer, nullable=False, server_default="1"),
    sa.Index("attempts_of_exact_id", "quiz", "participant_id", "take_number", unique=True),
    sa.Index("attempts_of_participant", "quiz", "participant_key", "take_number", unique=True),
    sa.Index("attempts_of_quiz", "quiz", "number"),
    sa.Index("attempts_of_version", "version_id", "quiz", "finish_time"),
)

# The people behind a version's report. They are here, and not with the trainer, so that each goes with their attempt.
held_out = sa.Table(
    "held_out",
    METADATA,
    sa.Column("version_id", sa.String, sa.ForeignKey("versions.id", ondelete="CASCADE"), primary_key=True),
    sa.Column("position", sa.Integer, primary_key=True),
    # Null for the people of an evaluation.
    sa.Column("study", sa.String),
    # Null for people who were imported.
    sa.Column("attempt_id", sa.String, sa.ForeignKey("attempts.id", ondelete="CASCADE")),
    # A pictrait.api.quiz.v1.HeldOutPerson.
    sa.Column("person", sa.LargeBinary, nullable=False),
    sa.Index("held_out_of_study", "study"),
    sa.Index("held_out_of_attempt", "attempt_id"),
)
