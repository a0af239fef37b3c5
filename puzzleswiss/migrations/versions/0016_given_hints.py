"""Each hint that is given in a friendly round."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.create_table(
        "given_hint",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("attempt_id", sa.Integer(), nullable=False),
        sa.Column("asked_ms", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_given_hint"),
        sa.ForeignKeyConstraint(
            ["attempt_id"], ["attempt.id"], name="fk_given_hint_attempt_id", ondelete="CASCADE"
        ),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_given_hint_attempt_id", "given_hint", ["attempt_id"])
