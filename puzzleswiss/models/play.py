from typing import Literal

from sqlalchemy import ForeignKey, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from puzzleswiss.models.base import NEVER_REUSE_IDS, Millis, Row, belongs_to
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.rules.timeline import RoundTimes

Verdict = Literal["counted", "wrong", "too_late", "paused"]


class Round(Row):
    __tablename__ = "round"
    __table_args__ = (UniqueConstraint("contest_id", "sequence"), NEVER_REUSE_IDS)

    contest_id: Mapped[int] = belongs_to("contest")
    #: Counts every round made. A replay has a new sequence and its original's number.
    sequence: Mapped[int]
    number: Mapped[int]
    puzzle_id: Mapped[int] = belongs_to("puzzle")
    opens_ms: Mapped[Millis | None]
    length_ms: Mapped[int]
    cut_ms: Mapped[Millis | None]
    #: Rematches and second byes that the pairing could not avoid.
    repeats: Mapped[int] = mapped_column(default=0)
    paired_at: Mapped[Millis]
    closed_at: Mapped[Millis | None]
    is_void: Mapped[bool] = mapped_column(default=False)
    is_replay: Mapped[bool] = mapped_column(default=False)

    puzzle: Mapped[Puzzle] = relationship()

    @property
    def times(self) -> RoundTimes:
        return RoundTimes(self.opens_ms, self.length_ms, self.cut_ms)


class Seat(Row):
    """One player in one round: whom they face, and what they did."""

    __tablename__ = "seat"
    __table_args__ = (UniqueConstraint("player_id", "round_id"),)

    round_id: Mapped[int] = belongs_to("round")
    player_id: Mapped[int] = mapped_column(ForeignKey("player.id", ondelete="CASCADE"))
    #: The player's position in the order that the pairing walked.
    seed: Mapped[int]
    #: Two seats with one number are opponents. A seat alone has the bye.
    pair_number: Mapped[int]
    copy_number: Mapped[int]
    time_percent: Mapped[int]

    started_at: Mapped[Millis | None]
    entries: Mapped[str] = mapped_column(default="")
    checks: Mapped[int] = mapped_column(default=0)
    verdict: Mapped[Verdict | None] = mapped_column(String)
    solved_at: Mapped[Millis | None]
    #: The time that counts: without pauses, scaled for extra time, or as corrected.
    solve_ms: Mapped[int | None]
    is_corrected: Mapped[bool] = mapped_column(default=False)
