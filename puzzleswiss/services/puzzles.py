"""Making a contest's puzzles before they are needed."""

from collections.abc import Collection
from random import Random

from sqlalchemy import select

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.plan import PuzzleKind, PuzzlePlan
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest, Puzzle

#: Made in the lobby when the number of rounds is not yet known: enough for a class.
USUAL_ROUNDS = 5
MAX_TRIES_FOR_A_NEW_PUZZLE = 200


def contests_in_need() -> list[int]:
    return list(db.session.scalars(select(Contest.id).filter_by(needs_puzzles=True)))


def stock(contest_id: int, up_to: int | None = None) -> None:
    """Make the missing puzzles, with one to spare. No lock is held while one is generated."""
    while contest := db.session.get(Contest, contest_id, populate_existing=True):
        wanted = _next_wanted(contest, up_to)
        if wanted is None and up_to is not None:
            return
        used = used_texts(contest_id)
        db.session.rollback()
        text = generate(wanted[1], used) if wanted else ""
        with writing():
            contest = db.session.get(Contest, contest_id, with_for_update=True)
            if contest is None or _next_wanted(contest, up_to) != wanted:
                continue  # the plan changed, or another worker was quicker
            if wanted is None:
                contest.needs_puzzles = False
                return
            if text not in used_texts(contest_id) - used:
                _store(contest, *wanted, text)


def puzzle_for(contest: Contest, round_number: int) -> Puzzle:
    """The round's puzzle. If the worker has not made it yet, it is made here and now."""
    ready = select(Puzzle).filter_by(contest_id=contest.id, round_number=round_number)
    if puzzle := db.session.scalar(ready):
        return puzzle
    kind = planned_kind(contest, round_number)
    return _store(contest, round_number, kind, generate(kind, used_texts(contest.id)))


def follow_plan(contest: Contest) -> None:
    """The number of rounds is now known. A ladder made for another number is made again."""
    later = select(Puzzle).filter_by(contest_id=contest.id, is_chosen=False)
    for puzzle in db.session.scalars(later.where(Puzzle.round_number > 1)).all():
        if puzzle.level != planned_kind(contest, puzzle.round_number or 0).level:
            db.session.delete(puzzle)
    contest.needs_puzzles = True


def planned_kind(contest: Contest, round_number: int) -> PuzzleKind:
    plan = PuzzlePlan.from_data(contest.puzzle_plan)
    return plan.kind(round_number, contest.rounds or USUAL_ROUNDS)


def used_texts(contest_id: int) -> set[str]:
    return set(db.session.scalars(select(Puzzle.text).filter_by(contest_id=contest_id)))


def generate(kind: PuzzleKind, used: Collection[str]) -> str:
    genre = GENRES[kind.genre]
    for _ in range(MAX_TRIES_FOR_A_NEW_PUZZLE):
        text = genre.dump(genre.generate(kind.size, kind.level, Random()))
        if text not in used:
            break
    return text


def _next_wanted(contest: Contest, up_to: int | None) -> tuple[int, PuzzleKind] | None:
    ready = set(db.session.scalars(select(Puzzle.round_number).filter_by(contest_id=contest.id)))
    last = up_to or (contest.rounds or USUAL_ROUNDS) + 1
    missing = (number for number in range(1, last + 1) if number not in ready)
    return next(((number, planned_kind(contest, number)) for number in missing), None)


def _store(contest: Contest, round_number: int, kind: PuzzleKind, text: str) -> Puzzle:
    puzzle = Puzzle(
        contest_id=contest.id,
        round_number=round_number,
        genre=kind.genre,
        level=kind.level,
        text=text,
    )
    db.session.add(puzzle)
    return puzzle
