from sqlalchemy import ForeignKey, Index, UniqueConstraint, text
from sqlalchemy.orm import Mapped, mapped_column, relationship

from puzzleswiss.models.base import Row, refers_to
from puzzleswiss.models.contest import Puzzle

_ON_SHELF = text("homework_id IS NULL")


class Place(Row):
    """Where a shared puzzle goes: in a homework, or else on its kind's shelf."""

    __tablename__ = "place"
    __table_args__ = (
        UniqueConstraint("homework_id", "kind", "number"),
        Index(
            None, "kind", "number", unique=True, sqlite_where=_ON_SHELF, postgresql_where=_ON_SHELF
        ),
    )

    homework_id: Mapped[int | None] = mapped_column(ForeignKey("homework.id", ondelete="CASCADE"))
    #: None for a puzzle from the bank.
    kind: Mapped[str | None]
    number: Mapped[int]
    #: None until it has been made.
    puzzle_id: Mapped[int | None] = refers_to("puzzle")

    puzzle: Mapped[Puzzle | None] = relationship()
