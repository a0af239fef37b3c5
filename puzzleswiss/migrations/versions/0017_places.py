"""Homework and the practice shelf keep their puzzles in one table."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    op.create_table(
        "place",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("homework_id", sa.Integer()),
        sa.Column("kind", sa.String()),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("puzzle_id", sa.Integer()),
        sa.PrimaryKeyConstraint("id", name="pk_place"),
        sa.UniqueConstraint(
            "homework_id", "kind", "number", name="uq_place_homework_id_kind_number"
        ),
        sa.ForeignKeyConstraint(
            ["homework_id"], ["homework.id"], name="fk_place_homework_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["puzzle_id"], ["puzzle.id"], name="fk_place_puzzle_id", ondelete="SET NULL"
        ),
    )
    op.create_index("ix_place_puzzle_id", "place", ["puzzle_id"])
    on_shelf = sa.text("homework_id IS NULL")
    op.create_index(
        "ix_place_kind_number",
        "place",
        ["kind", "number"],
        unique=True,
        sqlite_where=on_shelf,
        postgresql_where=on_shelf,
    )
    columns = "homework_id, kind, number, puzzle_id"
    op.execute(f"INSERT INTO place ({columns}) SELECT {columns} FROM homework_puzzle ORDER BY id")
    op.drop_table("homework_puzzle")
