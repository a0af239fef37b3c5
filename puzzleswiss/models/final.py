from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from puzzleswiss.models.base import NEVER_REUSE_IDS, Expiring, Millis, Row, belongs_to, refers_to


class Final(Expiring):
    """An event between schools. Its age divisions are contests."""

    __tablename__ = "final"
    __table_args__ = NEVER_REUSE_IDS

    organiser_id: Mapped[int] = belongs_to("organiser")
    name: Mapped[str]
    created_at: Mapped[Millis]
    #: How many of a school's players in each division count towards its total.
    counted_players: Mapped[int] = mapped_column(default=4)
    #: Handed on to every division.
    keeps_schools_apart: Mapped[bool] = mapped_column(default=False)
    #: The secret in the link to the public results.
    results_key: Mapped[str | None] = mapped_column(unique=True)


class School(Row):
    __tablename__ = "school"
    __table_args__ = NEVER_REUSE_IDS

    final_id: Mapped[int] = belongs_to("final")
    #: The school's own teacher, once they have accepted the invitation.
    organiser_id: Mapped[int | None] = refers_to("organiser")
    name: Mapped[str]
    invitation_hash: Mapped[str | None] = mapped_column(unique=True)
    invitation_expires_at: Mapped[Millis | None]
    is_withdrawn: Mapped[bool] = mapped_column(default=False)


class Excusal(Row):
    """A school sits out one round of one division."""

    __tablename__ = "excusal"
    __table_args__ = (UniqueConstraint("school_id", "contest_id", "round_number"),)

    school_id: Mapped[int] = belongs_to("school")
    contest_id: Mapped[int] = belongs_to("contest")
    round_number: Mapped[int]


class ExcusedSeat(Row):
    """A seat that an excusal took out of a round that had opened, kept so that it can go back."""

    __tablename__ = "excused_seat"
    __table_args__ = (UniqueConstraint("round_id", "player_id"),)

    round_id: Mapped[int] = belongs_to("round")
    player_id: Mapped[int] = belongs_to("player")
    seed: Mapped[int]
    drawn_pair: Mapped[int]
    time_percent: Mapped[int]
