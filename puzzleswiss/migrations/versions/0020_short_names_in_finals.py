"""A final's divisions that showed names as typed now show short ones."""

import sqlalchemy as sa
from alembic import op

from puzzleswiss.rules.short_names import NO_NAME, short_names

revision = "0020"
down_revision = "0019"

AS_TYPED = "final_id IS NOT NULL AND naming = 'typed'"
NAMED = sa.text(
    "SELECT id, name, given_name, chosen_name FROM player "
    "WHERE contest_id = :contest AND shown_name != :none ORDER BY id"
)
SHOW = sa.text("UPDATE player SET shown_name = :shown WHERE id = :id")


def upgrade() -> None:
    database = op.get_bind()
    for contest_id in database.scalars(sa.text(f"SELECT id FROM contest WHERE {AS_TYPED}")).all():
        rows = database.execute(NAMED, {"contest": contest_id, "none": NO_NAME}).all()
        for row, shown in zip(rows, short_names([row[1:] for row in rows]), strict=True):
            database.execute(SHOW, {"shown": shown, "id": row.id})
    op.execute(f"UPDATE contest SET naming = 'initial' WHERE {AS_TYPED}")
