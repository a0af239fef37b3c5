"""Start and Check. ``now`` is when the request arrived, however long it then waited."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import NamedTuple

from sqlalchemy import update

from puzzleswiss.genres.question import QUESTION
from puzzleswiss.messages import Message
from puzzleswiss.models.attempt import GivenAnswer, GivenHint
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT, comparable_ms
from puzzleswiss.services.attempts import coaching, given, store, work
from puzzleswiss.services.attempts.store import AttemptRow
from puzzleswiss.services.contests import outages
from puzzleswiss.services.contests.situation import Progress, Situation
from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.errors import NotFound


class Turn(NamedTuple):
    """Whose request it is, for which round, and when it arrived."""

    contest_id: int
    player_id: int
    round_id: int
    now: int
    #: From the player's cookie. None where the server itself plays.
    session_key: str | None = None


class Outcome(NamedTuple):
    notice: Message | None = None
    #: Where the player now stands, if that is known without asking the database again.
    situation: Situation | None = None
    attempt: AttemptRow | None = None


class _Desk:
    """A player's attempt in its round, and what their press changes."""

    def __init__(self, turn: Turn, found: store.Found) -> None:
        self.turn, self.attempt = turn, copy(found.attempt)
        self.contest_changes: dict[str, object] = {}
        self.answer: GivenAnswer | None = None
        self.hint: GivenHint | None = None
        self.state = state = state_of(turn.contest_id, found.revision)
        self.round = state.round_by_id(turn.round_id)
        if turn.player_id not in self.round.seats:
            raise NotFound
        self.player = player = state.players[turn.player_id]
        is_signed_in = turn.session_key is None or player.accepts(turn.session_key)
        if player.status != "playing" or not is_signed_in:
            raise NotFound
        self.reading = state.timeline.reading(turn.now)
        self.is_paused = state.timeline.is_paused(turn.now)
        self.time_percent = self.round.seats[player.id].time_percent
        self.is_over = self.round.times.is_over(self.reading, self.time_percent)

    @property
    def situation(self) -> Situation | None:
        if self.round is not self.state.latest:
            return None
        progress = Progress._make(getattr(self.attempt, name) for name in Progress._fields)
        return Situation(self.state, self.player, progress, self.turn.now)


def start(turn: Turn, clock: Callable[[], int] | None = None) -> Outcome:
    """Start the player's timer. Pressing again, or outside the round, changes nothing.

    With a ``clock`` the timer runs from when the press is dealt with. Until then the player has
    no grid, and a queue must not decide a duel.
    """
    return _at_desk(turn, lambda desk: _start(desk, clock))


def save(turn: Turn, form: Mapping[str, str]) -> Outcome:
    """Keep the entries without judging them, also after the round, for its review."""
    return _at_desk(turn, lambda desk: _save(desk, form))


def check(turn: Turn, form: Mapping[str, str]) -> Outcome:
    """Keep the entries and judge them. The verdict is stored on the attempt."""
    return _at_desk(turn, lambda desk: _check(desk, form))


def _at_desk(turn: Turn, press: Callable[[_Desk], Message | None]) -> Outcome:
    """Most presses take one read and one write. One that meets another change takes locks."""
    found = store.read(turn.contest_id, turn.player_id, turn.round_id)
    if outages.come_back(turn.contest_id, found.alive_at, turn.now):
        found = store.read(turn.contest_id, turn.player_id, turn.round_id)
    desk = _Desk(turn, found)
    notice = press(desk)
    is_simple = desk.state.contest.revision == found.revision and not desk.contest_changes
    if (
        is_simple
        and not (desk.answer or desk.hint)
        and (
            desk.attempt == found.attempt
            or store.write_if_unchanged(
                desk.attempt, contest=turn.contest_id, revision=found.revision
            )
        )
    ):
        return Outcome(notice, desk.situation, desk.attempt)

    with writing():
        desk = _Desk(turn, store.hold(turn.contest_id, turn.player_id, turn.round_id))
        notice = press(desk)
        store.write_held(desk.attempt)
        if desk.answer:
            given.keep(desk.answer)
        if desk.hint:
            db.session.add(desk.hint)
        if desk.contest_changes:
            own_contest = update(Contest).filter_by(id=turn.contest_id)
            db.session.execute(own_contest.values(desk.contest_changes))
    return Outcome(notice, attempt=desk.attempt)


