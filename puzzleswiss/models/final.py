from sqlalchemy.orm import Mapped

from puzzleswiss.models.base import NEVER_REUSE_IDS, Millis, Row, belongs_to, refers_to


class Final(Row):
    """An event between schools. Its age divisions are contests."""

    __tablename__ = "final"
    __table_args__ = NEVER_REUSE_IDS

    organiser_id: Mapped[int] = belongs_to("organiser")
    name: Mapped[str]
    created_at: Mapped[Millis]


class School(Row):
    __tablename__ = "school"
    __table_args__ = NEVER_REUSE_IDS

    final_id: Mapped[int] = belongs_to("final")
    #: The school's own teacher, once they have accepted the invitation.
    organiser_id: Mapped[int | None] = refers_to("organiser")
    name: Mapped[str]
