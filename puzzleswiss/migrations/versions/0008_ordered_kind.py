"""An order for a slow puzzle becomes a column of the puzzle that it will replace."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("puzzle", sa.Column("ordered_kind", sa.String()))
    op.execute(
        "UPDATE puzzle SET ordered_kind = "
        "(SELECT max(kind) FROM puzzle_order WHERE puzzle_id = puzzle.id)"
    )
    op.drop_table("puzzle_order")
