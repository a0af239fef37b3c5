"""The friendly style's puzzles: a stock of each kind, from which every pair is given one.

Pairs at one level share a puzzle, so the stock does not grow with the number of players.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

from sqlalchemy import exists, select

from puzzleswiss.genres import GENRES, LEVELS, estimate
from puzzleswiss.genres.kinds import RUNGS, PuzzleKind
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.play import Round
from puzzleswiss.rules.friendly import Key, fitting
from puzzleswiss.rules.levels import Speed
from puzzleswiss.services.attempts import levels
from puzzleswiss.services.contests import supply

#: Of each kind: puzzles of one kind differ widely, so several make the steps finer.
IN_STOCK = 3
#: Kinds go up to what fills a round for a pupil who is this many times as quick as is usual.
QUICKEST = 2.5


def rungs(plan: PuzzlePlan, planned: PuzzleKind, round_ms: int) -> list[PuzzleKind]:
    """The kinds of a round, shortest first. A size or level that the organiser set is the top."""
    is_set = plan.size or plan.level
    longest = QUICKEST * round_ms / 1000 / estimate.PACE[plan.age]
    top = estimate.typical_seconds(planned) if is_set else longest
    allowed = LEVELS[: LEVELS.index(planned.level) + 1] if is_set else LEVELS
    kinds = (kind for kind in RUNGS.values() if kind.genre == planned.genre)
    first, *others = sorted((k for k in kinds if k.level in allowed), key=estimate.typical_seconds)
    return [first, *(kind for kind in others if estimate.typical_seconds(kind) <= top)]


def for_pair(
    pair: Sequence[Speed],
    offered: Mapping[Key, tuple[PuzzleKind, int]],
    planned: PuzzleKind,
    round_ms: int,
    usual_pace: float,
) -> Key:
    """Each offer has its kind and estimate. A harder kind than was planned takes a solve."""
    is_known = all(speed.has_solved for speed in pair)
    estimates = {
        key: ms
        for key, (kind, ms) in offered.items()
        if is_known
        or (kind.size <= planned.size and LEVELS.index(kind.level) <= LEVELS.index(planned.level))
    }
    return fitting([speed.at(planned.genre) for speed in pair], estimates, round_ms, usual_pace)


def next_wanted(
    contest: Contest, planned: Sequence[PuzzleKind], in_haste: bool
) -> PuzzleKind | None:
    """The kind of which the stock is shortest. In haste, one of each quick kind will do."""
    plan = PuzzlePlan.from_data(contest.puzzle_plan)
    ready = Counter(puzzle.rung for puzzle in _unplayed(contest.id))
    kinds = (kind for each in planned for kind in rungs(plan, each, contest.round_ms))
    short = (k for k in kinds if ready[k.key] < (int(not k.is_slow) if in_haste else IN_STOCK))
    return min(short, key=lambda kind: (ready[kind.key], kind.is_slow), default=None)


def add(contest_id: int, kind: PuzzleKind, text: str) -> Puzzle:
    puzzle = Puzzle(
        contest_id=contest_id, genre=kind.genre, level=kind.level, text=text, rung=kind.key
    )
    db.session.add(puzzle)
    _measure(puzzle)
    db.session.flush()
    return puzzle


def puzzles_for(
    contest: Contest, round_: Round, tables: Sequence[Sequence[int]], planned: PuzzleKind
) -> list[Puzzle]:
    """One for each table. What the organiser chose by hand is for everybody."""
    own, plan = round_.puzzle, PuzzlePlan.from_data(contest.puzzle_plan)
    contest.needs_puzzles = True
    if own.genre in GENRES:
        _measure(own)
    if own.is_chosen or own.genre != planned.genre:
        return [own] * len(tables)
    stock, offered = _unplayed(contest.id, round_.id), {own: (planned, own.estimate_ms or 0)}
    for kind in rungs(plan, planned, contest.round_ms):
        ready = [puzzle for puzzle in stock if puzzle.rung == kind.key]
        if not ready and not kind.is_slow:  # the worker is behind
            ready = [add(contest.id, kind, supply.make(kind, supply.seen_by(contest.id, kind)))]
        offered |= {puzzle: (kind, puzzle.estimate_ms or 0) for puzzle in ready}
    speeds, pace = levels.speeds_in(contest.id, plan.age), estimate.PACE[plan.age]
    pairs = ([speeds[id_] for id_ in table] for table in tables)
    return [for_pair(pair, offered, planned, round_.length_ms, pace) for pair in pairs]


def _measure(puzzle: Puzzle) -> None:
    if puzzle.estimate_ms is None:
        puzzle.estimate_ms = levels.estimate_ms(puzzle.genre, puzzle.level, puzzle.text)


def _unplayed(contest_id: int, but_for_round: int = 0) -> Sequence[Puzzle]:
    is_dealt = exists().where(Attempt.puzzle_id == Puzzle.id, Attempt.round_id != but_for_round)
    stock = select(Puzzle).filter_by(contest_id=contest_id).where(Puzzle.rung.is_not(None))
    return db.session.scalars(stock.where(~is_dealt).order_by(Puzzle.id)).all()
