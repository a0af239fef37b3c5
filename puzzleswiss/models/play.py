from typing import Literal

from sqlalchemy import ForeignKey, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from puzzleswiss.models.base import NEVER_REUSE_IDS, Millis, Row, belongs_to, refers_to
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT, RoundTimes

#: ``expected``: entered from a list, not yet here. ``late``: asks to be let in.
Status = Literal["expected", "late", "playing", "withdrawn", "removed"]
Verdict = Literal["counted", "wrong", "too_late", "paused"]


class Player(Row):
    __tablename__ = "player"
    __table_args__ = (UniqueConstraint("contest_id", "name_key"), NEVER_REUSE_IDS)

    contest_id: Mapped[int] = belongs_to("contest")
    pupil_id: Mapped[int | None] = refers_to("pupil")
    school_id: Mapped[int | None] = refers_to("school")
    #: For the organiser only. Every screen that pupils see uses ``shown_name``.
    name: Mapped[str]
    name_key: Mapped[str]
    shown_name: Mapped[str]
    #: A pupil has the code on their card in every contest of their class.
    code: Mapped[str] = mapped_column(index=True)
    #: Kept in the player's cookie. Replacing it signs out all their devices.
    session_key: Mapped[str]
    status: Mapped[Status] = mapped_column(String, default="playing")
    #: A random number: the order of round 1, and the last tiebreak of every seeding.
    draw: Mapped[int]
    time_percent: Mapped[int] = mapped_column(default=NORMAL_TIME_PERCENT)
    #: The number of a round for which the player is not paired.
    excused_round: Mapped[int | None]
    is_computer: Mapped[bool] = mapped_column(default=False)
    joined_at: Mapped[Millis]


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
