"""Extra puzzles: how hard the next one is, the stars they earn, and the goal of the class."""

from functools import cache
from typing import NamedTuple

from sqlalchemy import bindparam, func, select

from puzzleswiss.genres import LEVELS
from puzzleswiss.genres.estimate import typical_seconds
from puzzleswiss.genres.kinds import KINDS, PuzzleKind
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.player import Player
from puzzleswiss.services.attempts.practice import IS_UNDER_WAY
from puzzleswiss.services.contests.state import ContestState
from puzzleswiss.services.runtime import runtime

_IS_EXTRA = Attempt.purpose == "extra"
_EARNS_STAR = _IS_EXTRA & Attempt.solved_at.is_not(None) & ~Attempt.saw_solution
_IS_OWN = Attempt.player_id == bindparam("player")
_STARS = select(func.count()).where(_EARNS_STAR, _IS_OWN)
_LAST_TOUCHED = func.coalesce(Attempt.solved_at, Attempt.left_at, Attempt.worked_at)
_BEGUN = (
    select(Attempt.kind, IS_UNDER_WAY, _EARNS_STAR)
    .where(_IS_EXTRA, _IS_OWN, Attempt.kind.startswith(bindparam("genre")))
    .order_by(IS_UNDER_WAY, _LAST_TOUCHED, Attempt.id)
)
_UNFINISHED = select(Attempt.kind).where(_IS_EXTRA, _IS_OWN, IS_UNDER_WAY).order_by(Attempt.id)


class Goal(NamedTuple):
    solved: int
    target: int


def next_kind(player_id: int, first: PuzzleKind) -> PuzzleKind:
    """After ``first``, a step up from a star in this genre, or down from a puzzle given up.

    A puzzle under way keeps its kind, or a change of step would hide its work. The step is from
    the last extra, because ``first`` changes with each round.
    """
    rows = runtime().direct.rows(_BEGUN, {"player": player_id, "genre": f"{first.genre}-"})
    begun = [(KINDS[key], is_open, has_star) for key, is_open, has_star in rows if key in KINDS]
    if not begun:
        return first
    last, is_open, has_star = begun[-1]
    if is_open:
        return last
    if has_star:
        return next(iter(_ladder(last)[1:]), last)
    easiest = min(first, *(kind for kind, *_ in begun), key=_rank)
    below = (each for each in reversed(_ladder(easiest)) if _rank(each) < _rank(last))
    return next((each for each in below if each.size <= last.size), last)


@cache
def _ladder(first: PuzzleKind) -> list[PuzzleKind]:
    """Grids never shrink on the way up, so that giving up never brings a bigger one."""
    ladder = [first]
    for kind in sorted((kind for kind in KINDS.values() if kind.genre == first.genre), key=_rank):
        if _rank(kind) > _rank(first) and kind.size >= ladder[-1].size:
            ladder.append(kind)
    return ladder


def _rank(kind: PuzzleKind) -> tuple[int, int]:
    """By time, but never below an easier level: Go's nets are shorter than its ladders."""
    level = LEVELS.index(kind.level)
    up_to = (kind._replace(level=easier) for easier in LEVELS[: level + 1])
    return max(typical_seconds(each) for each in up_to if each.key in KINDS), level


def unfinished_elsewhere(player_id: int, genre: str) -> list[PuzzleKind]:
    """One for each other genre with an extra under way, which a mixed contest has moved on from."""
    rows = runtime().direct.rows(_UNFINISHED, {"player": player_id})
    by_genre = {KINDS[key].genre: KINDS[key] for (key,) in rows if key in KINDS}
    return [kind for kind in by_genre.values() if kind.genre != genre]


def stars_of(player_id: int) -> int:
    [(stars,)] = runtime().direct.rows(_STARS, {"player": player_id})
    return int(stars)


def class_goal(state: ContestState) -> Goal:
    """A puzzle for each player and round. Anyone's extra puzzle makes up for one left unsolved."""
    rounds = [round_.id for round_ in state.rounds if not round_.is_void]
    in_round = Attempt.round_id.in_(rounds) & Attempt.solve_ms.is_not(None)
    players = select(Player.id).filter_by(contest_id=state.contest.id)
    solved = select(func.count()).where(Attempt.player_id.in_(players), in_round | _EARNS_STAR)
    return Goal(db.session.scalar(solved) or 0, len(state.table) * (state.contest.rounds or 0))
