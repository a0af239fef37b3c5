"""Co-teachers of a class, and links that reset a password."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("organiser", sa.Column("reset_hash", sa.String()))
    op.add_column("organiser", sa.Column("reset_expires_at", sa.BigInteger()))
    op.create_table(
        "co_teacher",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("class_id", sa.Integer(), nullable=False),
        sa.Column("organiser_id", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_co_teacher"),
        sa.UniqueConstraint("class_id", "organiser_id", name="uq_co_teacher_class_id_organiser_id"),
        sa.ForeignKeyConstraint(
            ["class_id"], ["school_class.id"], name="fk_co_teacher_class_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["organiser_id"],
            ["organiser.id"],
            name="fk_co_teacher_organiser_id",
            ondelete="CASCADE",
        ),
    )
    op.create_index("ix_co_teacher_class_id", "co_teacher", ["class_id"])
    op.create_index("ix_co_teacher_organiser_id", "co_teacher", ["organiser_id"])
