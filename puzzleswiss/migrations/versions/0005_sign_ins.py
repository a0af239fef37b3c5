"""A row for each signed-in browser. Cookies of format 1 hold the organiser's one key."""

from hashlib import sha256

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    sign_in = op.create_table(
        "sign_in",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column(
            "organiser_id",
            sa.Integer(),
            sa.ForeignKey("organiser.id", ondelete="CASCADE"),
            nullable=False,
            index=True,
        ),
        sa.Column("key_hash", sa.String(), nullable=False, unique=True),
    )
    keys = op.get_bind().execute(sa.text("SELECT id, session_key FROM organiser"))
    rows = [
        {"organiser_id": id_, "key_hash": sha256(key.encode()).hexdigest()} for id_, key in keys
    ]
    op.bulk_insert(sign_in, rows)
    with op.batch_alter_table("organiser", table_kwargs={"sqlite_autoincrement": True}) as table:
        table.drop_constraint("uq_organiser_session_key")
        table.drop_column("session_key")
