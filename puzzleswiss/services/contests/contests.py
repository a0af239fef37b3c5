"""Setting contests up."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Select, bindparam, delete, func, select

from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.final import Final
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import SchoolClass
from puzzleswiss.rules.rounds import MAX_ROUNDS, automatic_rounds, rounds_that_fit
from puzzleswiss.services import access
from puzzleswiss.services.codes import CONTEST_CODE_LENGTH, new_key, unused_code
from puzzleswiss.services.contests import enrolment, naming
from puzzleswiss.services.contests.changes import Act, changing
from puzzleswiss.services.contests.puzzles import planned_kind
from puzzleswiss.services.typed_text import tidy_name

#: The columns that an organiser sets, with the defaults of the rules.
DEFAULT_SETTINGS: Mapping[str, Any] = {
    "name": "",
    "time_zone": "UTC",
    "starts_at": None,
    "finish_by_at": None,
    "round_ms": 300_000,
    "break_ms": 60_000,
    "rounds": None,
    "puzzle_plan": PuzzlePlan(by_estimate=True).as_data(),
    "pairing_rule": "closest",
    "style": "classic",
    "naming": "",  # automatic
    "own_copies": True,
    "timed_from_opening": False,
    "ends_when_solved": False,
    "keeps_schools_apart": False,
    "is_rehearsal": False,
    "class_id": None,
    "final_id": None,
}

#: A contest that starts this soon after its "finish by" time is late, not a day early.
RUNNING_LATE = timedelta(hours=1)

_BY_CODE = select(Contest).filter_by(code=bindparam("code"))


def create(
    organiser_id: int, settings: Mapping[str, Any], now: int, puzzles: Sequence[Puzzle] = ()
) -> int:
    """``puzzles`` are another contest's, to be used again."""
    with writing():
        contest = Contest(
            organiser_id=organiser_id,
            code=unused_code(Contest.code, CONTEST_CODE_LENGTH),
            projector_key=new_key(),
            created_at=now,
            **{**DEFAULT_SETTINGS, **settings},
        )
        _settle(contest)
        contest.due_at = contest.starts_at
        db.session.add(contest)
        db.session.flush()
        enrolment.enter_class(contest, now)
        kept = {column.key for column in Puzzle.__table__.columns} - {"id", "contest_id"}
        for puzzle in puzzles:
            db.session.add(Puzzle(contest_id=contest.id, **{k: getattr(puzzle, k) for k in kept}))
        return contest.id


def edit(contest_id: int, settings: Mapping[str, Any], now: int) -> None:
    with changing(contest_id, now) as contest:
        if contest.started_at is not None:
            raise UserError(N_("The contest has started, so its settings are fixed."))
        old_kinds = _planned_kinds(contest)
        old_class_id, old_naming = contest.class_id, contest.naming
        for name, value in settings.items():
            setattr(contest, name, value)
        _settle(contest)
        if _planned_kinds(contest) != old_kinds:
            db.session.execute(delete(Puzzle).filter_by(contest_id=contest_id, is_chosen=False))
        if contest.class_id != old_class_id:
            enrolment.change_class(contest, old_class_id, now)
        if contest.naming != old_naming:
            naming.start_afresh(contest)
        contest.missed_start = False
        contest.needs_puzzles = True


def rename(contest_id: int, name: str, now: int) -> None:
    with changing(contest_id, now) as contest:
        contest.name = tidy_name(name)


def reach_round(contest_id: int, number: int, act: Act) -> None:
    """Before the start, set as many rounds as it takes to play a puzzle that was chosen."""
    with changing(contest_id, act.now) as contest:
        if contest.started_at is not None:
            raise UserError(N_("The contest has started, so its settings are fixed."))
        planned = contest.rounds or automatic_rounds(playing_count(contest_id))
        if planned < number <= last_chosen_round(contest_id):
            contest.rounds = contest.chosen_rounds = number
            contest.needs_puzzles = True


def settings_of(contest: Contest) -> dict[str, Any]:
    settings = {name: getattr(contest, name) for name in DEFAULT_SETTINGS}
    return settings | {"rounds": contest.chosen_rounds}


def settings_for_copy(contest: Contest) -> dict[str, Any]:
    """A copy is an ordinary contest, for another time."""
    fresh = ("starts_at", "finish_by_at", "final_id", "keeps_schools_apart", "is_rehearsal")
    return settings_of(contest) | {name: DEFAULT_SETTINGS[name] for name in fresh}


