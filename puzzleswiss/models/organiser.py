from sqlalchemy.orm import Mapped, mapped_column

from puzzleswiss.models.base import NEVER_REUSE_IDS, Millis, Row, belongs_to

#: A school year, and a month in which to look back on it.
USUAL_RETENTION_DAYS = 400


class Organiser(Row):
    __tablename__ = "organiser"
    __table_args__ = NEVER_REUSE_IDS

    name: Mapped[str]
    name_key: Mapped[str] = mapped_column(unique=True)
    password_hash: Mapped[str]
    #: Looks after the others' accounts. The first account is one, and there is always one.
    is_owner: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[Millis]
    #: How long pupils' data is kept after its last use.
    retention_days: Mapped[int] = mapped_column(default=USUAL_RETENTION_DAYS)
    #: Of the latest link that sets a new password, until it is used.
    reset_hash: Mapped[str | None]
    reset_expires_at: Mapped[Millis | None]


class SignIn(Row):
    """One browser in which an organiser is signed in. Its cookie is void once this row is gone."""

    __tablename__ = "sign_in"

    organiser_id: Mapped[int] = belongs_to("organiser")
    key_hash: Mapped[str] = mapped_column(unique=True)


class Invitation(Row):
    """A link that makes one account."""

    __tablename__ = "invitation"

    token_hash: Mapped[str] = mapped_column(unique=True)
    expires_at: Mapped[Millis]
