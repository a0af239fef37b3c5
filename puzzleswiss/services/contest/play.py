"""Start and Check. ``now`` is when the request arrived, however long it then waited."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from sqlalchemy import bindparam, select, update

from puzzleswiss.messages import Message
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.play import Seat, Verdict
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT, comparable_ms
from puzzleswiss.services.contest.changes import had_outage
from puzzleswiss.services.contest.state import ContestState, RoundInfo, state_of
from puzzleswiss.services.errors import NotFound


class Turn(NamedTuple):
    """Whose request it is, for which round, and when it arrived."""

    contest_id: int
    player_id: int
    round_id: int
    now: int


@dataclass
class _Seat:
    """A seat's columns. Loading and flushing the model would cost more than all the rest."""

    id: int
    time_percent: int
    is_corrected: bool
    started_at: int | None
    entries: str
    checks: int
    verdict: Verdict | None
    solved_at: int | None
    solve_ms: int | None


_contests: Any = Contest.__table__
_seats: Any = Seat.__table__
# Players share this lock with each other, but not with a close or an organiser's change.
_SHARE_CONTEST = (
    select(_contests.c.revision, _contests.c.alive_at)
    .where(_contests.c.id == bindparam("contest"))
    .with_for_update(read=True, key_share=True)
)
_HOLD_SEAT = (
    select(*(_seats.c[field.name] for field in fields(_Seat)))
    .where(_seats.c.player_id == bindparam("player"), _seats.c.round_id == bindparam("round"))
    .with_for_update()
)
_STORE_SEAT = update(_seats).where(_seats.c.id == bindparam("seat"))


class _Desk(NamedTuple):
    state: ContestState
    round: RoundInfo
    seat: _Seat
    reading: int
    is_paused: bool

    @property
    def is_over(self) -> bool:
        return self.round.times.is_over(self.reading, self.seat.time_percent)


def start(turn: Turn, clock: Callable[[], int] | None = None) -> None:
    """Start the player's timer. Pressing again, or outside the round, changes nothing.

    With a ``clock`` the timer runs from when the press is dealt with. Until then the player has
    no grid, and a queue must not decide a duel.
    """
    with _at_desk(turn) as desk:
        is_open = desk.round.times.has_opened(desk.reading) and not desk.is_over
        if is_open and not desk.is_paused and desk.seat.started_at is None:
            desk.seat.started_at = max(turn.now, clock()) if clock else turn.now


def save(turn: Turn, form: Mapping[str, str] | None) -> Message | None:
    """Keep the entries without judging them. No form clears the grid."""
    with _at_desk(turn) as desk:
        seat = desk.seat
        if seat.started_at is None or seat.solve_ms is not None or desk.round.is_closed:
            return None
        if form is None:
            seat.entries = ""
            return None
        entered = desk.round.genre.enter(desk.round.puzzle_of(turn.player_id), seat.entries, form)
        seat.entries = entered.entries
        return entered.notice


def check(turn: Turn, form: Mapping[str, str]) -> Message | None:
    """Keep the entries and judge them. The verdict is stored on the seat."""
    with _at_desk(turn) as desk:
        seat, genre = desk.seat, desk.round.genre
        # Of two right answers from two devices, the one that arrived first counts.
        overtaken = seat.solved_at is not None and turn.now < seat.solved_at
        if seat.started_at is None or seat.is_corrected or (seat.solved_at and not overtaken):
            return None
        puzzle = desk.round.puzzle_of(turn.player_id)
        entered = genre.enter(puzzle, seat.entries, form)
        is_right = genre.check(puzzle, entered.entries)
        if overtaken and (desk.is_paused or not is_right):
            return None
        seat.entries = entered.entries
        seat.checks += 1
        if desk.is_paused:
            seat.verdict = "paused"
        elif desk.is_over:
            seat.verdict = "too_late"
        elif is_right:
            _count(desk, seat.started_at, turn.now)
        else:
            seat.verdict = "wrong"
        return entered.notice


def _count(desk: _Desk, started_at: int, now: int) -> None:
    contest, seat = desk.state.contest, desk.seat
    timer_start = desk.state.timeline.reading(started_at)
    if contest.timed_from_opening and desk.round.times.opens_ms is not None:
        timer_start = desk.round.times.opens_ms
    seat.verdict = "counted"
    seat.solved_at = now
    seat.solve_ms = comparable_ms(desk.reading - timer_start, seat.time_percent)

    if desk.round.is_closed:  # it arrived in time but was stored late, so the table changes
        _change_contest(contest.id, revision=Contest.revision + 1)
    elif contest.ends_when_solved or seat.time_percent != NORMAL_TIME_PERCENT:
        # The round may have been waiting for this answer alone. The worker will look.
        _change_contest(contest.id, due_at=now)


def _change_contest(contest_id: int, **values: object) -> None:
    db.session.execute(update(Contest).filter_by(id=contest_id).values(**values))


@contextmanager
def _at_desk(turn: Turn) -> Iterator[_Desk]:
    with writing():
        connection = db.session.connection()
        ids = {"contest": turn.contest_id, "player": turn.player_id, "round": turn.round_id}
        contest: Any = connection.execute(_SHARE_CONTEST, ids).first()
        stored = connection.execute(_HOLD_SEAT, ids).first()
        if contest is None or stored is None:
            raise NotFound
        state = state_of(turn.contest_id, contest.revision)
        if state.players[turn.player_id].status != "playing":
            raise NotFound
        # Just after waking, the worker has not yet stored the pause.
        is_paused = state.timeline.is_paused(turn.now) or had_outage(contest, turn.now)
        reading = state.timeline.reading(turn.now)
        seat = _Seat(*stored)
        yield _Desk(state, state.round_by_id(turn.round_id), seat, reading, is_paused)
        before = stored._asdict()
        if changed := {name: value for name, value in vars(seat).items() if value != before[name]}:
            connection.execute(_STORE_SEAT, {"seat": seat.id, **changed})
