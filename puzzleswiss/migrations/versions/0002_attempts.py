"""Work moves from the seat to an attempt, which practice can have too."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

MOVED = (
    *("copy_number", "started_at", "entries", "checks", "verdict"),
    *("solved_at", "solve_ms", "is_corrected"),
)
OWNERS = ("player", "pupil", "round", "puzzle")
NEW = {"purpose": "round", "version": 0, "notes": "", "edits": "", "hints": 0}


def upgrade() -> None:
    with op.batch_alter_table("puzzle") as puzzle:
        puzzle.alter_column("contest_id", existing_type=sa.Integer(), nullable=True)
    attempt = op.create_table(
        "attempt",
        sa.Column("id", sa.Integer(), primary_key=True),
        *(sa.Column(f"{name}_id", sa.Integer(), nullable=name != "puzzle") for name in OWNERS),
        *(
            sa.ForeignKeyConstraint([f"{name}_id"], [f"{name}.id"], ondelete="CASCADE")
            for name in OWNERS
        ),
        *_columns(sa.String, "purpose entries notes edits"),
        *_columns(sa.String, "visitor handle kind previous_entries verdict", nullable=True),
        *_columns(sa.Integer, "copy_number version hints checks"),
        *_columns(sa.Integer, "number solve_ms", nullable=True),
        *_columns(sa.BigInteger, "started_at worked_at left_at solved_at", nullable=True),
        *_columns(sa.Boolean, "saw_solution is_corrected"),
        sa.UniqueConstraint("player_id", "round_id"),
        sa.UniqueConstraint("handle"),
        sqlite_autoincrement=True,
    )
    for name in ("pupil_id", "visitor", "round_id", "puzzle_id"):
        op.create_index(f"ix_attempt_{name}", "attempt", [name])

    database = op.get_bind()
    kept = ("player_id", "round_id", *MOVED)
    seats = sa.table("seat", *map(sa.column, kept))
    rows = [dict(row) for row in database.execute(sa.select(seats)).mappings()]
    # The seats of a school that was excused from a round wait in its excusal.
    excusals = sa.table("excusal", sa.column("id"), sa.column("seats", sa.JSON))
    players = set(database.scalars(sa.text("SELECT id FROM player")))
    for excusal_id, parked in database.execute(sa.select(excusals)).all():
        rows += [{name: s[name] for name in kept} for s in parked if s["player_id"] in players]
        bare = [{name: seat[name] for name in seat if name not in MOVED} for seat in parked]
        database.execute(excusals.update().filter_by(id=excusal_id).values(seats=bare))
    rounds = database.execute(sa.text("SELECT id, puzzle_id FROM round"))
    puzzles = {round_.id: round_.puzzle_id for round_ in rounds}
    # A coming round may have been paired again since an excusal, with the same player in it.
    unique = {(row["player_id"], row["round_id"]): row for row in reversed(rows)}
    for row in unique.values():
        row.update(NEW, saw_solution=False, puzzle_id=puzzles[row["round_id"]])
    op.bulk_insert(attempt, list(reversed(unique.values())))
    with op.batch_alter_table("seat") as seat:
        for name in MOVED:
            seat.drop_column(name)


def _columns(type_: type, names: str, nullable: bool = False) -> list[sa.Column[object]]:
    return [sa.Column(name, type_(), nullable=nullable) for name in names.split()]
