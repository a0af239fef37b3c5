"""Count the days since something expired, and note when its owner chose to keep it."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    for table in ("contest", "final", "board_tournament", "school_class"):
        op.add_column(table, sa.Column("kept_at", sa.BigInteger()))
        op.add_column(table, sa.Column("counted_at", sa.BigInteger()))
        days = sa.Column("days_expired", sa.Integer(), nullable=False, server_default="0")
        op.add_column(table, days)
