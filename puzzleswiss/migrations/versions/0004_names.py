"""Given and chosen names, erasure and shared browsers become columns."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    for table in ("player", "entrant"):
        _add(table, "given_name", sa.String(), "")
        _add(table, "chosen_name", sa.String(), "")
        _add(table, "is_erased", sa.Boolean(), sa.false())
        _recover_given_names(table)
    op.add_column("player", sa.Column("status_before_removal", sa.String()))
    op.add_column("player", sa.Column("browser", sa.String()))
    op.add_column("contest", sa.Column("chosen_rounds", sa.Integer()))
    _let_keys_repeat()
    op.execute("UPDATE contest SET chosen_rounds = rounds WHERE rounds_chosen")
    op.execute("UPDATE entrant SET is_erased = true WHERE name = '—'")
    op.execute(
        "UPDATE player SET is_erased = true, name_key = name WHERE name_key = 'ERASED ' || id"
    )
    op.execute(
        "UPDATE player SET name_key = replace(name_key, '\t' || school_id, '') WHERE school_id > 0"
    )
    op.execute(
        "UPDATE player SET status_before_removal = 'expected' WHERE status = 'removed' "
        "AND coalesce(pupil_id, school_id) > 0 AND id NOT IN (SELECT player_id FROM seat)"
    )
    op.drop_column("contest", "rounds_chosen")
    op.drop_column("entrant", "shown_name")


def _add(table: str, name: str, kind: sa.String | sa.Boolean, default: str | sa.False_) -> None:
    op.add_column(table, sa.Column(name, kind, nullable=False, server_default=default))


def _recover_given_names(table: str) -> None:
    """From the pupil, or else from a shown name such as "Anna Maria R."."""
    database = op.get_bind()
    query = f"SELECT t.id, t.name, shown_name, pupil.given_name FROM {table} t"
    rows = database.execute(sa.text(f"{query} LEFT JOIN pupil ON pupil.id = pupil_id")).all()
    for id_, name, shown, given in rows:
        short = re.fullmatch(r"(.+ .+) \S+\.(?: \(\d+\))?", shown)
        if given := given or (short[1] if short and not shown.startswith(name) else ""):
            change = sa.text(f"UPDATE {table} SET given_name = :given WHERE id = :id")
            database.execute(change, {"given": given, "id": id_})


def _let_keys_repeat() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    if is_sqlite:  # it rebuilds the table, which would forget the ids that were given out
        op.execute("UPDATE sqlite_sequence SET name = 'old player' WHERE name = 'player'")
    with op.batch_alter_table("player", table_kwargs={"sqlite_autoincrement": True}) as batch:
        batch.drop_constraint(op.f("uq_player_contest_id_name_key"), type_="unique")
    if is_sqlite:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'player'")
        op.execute("UPDATE sqlite_sequence SET name = 'player' WHERE name = 'old player'")
    op.create_index("ix_player_name_key", "player", ["contest_id", "name_key"])
