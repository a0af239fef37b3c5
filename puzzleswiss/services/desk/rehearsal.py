"""A two-minute contest against computer players, for a teacher to try things out alone."""

from collections.abc import Iterator
from contextlib import suppress
from random import Random
from typing import NamedTuple

from sqlalchemy import select

from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.genres.question import QUESTION
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.attempts import play
from puzzleswiss.services.attempts.work import has_slots
from puzzleswiss.services.contests import contests, enrolment
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.desk.watch import Work, work_in
from puzzleswiss.services.errors import NotFound

#: Seven, so that the teacher sees a bye, or makes it even by joining.
COMPUTER_NAMES = ("Bolt", "Chip", "Dot", "Gizmo", "Pixel", "Rusty", "Widget")
SETTINGS = {
    "is_rehearsal": True,
    "round_ms": 30_000,
    "break_ms": 10_000,
    "rounds": 3,
    "puzzle_plan": PuzzlePlan(size=4, level="easy").as_data(),
}
#: When a computer presses Start and how long it then takes, as shares of the round. Some run out
#: of time, as pupils do.
STARTS_AFTER = (0.02, 0.12)
SOLVES_AFTER = (0.3, 1.05)


class Move(NamedTuple):
    turn: play.Turn
    is_start: bool


def begin(organiser_id: int, name: str, time_zone: str, now: int) -> int:
    """A rehearsal in its lobby. If the organiser has one waiting with its players, that one."""
    with writing():
        waiting = select(Contest.id).filter_by(
            organiser_id=organiser_id, is_rehearsal=True, started_at=None
        )
        for contest_id in db.session.scalars(waiting).all():
            if contests.playing_count(contest_id) >= len(COMPUTER_NAMES):
                return contest_id
        settings = SETTINGS | {"name": name, "time_zone": time_zone}
        contest_id = contests.create(organiser_id, settings, now)
        with changing(contest_id, now) as contest:
            for computer in COMPUTER_NAMES:
                enrolment.add_player(contest, computer, now, is_computer=True)
        return contest_id


def with_moves_due(now: int) -> dict[int, int]:
    """The rehearsals in which a computer wants to move. An idle server makes one small query."""
    ticking = select(Contest.id).where(Contest.due_at > now, Contest.is_rehearsal)
    return {id_: now for id_ in db.session.scalars(ticking).all() if any(_moves_due(id_, now))}


def play_computers(contest_id: int, now: int) -> None:
    for turn, is_start in list(_moves_due(contest_id, now)):
        with suppress(NotFound):  # withdrawn meanwhile
            if is_start:
                play.start(turn)
            else:
                _solve(turn)


def _moves_due(contest_id: int, now: int) -> Iterator[Move]:
    state = state_of(contest_id)
    round_ = state.latest
    if round_ is None or state.phase(now) != "playing" or state.timeline.is_paused(now):
        return
    work = work_in(round_.id)
    share_gone = (
        state.timeline.reading(now) - (round_.times.opens_ms or 0)
    ) / state.contest.round_ms
    for player in state.playing:
        if not player.is_computer or player.id not in round_.seats:
            continue
        # The same dice in every process and at every look, so there is nothing to store.
        dice = Random(f"{player.draw} {round_.id}")
        starts = dice.uniform(*STARTS_AFTER)
        solves = starts + dice.uniform(*SOLVES_AFTER)
        done = work.get(player.id, Work())
        is_start = done.started_at is None
        if done.solve_ms is None and share_gone >= (starts if is_start else solves):
            yield Move(play.Turn(contest_id, player.id, round_.id, now), is_start)


def _solve(turn: play.Turn) -> None:
    round_ = state_of(turn.contest_id).round_by_id(turn.round_id)
    solution = round_.genre.solution(round_.puzzle_of(turn.player_id))
    if has_slots(round_.genre):
        values = [solution] if round_.genre is QUESTION else solution
        play.check(turn, {f"c{slot}": value for slot, value in enumerate(values)})
        return
    for move in solution.split()[::2]:
        play.save(turn, {"move": move})
    play.check(turn, {})
