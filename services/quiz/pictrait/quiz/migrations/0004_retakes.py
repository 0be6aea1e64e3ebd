"""Number each participant's attempts, so that an id can have more than one."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

# PostgreSQL's name for the old constraint. In SQLite it has none, and gets this one while the table is copied.
_ONE_ATTEMPT_FOR_AN_ID = "attempts_quiz_participant_id_key"


def upgrade() -> None:
    op.drop_index("attempts_of_participant", "attempts")
    with op.batch_alter_table("attempts", naming_convention={"uq": "%(table_name)s_%(column_0_N_name)s_key"}) as table:
        table.add_column(sa.Column("take_number", sa.Integer, nullable=False, server_default="1"))
        table.drop_constraint(_ONE_ATTEMPT_FOR_AN_ID, type_="unique")
    op.create_index("attempts_of_participant", "attempts", ["quiz", "participant_key", "take_number"], unique=True)
    op.create_index("attempts_of_exact_id", "attempts", ["quiz", "participant_id", "take_number"], unique=True)
