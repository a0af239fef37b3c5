"""Start and Check. ``now`` is when the request arrived, however long it then waited."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from sqlalchemy import select, update

from puzzleswiss.messages import Message
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.play import Seat
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT, comparable_ms
from puzzleswiss.services.changes import had_outage
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.state import ContestState, RoundInfo, state_of


class Turn(NamedTuple):
    """Whose request it is, for which round, and when it arrived."""

    contest_id: int
    player_id: int
    round_id: int
    now: int


class _Desk(NamedTuple):
    state: ContestState
    round: RoundInfo
    seat: Seat
    reading: int
    is_paused: bool

    @property
    def is_over(self) -> bool:
        return self.round.times.is_over(self.reading, self.seat.time_percent)


def start(turn: Turn) -> None:
    """Start the player's timer. Pressing again, or outside the round, changes nothing."""
    with _at_desk(turn) as desk:
        is_open = desk.round.times.has_opened(desk.reading) and not desk.is_over
        if is_open and not desk.is_paused and desk.seat.started_at is None:
            desk.seat.started_at = turn.now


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

    this_contest = update(Contest).filter_by(id=contest.id)
    if desk.round.is_closed:  # it arrived in time but was stored late, so the table changes
        db.session.execute(this_contest.values(revision=Contest.revision + 1))
    elif contest.ends_when_solved or seat.time_percent != NORMAL_TIME_PERCENT:
        # The round may have been waiting for this answer alone. The worker will look.
        db.session.execute(this_contest.values(due_at=now))


@contextmanager
def _at_desk(turn: Turn) -> Iterator[_Desk]:
    with writing():
        # Players share this lock with each other, but not with a close or an organiser's change.
        contest = db.session.scalar(
            select(Contest).filter_by(id=turn.contest_id).with_for_update(read=True, key_share=True)
        )
        seat = db.session.scalar(
            select(Seat)
            .filter_by(player_id=turn.player_id, round_id=turn.round_id)
            .with_for_update()
        )
        if contest is None or seat is None:
            raise NotFound
        state = state_of(contest.id, contest.revision)
        if state.players[turn.player_id].status != "playing":
            raise NotFound
        # Just after waking, the worker has not yet stored the pause.
        is_paused = state.timeline.is_paused(turn.now) or had_outage(contest, turn.now)
        reading = state.timeline.reading(turn.now)
        yield _Desk(state, state.round_by_id(turn.round_id), seat, reading, is_paused)
