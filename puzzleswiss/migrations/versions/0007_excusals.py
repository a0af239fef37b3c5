"""Excusals, and who comes back with a withdrawn school, move from JSON to columns."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    for name, usual in (("is_returning", sa.false()), ("takes_class_card", sa.true())):
        op.add_column("player", sa.Column(name, sa.Boolean(), nullable=False, server_default=usual))
    op.add_column("seat", sa.Column("drawn_pair", sa.Integer()))
    database = op.get_bind()

    def rows(sql: str, **json_columns: type[sa.JSON]) -> list[Any]:
        return list(database.execute(sa.text(sql).columns(**json_columns)))

    returning = sa.text("UPDATE player SET is_returning = true WHERE id = :id")
    for (player_ids,) in rows("SELECT returning_ids FROM school", returning_ids=sa.JSON):
        for player_id in player_ids:
            database.execute(returning, {"id": player_id})

    players = {player_id for (player_id,) in rows("SELECT id FROM player")}
    ahead = "SELECT school_id, contest_id, excused_round FROM player"
    excused = {tuple(row) for row in rows(ahead) if None not in tuple(row)}
    draw = sa.text("UPDATE seat SET drawn_pair = :pair WHERE round_id = :round AND player_id = :id")
    taken_out = []
    for school_id, contest_id, number, round_id, seats, drawn in rows(
        "SELECT school_id, contest_id, number, round_id, seats, drawn "
        "FROM excusal JOIN round ON round.id = round_id",
        seats=sa.JSON,
        drawn=sa.JSON,
    ):
        excused.add((school_id, contest_id, number))
        pairs = {each: pair for pair, table in enumerate(drawn, start=1) for each in table}
        for player_id, pair in pairs.items():
            database.execute(draw, {"pair": pair, "round": round_id, "id": player_id})
        taken_out += [
            {name: seat[name] for name in ("round_id", "player_id", "seed", "time_percent")}
            | {"drawn_pair": pairs.get(seat["player_id"], 0)}
            for seat in seats
            if seat["player_id"] in players
        ]

    op.drop_table("excusal")
    op.drop_column("school", "returning_ids")
    op.drop_column("player", "excused_round")
    columns = ("school_id", "contest_id", "round_number")
    excusals = [dict(zip(columns, row, strict=True)) for row in sorted(excused)]
    op.bulk_insert(_create("excusal", columns, unique=3), excusals)
    seat_columns = ("round_id", "player_id", "seed", "drawn_pair", "time_percent")
    op.bulk_insert(_create("excused_seat", seat_columns, unique=2), taken_out)


def _create(name: str, columns: tuple[str, ...], unique: int) -> sa.Table:
    """Its first two columns name its owners."""
    table = op.create_table(
        name,
        sa.Column("id", sa.Integer(), primary_key=True),
        *(sa.Column(column, sa.Integer(), nullable=False) for column in columns),
        *(
            sa.ForeignKeyConstraint([key], [f"{key.removesuffix('_id')}.id"], ondelete="CASCADE")
            for key in columns[:2]
        ),
        sa.UniqueConstraint(*columns[:unique]),
    )
    for key in columns[:2]:
        op.create_index(f"ix_{name}_{key}", name, [key])
    return table
