from typing import Any, Literal

from sqlalchemy import JSON, ForeignKey, String, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column, relationship

from puzzleswiss.genres.kinds import RUNGS, HeadStart
from puzzleswiss.models.base import NEVER_REUSE_IDS, Expiring, Millis, Row, belongs_to, refers_to
from puzzleswiss.rules.timeline import Timeline

#: "typed", "initial" or "nickname". Nicknames in another language than English: "nickname-fr".
Naming = str
PairingRule = Literal["closest", "dutch"]
Style = Literal["classic", "friendly"]


class Contest(Expiring):
    __tablename__ = "contest"
    __table_args__ = NEVER_REUSE_IDS

    organiser_id: Mapped[int] = belongs_to("organiser")
    #: Set when the contest is an age division of a final.
    final_id: Mapped[int | None] = refers_to("final")
    class_id: Mapped[int | None] = refers_to("school_class")
    name: Mapped[str]
    code: Mapped[str] = mapped_column(unique=True)
    #: The secrets in the links to the projector page and to the public results.
    projector_key: Mapped[str] = mapped_column(unique=True)
    results_key: Mapped[str | None] = mapped_column(unique=True)
    created_at: Mapped[Millis]
    #: Raised by every change that pupils could see, except their own play in an open round.
    revision: Mapped[int] = mapped_column(default=0)

    time_zone: Mapped[str]
    starts_at: Mapped[Millis | None]
    finish_by_at: Mapped[Millis | None]
    round_ms: Mapped[int]
    break_ms: Mapped[int]
    #: None means automatic, until the start fixes the number.
    rounds: Mapped[int | None]
    #: The organiser's own number, which a copy of the contest keeps.
    chosen_rounds: Mapped[int | None]
    puzzle_plan: Mapped[dict[str, Any]] = mapped_column(JSON)
    pairing_rule: Mapped[PairingRule] = mapped_column(String, default="closest")
    style: Mapped[Style] = mapped_column(String, default="classic", server_default="classic")
    naming: Mapped[Naming] = mapped_column(String, default="typed")
    own_copies: Mapped[bool] = mapped_column(default=True)
    timed_from_opening: Mapped[bool] = mapped_column(default=False)
    ends_when_solved: Mapped[bool] = mapped_column(default=False)
    keeps_schools_apart: Mapped[bool] = mapped_column(default=False)
    is_rehearsal: Mapped[bool] = mapped_column(default=False)

    is_locked: Mapped[bool] = mapped_column(default=False)
    is_held: Mapped[bool] = mapped_column(default=False)
    hides_table: Mapped[bool] = mapped_column(default=False)
    #: Otherwise pupils and the projector see only its upper half.
    shows_whole_table: Mapped[bool] = mapped_column(default=False)
    announcement: Mapped[str] = mapped_column(default="")
    #: The round whose solution the teacher is showing on the wall, and the step.
    wall_round_id: Mapped[int | None]
    wall_step: Mapped[int | None]
    #: The set time came with fewer than two players.
    missed_start: Mapped[bool] = mapped_column(default=False)
    started_at: Mapped[Millis | None]
    finished_at: Mapped[Millis | None]

    #: When ``advance`` next has something to do.
    due_at: Mapped[Millis | None] = mapped_column(index=True)
    #: The last sign of life from any server process. None unless the contest clock is running.
    alive_at: Mapped[Millis | None] = mapped_column(index=True)
    needs_puzzles: Mapped[bool] = mapped_column(default=True, index=True)

    pauses: Mapped[list["Pause"]] = relationship(
        order_by="Pause.id", cascade="all, delete-orphan", passive_deletes=True
    )

    @property
    def is_running(self) -> bool:
        return self.started_at is not None and self.finished_at is None

    @property
    def dated_at(self) -> int:
        """What tells it from others of the same name."""
        return self.started_at or self.starts_at or self.created_at

    @property
    def is_paused(self) -> bool:
        return bool(self.pauses) and self.pauses[-1].ended_at is None

    @property
    def timeline(self) -> Timeline:
        pauses = tuple((pause.started_at, pause.ended_at) for pause in self.pauses)
        outages = tuple(
            (each.started_at, each.ended_at)
            for each in self.pauses
            if each.is_outage and each.ended_at
        )
        return Timeline(self.started_at or 0, pauses, outages)


class Pause(Row):
    __tablename__ = "pause"

    contest_id: Mapped[int] = belongs_to("contest")
    started_at: Mapped[Millis]
    ended_at: Mapped[Millis | None]
    is_outage: Mapped[bool] = mapped_column(default=False)


class Puzzle(Row):
    """A contest's puzzle, made ahead of its round, or else one that somebody practises on."""

    __tablename__ = "puzzle"
    __table_args__ = (UniqueConstraint("contest_id", "round_number"),)

    contest_id: Mapped[int | None] = mapped_column(
        ForeignKey("contest.id", ondelete="CASCADE"), index=True
    )
    #: None once a replay has put another puzzle in its place.
    round_number: Mapped[int | None]
    genre: Mapped[str]
    #: None for a teacher's own puzzle that has no grade.
    level: Mapped[str | None]
    text: Mapped[str]
    #: Picked by the organiser, so a change of the plan leaves it alone.
    is_chosen: Mapped[bool] = mapped_column(default=False)
    #: The key of a slow kind that the worker is to make in its place.
    ordered_kind: Mapped[str | None]
    #: A practised solver's time. None until the worker has measured it, and for a question.
    estimate_ms: Mapped[int | None] = mapped_column(index=True)
    #: The key of its kind, if it was made for the pairs of a friendly contest.
    rung: Mapped[str | None]

    @property
    def shown_level(self) -> str | None:
        """A partly solved grid is easier than its level says."""
        return "started" if isinstance(RUNGS.get(self.rung or ""), HeadStart) else self.level


class LogEntry(Row):
    """Something done to a contest. It holds no pupil's name, so erasing a pupil is complete."""

    __tablename__ = "log_entry"

    contest_id: Mapped[int] = belongs_to("contest")
    done_at: Mapped[Millis]
    #: The organiser's name, or None for the server itself.
    who: Mapped[str | None]
    action: Mapped[str]
    reason: Mapped[str] = mapped_column(default="")
    round_number: Mapped[int | None]
    player_id: Mapped[int | None] = refers_to("player")
    details: Mapped[dict[str, Any]] = mapped_column(JSON, default=dict)