def usual_settings(
    organiser_id: int, classes: Sequence[SchoolClass], class_id: int | None
) -> dict[str, Any]:
    """What a new contest keeps of the last for the same pupils: the age and style.

    A teacher's only class is chosen, unless they have since played without it.
    """
    own = _newest_first(organiser_id)
    last = db.session.scalar(own.limit(1))
    if class_id is None and len(classes) == 1:
        is_unwanted = last and not last.class_id and last.created_at > classes[0].created_at
        class_id = None if is_unwanted else classes[0].id
    usual: dict[str, Any] = {"class_id": class_id}
    if same := db.session.scalar(own.filter_by(class_id=class_id).limit(1)):
        plan = PuzzlePlan(age=PuzzlePlan.from_data(same.puzzle_plan).age, by_estimate=True)
        usual |= {"style": same.style, "puzzle_plan": plan.as_data()}
    return usual


def last_time_zone(organiser_id: int) -> str | None:
    last = db.session.scalar(_newest_first(organiser_id).limit(1))
    return last.time_zone if last else None


def _newest_first(organiser_id: int) -> Select[Contest]:
    """The contests whose form the teacher has filled in."""
    own = select(Contest).filter_by(organiser_id=organiser_id, is_rehearsal=False, final_id=None)
    return own.order_by(Contest.id.desc())


def chosen_puzzles(contest_id: int) -> list[Puzzle]:
    chosen = select(Puzzle).filter_by(contest_id=contest_id, is_chosen=True)
    return list(db.session.scalars(chosen.where(Puzzle.round_number.is_not(None))))


def remove(contest_id: int) -> None:
    with writing():
        db.session.execute(delete(Contest).filter_by(id=contest_id))


def owned_by(organiser_id: int) -> list[tuple[Contest, int, str | None]]:
    """An organiser's contests, newest first, with their numbers of players and class or final."""
    players = select(func.count()).where(
        Player.contest_id == Contest.id, Player.status.in_(("playing", "withdrawn"))
    )
    rows = db.session.execute(
        select(Contest, players.scalar_subquery(), func.coalesce(SchoolClass.name, Final.name))
        .outerjoin(Final, Final.id == Contest.final_id)
        .outerjoin(SchoolClass, SchoolClass.id == Contest.class_id)
        .where(access.may(organiser_id, "run", Contest))
        .order_by(Contest.id.desc())
    )
    return [(contest, count, name) for contest, count, name in rows]


def by_code(code: str) -> Contest | None:
    return db.session.scalar(_BY_CODE, {"code": code})


def playing_count(contest_id: int) -> int:
    playing = select(func.count(Player.id)).filter_by(contest_id=contest_id, status="playing")
    return db.session.scalar(playing) or 0


def rounds_for(contest: Contest, players: int, now: int) -> int:
    """The rounds that the contest has, or would have if it started with this many players."""
    rounds = contest.rounds or automatic_rounds(players)
    if contest.finish_by_at is None or (contest.started_at is not None and contest.rounds):
        return rounds
    start = max(now, contest.starts_at or 0)
    most_time = db.session.scalar(
        select(func.max(Player.time_percent)).filter_by(contest_id=contest.id, status="playing")
    )
    longest_round_ms = contest.round_ms * (most_time or 100) // 100
    available_ms = _next_finish(contest.finish_by_at, contest.time_zone, start) - start
    return min(rounds, max(1, rounds_that_fit(available_ms, longest_round_ms, contest.break_ms)))


def _planned_kinds(contest: Contest) -> list[PuzzleKind]:
    return [planned_kind(contest, number) for number in range(1, MAX_ROUNDS + 1)]


def _settle(contest: Contest) -> None:
    contest.chosen_rounds = contest.rounds
    if contest.final_id:  # an excusal pairs a round again after play, so all need one puzzle
        contest.style = "classic"
        if contest.naming in ("", "typed"):  # schools are promised that others see no full names
            contest.naming = "initial"
    contest.naming = contest.naming or ("initial" if contest.class_id else "typed")


def last_chosen_round(contest_id: int) -> int:
    chosen = select(func.max(Puzzle.round_number)).filter_by(contest_id=contest_id, is_chosen=True)
    return db.session.scalar(chosen) or 0


def _next_finish(finish_by_at: int, time_zone: str, start: int) -> int:
    """The finish is a time of day, and a contest is often set up days before it is played."""
    zone = ZoneInfo(time_zone)
    finish = datetime.fromtimestamp(finish_by_at / 1000, zone)
    earliest = datetime.fromtimestamp(start / 1000, zone) - RUNNING_LATE
    if finish < earliest:
        finish += timedelta(days=(earliest - finish).days + 1)
    return round(finish.timestamp() * 1000)
