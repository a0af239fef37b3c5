"""Homework, and the time that is spent on it."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    _create(
        "homework",
        {"class_id": "school_class"},
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("kind", sa.String()),
        sa.Column("is_own_level", sa.Boolean(), nullable=False),
        sa.Column("puzzle_count", sa.Integer(), nullable=False),
        sa.Column("has_hints", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.BigInteger(), nullable=False),
        sa.Column("time_zone", sa.String(), nullable=False),
        never_reuses_ids=True,
    )
    _create(
        "homework_puzzle",
        {"homework_id": "homework"},
        sa.Column("kind", sa.String()),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("puzzle_id", sa.Integer()),
        sa.ForeignKeyConstraint(
            ["puzzle_id"], ["puzzle.id"], name="fk_homework_puzzle_puzzle_id", ondelete="SET NULL"
        ),
        sa.UniqueConstraint(
            "homework_id", "kind", "number", name="uq_homework_puzzle_homework_id_kind_number"
        ),
    )
    op.create_index("ix_homework_puzzle_puzzle_id", "homework_puzzle", ["puzzle_id"])
    _create(
        "assignment",
        {"homework_id": "homework", "pupil_id": "pupil"},
        sa.Column("kind", sa.String()),
        sa.Column("needs_kind", sa.Boolean(), nullable=False),
        sa.UniqueConstraint("homework_id", "pupil_id", name="uq_assignment_homework_id_pupil_id"),
    )
    op.create_index("ix_assignment_needs_kind", "assignment", ["needs_kind"])
    with op.batch_alter_table("attempt", table_kwargs={"sqlite_autoincrement": True}) as attempt:
        attempt.add_column(sa.Column("homework_id", sa.Integer()))
        attempt.add_column(sa.Column("spent_ms", sa.Integer()))
        attempt.add_column(sa.Column("pressed_at", sa.BigInteger()))
        attempt.create_foreign_key(
            "fk_attempt_homework_id", "homework", ["homework_id"], ["id"], ondelete="CASCADE"
        )
        attempt.create_index("ix_attempt_homework_id", ["homework_id"])


def _create(
    table: str, owners: dict[str, str], *more: sa.schema.SchemaItem, never_reuses_ids: bool = False
) -> None:
    op.create_table(
        table,
        sa.Column("id", sa.Integer(), nullable=False),
        *(sa.Column(column, sa.Integer(), nullable=False) for column in owners),
        *more,
        sa.PrimaryKeyConstraint("id", name=f"pk_{table}"),
        *(
            sa.ForeignKeyConstraint(
                [column], [f"{owner}.id"], name=f"fk_{table}_{column}", ondelete="CASCADE"
            )
            for column, owner in owners.items()
        ),
        sqlite_autoincrement=never_reuses_ids,
    )
    for column in owners:
        op.create_index(f"ix_{table}_{column}", table, [column])
