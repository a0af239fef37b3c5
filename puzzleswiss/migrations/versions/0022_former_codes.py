"""The codes that a deleted pupil had."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    for table in ("player", "entrant"):
        op.add_column(
            table, sa.Column("former_codes", sa.String(), nullable=False, server_default="")
        )
