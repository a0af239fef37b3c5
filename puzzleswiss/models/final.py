from typing import Any

from sqlalchemy import JSON, UniqueConstraint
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
    #: The players who were checked in when the school was withdrawn, and come back with it.
    returning_ids: Mapped[list[int]] = mapped_column(JSON, default=list)


class Excusal(Row):
    """A school taken out of a round that had opened, with all that is needed to put it back."""

    __tablename__ = "excusal"
    __table_args__ = (UniqueConstraint("round_id", "school_id"),)

    round_id: Mapped[int] = belongs_to("round")
    school_id: Mapped[int] = belongs_to("school")
    #: The columns of the seats that were taken out.
    seats: Mapped[list[dict[str, Any]]] = mapped_column(JSON)
    #: The round's pairs and bye as first drawn, as lists of players' ids.
    drawn: Mapped[list[list[int]]] = mapped_column(JSON)
