from sqlalchemy.orm import Mapped

from puzzleswiss.models.base import NEVER_REUSE_IDS, Row, belongs_to


class PuzzleOrder(Row):
    """A slow puzzle that the worker is to make. Until then the round keeps the one it has."""

    __tablename__ = "puzzle_order"
    __table_args__ = NEVER_REUSE_IDS

    #: The puzzle that it will replace.
    puzzle_id: Mapped[int] = belongs_to("puzzle")
    #: A key of ``genres.kinds.KINDS``.
    kind: Mapped[str]
