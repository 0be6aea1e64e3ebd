"""Add the link's further parameters to attempts, and a key by which participant ids are compared without case."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("attempts", sa.Column("participant_key", sa.String))
    op.add_column("attempts", sa.Column("link_parameters", sa.JSON))
    _fill_participant_keys(op.get_bind())
    op.create_index("attempts_of_participant", "attempts", ["quiz", "participant_key"], unique=True)


def _fill_participant_keys(connection: sa.Connection) -> None:
    """Where several ids differ only in case, the first attempt gets the key. Every id stays as it is."""
    with_ids = sa.text(
        "SELECT number, quiz, participant_id FROM attempts WHERE participant_id IS NOT NULL ORDER BY number"
    )
    first_numbers: dict[tuple[str, str], int] = {}
    for number, quiz, participant_id in connection.execute(with_ids):
        first_numbers.setdefault((quiz, participant_id.casefold()), number)
    if first_numbers:
        connection.execute(
            sa.text("UPDATE attempts SET participant_key = :key WHERE number = :number"),
            [{"key": key, "number": number} for (_, key), number in first_numbers.items()],
        )
