"""The hint that an attempt is showing, and the step of a solution that is on the wall."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("attempt", sa.Column("hinted_entries", sa.String()))
    op.add_column("attempt", sa.Column("hint_stage", sa.Integer()))
    op.add_column("contest", sa.Column("wall_round_id", sa.Integer()))
    op.add_column("contest", sa.Column("wall_step", sa.Integer()))
