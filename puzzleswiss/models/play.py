from sqlalchemy import ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import NEVER_REUSE_IDS, Millis, Row, belongs_to
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.rules.timeline import RoundTimes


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
    """One player in one round: whom they face. What they did is their attempt in that round."""

    __tablename__ = "seat"
    __table_args__ = (UniqueConstraint("player_id", "round_id"),)

    round_id: Mapped[int] = belongs_to("round")
    player_id: Mapped[int] = mapped_column(ForeignKey("player.id", ondelete="CASCADE"))
    #: The player's position in the order that the pairing walked.
    seed: Mapped[int]
    #: Two seats with one number are opponents. A seat alone has the bye.
    pair_number: Mapped[int]
    #: That number as first drawn, once an excusal has changed the round's pairs.
    drawn_pair: Mapped[int | None]
    time_percent: Mapped[int]


#: Joins the two. An attempt outlasts the seat of a player who is excused from its round.
SEAT_AND_ATTEMPT = (Seat.player_id == Attempt.player_id) & (Seat.round_id == Attempt.round_id)
