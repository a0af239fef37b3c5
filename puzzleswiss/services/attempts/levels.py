"""Each pupil's speed, worked out afresh from their attempts, so a void or a correction mends it."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVarTuple

from sqlalchemy import ColumnElement, Select, case, func, or_, select, update

from puzzleswiss.genres import GENRES, LEVELS, AgeGroup, PuzzleError, estimate
from puzzleswiss.genres.kinds import KINDS, PuzzleKind
from puzzleswiss.genres.solver import Budget, OutOfBudget
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.play import SEAT_AND_ATTEMPT, Round, Seat
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Pupil
from puzzleswiss.rules.levels import Growth, Observation, Speed, growth
from puzzleswiss.rules.timeline import NORMAL_TIME_PERCENT

Row = TypeVarTuple("Row")

#: What to expect of a pupil whose age nobody has given. A few attempts outweigh it.
USUAL_AGE: AgeGroup = "10-12"
#: Older attempts have faded, so seeding does not read them.
LATEST = 30
#: A puzzle suits a pupil who will finish it within this time, four times in five.
PRACTICE_MS, LIKELY = 300_000, 0.8
#: However quick they are elsewhere, a pupil meets a genre's easy techniques first.
SOLVES_PER_LEVEL = 2
#: For a teacher's own puzzle, which may need a long search.
MEASURING_STEPS = 20_000
MEASURED_AT_ONCE = 20

#: Homework is never given up, so it counts as unsolved once it has taken long.
_STRUGGLED_AT = case((Attempt.spent_ms >= PRACTICE_MS, Attempt.pressed_at))
#: Two columns for a query that has been through ``ended``. A guest is their player id, negated.
OWNER = func.coalesce(Attempt.pupil_id, Player.pupil_id, -Player.id)
ENDED_AT = func.coalesce(Round.closed_at, Attempt.solved_at, Attempt.left_at, _STRUGGLED_AT)


def suited_kind(
    pupil_id: int, genre: str, within_ms: int = PRACTICE_MS, if_unknown: PuzzleKind | None = None
) -> PuzzleKind:
    """The longest kind that this pupil is likely to finish in the time, or else the easiest."""
    seen = _observations(of_pupils([pupil_id]))[pupil_id]
    if if_unknown and not seen:
        return if_unknown
    belief = Speed.of(seen, estimate.PACE[USUAL_AGE]).at(genre)
    solved = sum(each.genre == genre and each.is_solved for each in seen)
    ready_for = LEVELS[: 1 + solved // SOLVES_PER_LEVEL]
    kinds = [kind for kind in KINDS.values() if kind.genre == genre and kind.level in ready_for]
    kinds.sort(key=estimate.typical_seconds)
    longest_ms = belief.longest_ms(within_ms, LIKELY)
    likely = [kind for kind in kinds if 1000 * estimate.typical_seconds(kind) <= longest_ms]
    suited = likely[-1] if likely else kinds[0]
    if if_unknown and not any(each.is_solved for each in seen):  # a miss is no reason for more
        return min(if_unknown, suited, key=estimate.typical_seconds)
    return suited


def growth_of(pupil_ids: Collection[int]) -> dict[int, Growth]:
    seen = _observations(of_pupils(pupil_ids))
    return {id_: growth(seen[id_], estimate.PACE[USUAL_AGE]) for id_ in pupil_ids}


def speeds_in(contest_id: int, age: AgeGroup) -> dict[int, Speed]:
    """By player. A pupil brings their whole record, and a guest has this contest."""
    entered = select(Player.id, Player.pupil_id).filter_by(contest_id=contest_id)
    is_theirs = of_pupils(entered.with_only_columns(Player.pupil_id))
    is_here = Attempt.player_id.in_(entered.with_only_columns(Player.id))
    seen = _observations(is_theirs | is_here, LATEST)
    return {
        player_id: Speed.of(seen[pupil_id or -player_id], estimate.PACE[age])
        for player_id, pupil_id in db.session.execute(entered)
    }


@lru_cache(maxsize=1024)
def estimate_ms(genre_key: str, level: str | None, text: str) -> int:
    """A practised solver's time. Where the solver gives up, that of the nearest kind."""
    genre = GENRES[genre_key]
    with suppress(OutOfBudget, PuzzleError):
        seconds = estimate.seconds(genre, genre.parse(text), Budget(MEASURING_STEPS))
        return max(1000, round(1000 * seconds))
    return _typical_ms(genre_key, level, text)