def _start(desk: _Desk, clock: Callable[[], int] | None) -> None:
    is_open = desk.round.times.has_opened(desk.reading) and not desk.is_over
    if is_open and not desk.is_paused and desk.attempt.started_at is None:
        desk.attempt.started_at = max(desk.turn.now, clock()) if clock else desk.turn.now


def _save(desk: _Desk, form: Mapping[str, str]) -> Message | None:
    attempt = desk.attempt
    if attempt.started_at is None:
        raise NotFound
    if attempt.solve_ms is not None:
        return None
    puzzle = desk.round.puzzle_of(desk.player.id)
    genre, now = desk.round.genre, desk.turn.now
    notice = work.take(attempt, genre, puzzle, form, now).notice
    is_asking = "hint" in form and not desk.is_over and not desk.is_paused
    if is_asking and coaching.may_have_hints("round", genre, desk.state.contest.style):
        before = attempt.hints
        notice = coaching.give_hint(attempt, genre, puzzle, form, now) or notice
        if attempt.hints > before:
            asked_ms = _solve_ms(desk, attempt.started_at)
            desk.hint = GivenHint(attempt_id=attempt.id, asked_ms=asked_ms)
    return notice


def _check(desk: _Desk, form: Mapping[str, str]) -> Message | None:
    stored, genre = desk.attempt, desk.round.genre
    # Of two right answers from two devices, the one that arrived first counts.
    overtaken = stored.solved_at is not None and desk.turn.now < stored.solved_at
    if stored.started_at is None or stored.is_corrected or (stored.solved_at and not overtaken):
        return None
    attempt, puzzle = copy(stored), desk.round.puzzle_of(desk.player.id)
    entered = work.take(attempt, genre, puzzle, form, desk.turn.now)
    is_right = work.solves(attempt, genre, puzzle, entered.entries)
    if overtaken and (desk.is_paused or not is_right):
        return None
    desk.attempt = attempt
    attempt.checks += 1
    if desk.is_paused:
        attempt.verdict = "paused"
    elif desk.is_over:
        attempt.verdict = "too_late"
    elif is_right:
        _count(desk, stored.started_at)
    else:
        attempt.verdict = "wrong"
    typed = (attempt.entries if is_right else entered.entries).strip()
    if genre is QUESTION and typed and attempt.verdict in ("counted", "wrong"):
        desk.answer = GivenAnswer(
            attempt_id=attempt.id,
            text=typed,
            given_at=desk.turn.now,
            solve_ms=_solve_ms(desk, stored.started_at),
            is_right=is_right,
        )
    return entered.notice


def _solve_ms(desk: _Desk, started_at: int) -> int:
    timer_start = desk.state.timeline.reading(started_at)
    if desk.state.contest.timed_from_opening and desk.round.times.opens_ms is not None:
        timer_start = desk.round.times.opens_ms
    return comparable_ms(desk.reading - timer_start, desk.time_percent)


def _count(desk: _Desk, started_at: int) -> None:
    contest, attempt = desk.state.contest, desk.attempt
    attempt.verdict = "counted"
    attempt.solved_at = desk.turn.now
    attempt.solve_ms = _solve_ms(desk, started_at)

    if desk.round.is_closed:  # it arrived in time but was stored late, so the table changes
        desk.contest_changes["revision"] = Contest.revision + 1
    elif contest.ends_when_solved or desk.time_percent != NORMAL_TIME_PERCENT:
        # The round may have been waiting for this answer alone. The worker will look.
        desk.contest_changes["due_at"] = desk.turn.now
