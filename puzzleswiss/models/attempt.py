from typing import Literal

from sqlalchemy import ColumnElement, ForeignKey, String, UniqueConstraint, or_, select
from sqlalchemy.orm import Mapped, mapped_column, relationship

from puzzleswiss.models.base import NEVER_REUSE_IDS, Millis, Row, belongs_to
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.models.player import Player

Purpose = Literal["round", "extra", "practice", "homework"]
Verdict = Literal["counted", "wrong", "too_late", "paused"]


def _may_belong_to(table: str, index: bool = True) -> Mapped[int | None]:
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=index)


class Attempt(Row):
    """One person's work on one puzzle. Play changes it only through ``services.attempts.store``."""

    __tablename__ = "attempt"
    __table_args__ = (UniqueConstraint("player_id", "round_id"), NEVER_REUSE_IDS)

    purpose: Mapped[Purpose] = mapped_column(String, default="round")
    #: Whose it is. Exactly one of the three is set.
    player_id: Mapped[int | None] = _may_belong_to("player", index=False)
    pupil_id: Mapped[int | None] = _may_belong_to("pupil")
    visitor: Mapped[str | None] = mapped_column(index=True)
    round_id: Mapped[int | None] = _may_belong_to("round")
    homework_id: Mapped[int | None] = _may_belong_to("homework")
    #: Outside a round: the name that its page had before it was stored, the key of its kind of
    #: puzzle, and its place among its owner's puzzles of that kind or in its homework.
    handle: Mapped[str | None] = mapped_column(unique=True)
    kind: Mapped[str | None]
    number: Mapped[int | None]

    puzzle_id: Mapped[int] = belongs_to("puzzle")
    copy_number: Mapped[int] = mapped_column(default=0)

    #: Raised by every write, so that a write can tell whether another came between.
    version: Mapped[int] = mapped_column(default=0)
    entries: Mapped[str] = mapped_column(default="")
    notes: Mapped[str] = mapped_column(default="")
    #: When each slot and note was last edited. See ``services.attempts.work``.
    edits: Mapped[str] = mapped_column(default="")
    #: What Undo brings back on a page without script.
    previous_entries: Mapped[str | None]
    hints: Mapped[int] = mapped_column(default=0)
    #: The entries that the latest hint started from, and how much of it has been shown.
    hinted_entries: Mapped[str | None]
    hint_stage: Mapped[int | None]
    saw_solution: Mapped[bool] = mapped_column(default=False)
    checks: Mapped[int] = mapped_column(default=0)
    verdict: Mapped[Verdict | None] = mapped_column(String)

    started_at: Mapped[Millis | None]
    #: The last write.
    worked_at: Mapped[Millis | None]
    #: When its owner asked for another puzzle.
    left_at: Mapped[Millis | None]
    solved_at: Mapped[Millis | None]
    #: The time that counts: without pauses, scaled for extra time, or as corrected.
    solve_ms: Mapped[int | None]
    #: Only for homework, which is put down and taken up: the time so far, and when it was counted.
    spent_ms: Mapped[int | None]
    pressed_at: Mapped[Millis | None]
    is_corrected: Mapped[bool] = mapped_column(default=False)

    puzzle: Mapped[Puzzle] = relationship()


class GivenAnswer(Row):
    """An answer to a question that was checked in time."""

    __tablename__ = "given_answer"
    __table_args__ = NEVER_REUSE_IDS

    attempt_id: Mapped[int] = belongs_to("attempt")
    text: Mapped[str]
    given_at: Mapped[Millis]
    #: The time that counts if this answer does.
    solve_ms: Mapped[int]
    is_right: Mapped[bool]
    #: It was judged wrong, and the teacher has overruled that.
    is_accepted: Mapped[bool] = mapped_column(default=False)


class GivenHint(Row):
    """A hint in a friendly round, for the contest record."""

    __tablename__ = "given_hint"
    __table_args__ = NEVER_REUSE_IDS

    attempt_id: Mapped[int] = belongs_to("attempt")
    #: On the player's own timer, as ``Attempt.solve_ms`` is.
    asked_ms: Mapped[int]


def is_of_pupil(pupil_id: int) -> ColumnElement[bool]:
    """A pupil's own practice, and all that they did as a player."""
    players = select(Player.id).filter_by(pupil_id=pupil_id)
    return or_(Attempt.pupil_id == pupil_id, Attempt.player_id.in_(players))