def unmeasured() -> list[Any]:
    waiting = select(Puzzle.id, Puzzle.genre, Puzzle.level, Puzzle.text)
    waiting = waiting.where(Puzzle.estimate_ms.is_(None), Puzzle.genre.in_(GENRES))
    return list(db.session.execute(waiting.order_by(Puzzle.id.desc()).limit(MEASURED_AT_ONCE)))


def measure_some() -> None:
    """Store the estimates that are missing. No lock is held while they are worked out."""
    waiting = unmeasured()
    db.session.rollback()
    found = [(row.id, row.text, estimate_ms(*row[1:])) for row in waiting]
    with writing():
        for puzzle_id, text, ms in found:
            same = update(Puzzle).filter_by(id=puzzle_id, text=text, estimate_ms=None)
            db.session.execute(same.values(estimate_ms=ms))


@lru_cache(maxsize=1024)
def _typical_ms(genre_key: str, level: str | None, text: str) -> int:
    genre = GENRES[genre_key]
    kind = PuzzleKind.nearest(genre_key, genre.size(genre.parse(text)), level)
    return 1000 * estimate.typical_seconds(kind)


def of_pupils(pupil_ids: Any) -> ColumnElement[bool]:
    entries = select(Player.id).join(Contest).where(~Contest.is_rehearsal)
    entries = entries.where(Player.pupil_id.in_(pupil_ids)).correlate(None)
    return Attempt.pupil_id.in_(pupil_ids) | Attempt.player_id.in_(entries)


def ended(attempts: Select[*Row], whose: ColumnElement[bool]) -> Select[*Row]:
    """Those that were begun and are over: outside a round, or in one that counts."""
    counts = Round.closed_at.is_not(None) & ~Round.is_void & Seat.id.is_not(None)
    return (
        attempts.outerjoin(Player, Player.id == Attempt.player_id)
        .outerjoin(Round, Round.id == Attempt.round_id)
        .outerjoin(Seat, SEAT_AND_ATTEMPT)
        .where(whose, ENDED_AT.is_not(None), Attempt.round_id.is_(None) | counts)
        .where(or_(Attempt.started_at.is_not(None), Attempt.solve_ms.is_not(None)))
    )


def _observations(
    whose: ColumnElement[bool], latest: int | None = None
) -> dict[int, list[Observation]]:
    """Oldest first, by ``OWNER``."""
    newest_first = (ENDED_AT.desc(), Attempt.id.desc())
    columns = select(
        OWNER.label("owner"),
        ENDED_AT.label("at"),
        *(Attempt.puzzle_id, Attempt.solve_ms, Attempt.hints),
        *(Attempt.started_at, Attempt.worked_at, Attempt.spent_ms),
        *(Round.length_ms, Round.opens_ms, Round.cut_ms),
        func.coalesce(Seat.time_percent, Pupil.time_percent, Player.time_percent).label("percent"),
        func.row_number().over(partition_by=OWNER, order_by=newest_first).label("age"),
    )
    attempts = columns.select_from(Attempt).outerjoin(Pupil, Pupil.id == Attempt.pupil_id)
    found = ended(attempts, whose).where(~Attempt.saw_solution).subquery()
    rows = select(found, Puzzle.genre, Puzzle.estimate_ms, Puzzle.level, Puzzle.text)
    rows = rows.join(Puzzle, Puzzle.id == found.c.puzzle_id).where(Puzzle.genre.in_(GENRES))
    if latest:
        rows = rows.where(found.c.age <= latest)
    seen = defaultdict(list)
    for row in db.session.connection().execute(rows.order_by(found.c.age.desc())).all():
        ms = row.estimate_ms or _typical_ms(row.genre, row.level, row.text)
        is_timed = row.length_ms is not None or row.spent_ms is not None
        how = (row.solve_ms is not None, row.hints > 0, is_timed)
        seen[row.owner].append(Observation(row.genre, ms, _time_of(row), *how, row.at))
    return seen


def _time_of(row: Any) -> Any:
    """The solving time, or else the time that they had. Extra time is scaled as in a round."""
    scale = NORMAL_TIME_PERCENT / row.percent
    if row.spent_ms is not None:
        return scale * row.spent_ms
    if row.length_ms is None:
        return scale * (row.worked_at - row.started_at if row.solve_ms is None else row.solve_ms)
    if row.solve_ms is not None:
        return row.solve_ms
    open_ms = row.length_ms if row.cut_ms is None else row.cut_ms - row.opens_ms
    return min(row.length_ms, scale * open_ms, scale * (row.at - row.started_at))
