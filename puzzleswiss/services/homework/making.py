"""The worker's share: finding each pupil's level, and making the puzzles."""

from functools import partial
from random import Random

from sqlalchemy import func, select

from puzzleswiss.genres.kinds import KINDS, fingerprint
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.models.homework import Assignment, Homework, HomeworkPuzzle
from puzzleswiss.services.attempts import levels
from puzzleswiss.services.contests import supply

#: So that a contest's puzzles never wait long for the worker.
PUPILS_PER_STEP = 40
_IS_UNMADE = HomeworkPuzzle.puzzle_id.is_(None)


def order(homework: Homework, kind: str) -> None:
    """The caller is writing."""
    same = {"homework_id": homework.id, "kind": kind}
    if db.session.scalar(select(HomeworkPuzzle.id).filter_by(**same).limit(1)) is None:
        numbers = range(1, homework.puzzle_count + 1)
        db.session.add_all(HomeworkPuzzle(**same, number=number) for number in numbers)


def in_need() -> dict[int, object]:
    """Each homework's id, and a value that changes with every step."""
    found: dict[int, object] = {}
    for table, lacks in ((HomeworkPuzzle, _IS_UNMADE), (Assignment, Assignment.needs_kind)):
        left = select(table.homework_id, func.sum(table.id)).where(lacks)
        rows = db.session.execute(left.group_by(table.homework_id))
        found |= {homework_id: (table.__tablename__, int(ids)) for homework_id, ids in rows}
    return found


def step(homework_id: int) -> None:
    if homework := db.session.get(Homework, homework_id):
        waiting = select(Assignment.pupil_id).filter_by(homework_id=homework_id, needs_kind=True)
        if pupil_ids := db.session.scalars(waiting.limit(PUPILS_PER_STEP)).all():
            usual = KINDS[homework.kind or ""]
            suited = partial(levels.suited_kind, genre=usual.genre, if_unknown=usual)
            _give_kinds(homework_id, {each: suited(each).key for each in pupil_ids})
        else:
            _make_one(homework)


def _give_kinds(homework_id: int, kinds: dict[int, str]) -> None:
    with writing():
        if homework := db.session.get(Homework, homework_id, with_for_update=True):
            waiting = select(Assignment).filter_by(homework_id=homework_id, needs_kind=True)
            for each in db.session.scalars(waiting.where(Assignment.pupil_id.in_(kinds))).all():
                each.kind, each.needs_kind = kinds[each.pupil_id], False
                order(homework, each.kind)


def _make_one(homework: Homework) -> None:
    own = select(HomeworkPuzzle).filter_by(homework_id=homework.id)
    place = db.session.scalar(own.where(_IS_UNMADE).order_by(HomeworkPuzzle.number).limit(1))
    if place is None:
        return
    place_id, kind = place.id, KINDS[place.kind or ""]
    taken = [each.puzzle.text for each in db.session.scalars(own) if each.puzzle]
    if not homework.has_hints:  # anyone can meet the hand-drawn ones in practice, with a solution
        taken += kind.pictures(Random())
    text = supply.make(kind, {fingerprint(kind.genre, each) for each in taken})
    with writing():
        if place := db.session.scalar(own.filter_by(id=place_id, puzzle_id=None)):
            place.puzzle = Puzzle(genre=kind.genre, level=kind.level, text=text)
