"""Ordering a homework's puzzles, for which the worker may have to find each pupil's level."""

from sqlalchemy import select

from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.homework import Assignment, Homework
from puzzleswiss.services.attempts import levels
from puzzleswiss.services.contests import supply


def order(homework: Homework, kind: str) -> None:
    supply.order(kind, range(1, homework.puzzle_count + 1), homework.id)


def first_without_kind() -> Assignment | None:
    return db.session.scalar(select(Assignment).filter_by(needs_kind=True).limit(1))


def give_kind(waiting: Assignment) -> None:
    own = select(Assignment).filter_by(id=waiting.id, pupil_id=waiting.pupil_id, needs_kind=True)
    homework_id = waiting.homework_id
    usual = KINDS[db.session.get_one(Homework, homework_id).kind or ""]
    kind = levels.suited_kind(waiting.pupil_id, usual.genre, if_unknown=usual).key
    with writing():
        homework = db.session.get(Homework, homework_id, with_for_update=True)
        if homework and (each := db.session.scalar(own.filter_by(homework_id=homework_id))):
            each.kind, each.needs_kind = kind, False
            order(homework, kind)
