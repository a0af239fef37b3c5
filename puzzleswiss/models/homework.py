"""Puzzles that are set for a class. A pupil's work on one is an attempt."""

from sqlalchemy import UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from puzzleswiss.models.base import NEVER_REUSE_IDS, Millis, Row, belongs_to


class Homework(Row):
    __tablename__ = "homework"
    __table_args__ = NEVER_REUSE_IDS

    class_id: Mapped[int] = belongs_to("school_class")
    name: Mapped[str]
    #: The key of the kind that was picked. None if the puzzles are from the bank.
    kind: Mapped[str | None]
    #: Then ``kind`` is only for pupils whose level is not known.
    is_own_level: Mapped[bool]
    puzzle_count: Mapped[int]
    has_hints: Mapped[bool]
    #: The last moment of its day.
    due_at: Mapped[Millis]
    time_zone: Mapped[str]


class Assignment(Row):
    """A pupil was in the class before its homework was due. It counts while they are in it."""

    __tablename__ = "assignment"
    __table_args__ = (UniqueConstraint("homework_id", "pupil_id"),)

    homework_id: Mapped[int] = belongs_to("homework")
    pupil_id: Mapped[int] = belongs_to("pupil")
    kind: Mapped[str | None]
    #: The worker has yet to find the kind that suits them.
    needs_kind: Mapped[bool] = mapped_column(index=True)
