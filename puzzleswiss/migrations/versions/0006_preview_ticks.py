"""A preview in the bank remembers its ticks."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    ticked: sa.Column[bool] = sa.Column(
        "is_ticked", sa.Boolean(), nullable=False, server_default=sa.true()
    )
    op.add_column("bank_item", ticked)
    op.execute("UPDATE bank_item SET is_ticked = NOT (has_answer AND doubt <> '')")
