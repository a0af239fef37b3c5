"""What a join looks up, so that it does not slow as the lobby fills."""

from alembic import op

revision = "0019"
down_revision = "0018"


def upgrade() -> None:
    for column in ("shown_name", "session_key", "browser"):
        op.create_index(f"ix_player_{column}", "player", ["contest_id", column])
