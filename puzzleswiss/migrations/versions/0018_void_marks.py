"""The cookies of a player that were signed out one by one."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("player", sa.Column("void_marks", sa.String(), nullable=False, server_default=""))
