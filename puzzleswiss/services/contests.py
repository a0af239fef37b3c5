"""Setting contests up."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import delete, func, select

from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.play import Player
from puzzleswiss.rules.rounds import automatic_rounds, rounds_that_fit
from puzzleswiss.services import enrolment, naming
from puzzleswiss.services.changes import changing
from puzzleswiss.services.codes import CONTEST_CODE_LENGTH, new_key, unused_code
from puzzleswiss.services.errors import NotFound

#: The columns that an organiser sets, with the defaults of the rules.
DEFAULT_SETTINGS: Mapping[str, Any] = {
    "name": "",
    "time_zone": "UTC",
    "starts_at": None,
    "finish_by_at": None,
    "round_ms": 300_000,
    "break_ms": 60_000,
    "rounds": None,
    "puzzle_plan": PuzzlePlan().as_data(),
    "pairing_rule": "closest",
    "naming": "typed",
    "own_copies": True,
    "timed_from_opening": False,
    "ends_when_solved": False,
    "keeps_schools_apart": False,
    "is_rehearsal": False,
    "class_id": None,
    "final_id": None,
}


def create(organiser_id: int, settings: Mapping[str, Any], now: int) -> int:
    with writing():
        contest = Contest(
            organiser_id=organiser_id,
            code=unused_code(Contest.code, CONTEST_CODE_LENGTH),
            projector_key=new_key(),
            created_at=now,
            **{**DEFAULT_SETTINGS, **settings},
        )
        contest.rounds_chosen = contest.rounds is not None
        contest.due_at = contest.starts_at
        db.session.add(contest)
        db.session.flush()
        enrolment.enter_class(contest, now)
        return contest.id


def edit(contest_id: int, settings: Mapping[str, Any], now: int) -> None:
    with changing(contest_id, now) as contest:
        if contest.started_at is not None:
            raise UserError(N_("The contest has started, so its settings are fixed."))
        if settings.get("puzzle_plan", contest.puzzle_plan) != contest.puzzle_plan:
            db.session.execute(delete(Puzzle).filter_by(contest_id=contest_id, is_chosen=False))
        old_class_id, old_naming = contest.class_id, contest.naming
        for name, value in settings.items():
            setattr(contest, name, value)
        if contest.class_id != old_class_id:
            enrolment.change_class(contest, old_class_id, now)
        if contest.naming != old_naming:
            naming.name_everyone(contest)
        contest.rounds_chosen = contest.rounds is not None
        contest.missed_start = False
        contest.needs_puzzles = True


def settings_of(contest: Contest) -> dict[str, Any]:
    settings = {name: getattr(contest, name) for name in DEFAULT_SETTINGS}
    return settings | {"rounds": contest.rounds if contest.rounds_chosen else None}


def remove(contest_id: int) -> None:
    with writing():
        db.session.execute(delete(Contest).filter_by(id=contest_id))


def owned(organiser_id: int, contest_id: int) -> Contest:
    contest = db.session.get(Contest, contest_id)
    if contest is None or contest.organiser_id != organiser_id:
        raise NotFound
    return contest


def owned_by(organiser_id: int) -> list[tuple[Contest, int]]:
    """An organiser's contests, newest first, each with its number of players."""
    players = select(func.count()).where(
        Player.contest_id == Contest.id, Player.status.in_(("playing", "withdrawn"))
    )
    rows = db.session.execute(
        select(Contest, players.scalar_subquery())
        .where(Contest.organiser_id == organiser_id)
        .order_by(Contest.id.desc())
    )
    return [(contest, count) for contest, count in rows]


def by_code(code: str) -> Contest | None:
    return db.session.scalar(select(Contest).filter_by(code=code))


def playing_count(contest_id: int) -> int:
    playing = select(func.count(Player.id)).filter_by(contest_id=contest_id, status="playing")
    return db.session.scalar(playing) or 0


def rounds_for(contest: Contest, players: int, now: int) -> int:
    """The rounds that the contest has, or would have if it started with this many players."""
    if contest.rounds is not None:
        return contest.rounds
    rounds = automatic_rounds(players)
    if contest.finish_by_at is None:
        return rounds
    available_ms = contest.finish_by_at - max(now, contest.starts_at or 0)
    return min(rounds, max(1, rounds_that_fit(available_ms, contest.round_ms, contest.break_ms)))
