"""A pupil's best time at each kind of puzzle, in contests and in practice."""

from collections import defaultdict
from typing import NamedTuple

from sqlalchemy import func, select

from puzzleswiss.genres import GENRES, LEVELS
from puzzleswiss.genres.kinds import KINDS, PuzzleKind
from puzzleswiss.models.attempt import Attempt, is_of_pupil
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest, Puzzle
from puzzleswiss.models.play import Round


class Best(NamedTuple):
    kind: PuzzleKind
    solve_ms: int
    solved: int


def of_pupil(pupil_id: int) -> list[Best]:
    """Only puzzles solved without help, of the kinds that can be practised."""
    counted = select(Round.id).join(Contest).where(~Round.is_void, ~Contest.is_rehearsal)
    known_kind = func.coalesce(Attempt.kind, Puzzle.rung)
    solved = (
        select(known_kind, Attempt.solve_ms, Puzzle.genre, Puzzle.level, Puzzle.text)
        .join_from(Attempt, Puzzle)
        .where(is_of_pupil(pupil_id), Attempt.solve_ms.is_not(None))
        .where(Attempt.hints == 0, ~Attempt.saw_solution, Puzzle.genre.in_(GENRES))
        .where(Attempt.round_id.is_(None) | counted.where(Round.id == Attempt.round_id).exists())
    )
    times: dict[PuzzleKind, list[int]] = defaultdict(list)
    for key, solve_ms, genre, level, text in db.session.execute(solved):
        key = key or f"{genre}-{GENRES[genre].size(GENRES[genre].parse(text))}-{level}"
        if key in KINDS and solve_ms is not None:
            times[KINDS[key]].append(solve_ms)
    order = list(GENRES)
    kinds = sorted(times, key=lambda k: (order.index(k.genre), k.size, LEVELS.index(k.level)))
    return [Best(kind, min(times[kind]), len(times[kind])) for kind in kinds]
