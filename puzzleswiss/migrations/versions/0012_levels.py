"""Puzzles' estimated times, and the friendly style."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    op.add_column("puzzle", sa.Column("estimate_ms", sa.Integer()))
    op.create_index("ix_puzzle_estimate_ms", "puzzle", ["estimate_ms"])
    op.add_column("puzzle", sa.Column("rung", sa.String()))
    op.add_column(
        "contest", sa.Column("style", sa.String(), nullable=False, server_default="classic")
    )
