"""The cards that a new code has replaced."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column(
        "spare_card", sa.Column("is_void", sa.Boolean(), nullable=False, server_default=sa.false())
    )
