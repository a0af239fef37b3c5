"""A pupil belongs to classes through memberships, and signs in with any of their cards."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    op.add_column("school_class", sa.Column("archived_at", sa.BigInteger()))
    _create(
        "membership",
        _reference("class_id", "school_class"),
        sa.Column("listed_name", sa.String(), nullable=False),
        sa.Column("counts_from", sa.BigInteger()),
        sa.UniqueConstraint("class_id", "pupil_id"),
    )
    _create("spare_card", sa.Column("code", sa.String(), nullable=False, unique=True))
    _create(
        "pupil_sign_in",
        sa.Column("key_hash", sa.String(), nullable=False, unique=True),
        sa.Column("signed_in_at", sa.BigInteger(), nullable=False),
        _reference("contest_id", "contest", "SET NULL"),
    )
    op.execute(
        "INSERT INTO membership (class_id, pupil_id, listed_name) "
        "SELECT class_id, id, listed_name FROM pupil ORDER BY id"
    )
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    if is_sqlite:  # it rebuilds the table, which would forget the ids that were given out
        op.execute("UPDATE sqlite_sequence SET name = 'old pupil' WHERE name = 'pupil'")
    op.drop_index("ix_pupil_class_id", "pupil")
    with op.batch_alter_table("pupil", table_kwargs={"sqlite_autoincrement": True}) as pupil:
        pupil.drop_column("class_id")
        pupil.drop_column("listed_name")
    if is_sqlite:
        op.execute("DELETE FROM sqlite_sequence WHERE name = 'pupil'")
        op.execute("UPDATE sqlite_sequence SET name = 'pupil' WHERE name = 'old pupil'")


def _create(table: str, *more: sa.schema.SchemaItem) -> None:
    key = sa.Column("id", sa.Integer(), primary_key=True)
    op.create_table(table, key, _reference("pupil_id", "pupil"), *more)


def _reference(name: str, table: str, ondelete: str = "CASCADE") -> sa.Column[int]:
    target = sa.ForeignKey(f"{table}.id", ondelete=ondelete)
    return sa.Column(name, sa.Integer(), target, nullable=ondelete != "CASCADE", index=True)
