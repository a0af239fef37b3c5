"""Whether pupils see the lower half of a contest's table."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    whole = sa.Column[bool](
        "shows_whole_table", sa.Boolean(), nullable=False, server_default=sa.false()
    )
    op.add_column("contest", whole)
