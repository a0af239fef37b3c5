"""Sharing a class with colleagues, and handing a class or a contest over."""

from sqlalchemy import ColumnElement, delete, update

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import Expiring, db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.models.school_class import CoTeacher, SchoolClass
from puzzleswiss.services import access
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.people import classes


def colleague(teacher_id: int) -> Organiser:
    """Locked, so that nothing is given to an account while it is being closed."""
    found = db.session.get(Organiser, teacher_id, with_for_update={"read": True, "key_share": True})
    if found is None:
        raise UserError(N_("That account has been closed."))
    return found


def share(by_id: int, class_id: int, teacher_id: int) -> None:
    with writing():
        school_class = _locked(by_id, "manage", class_id)
        if colleague(teacher_id) not in classes.teachers_of(school_class):
            db.session.add(CoTeacher(class_id=class_id, organiser_id=teacher_id))
            classes.refuse_taken_name(school_class)


def withdraw(by_id: int, class_id: int, teacher_id: int) -> None:
    """A co-teacher may also leave. The contests that they made stay with the class."""
    with writing():
        school_class = _locked(by_id, "run" if by_id == teacher_id else "manage", class_id)
        if teacher_id == school_class.organiser_id:
            raise NotFound
        db.session.execute(delete(CoTeacher).filter_by(class_id=class_id, organiser_id=teacher_id))
        _give_contests(school_class, teacher_id)


def hand_over_class(by_id: int, class_id: int, to_id: int, *, stay: bool) -> None:
    """With its contests. A pupil who is in other classes too stays in them, with the one card."""
    with writing():
        share(by_id, class_id, to_id)
        db.session.execute(delete(CoTeacher).filter_by(class_id=class_id, organiser_id=to_id))
        give(SchoolClass, SchoolClass.id == class_id, to_id)
        _give_contests(db.session.get_one(SchoolClass, class_id), by_id)
        if stay:
            share(to_id, class_id, by_id)


def can_change_hands(contest: Contest) -> bool:
    """A division goes with its final."""
    return contest.final_id is None and not contest.is_rehearsal


def hand_over_contest(by_id: int, contest_id: int, to_id: int) -> None:
    """It has its own copies of the puzzles from a bank, so it needs nothing of the giver's."""
    with writing():
        if not can_change_hands(access.get(by_id, "manage", Contest, contest_id)):
            raise NotFound
        give(Contest, Contest.id == contest_id, colleague(to_id).id)


def give(kind: type[Expiring], which: ColumnElement[bool], to_id: int) -> None:
    """If it has expired, its new keeper gets the whole warning. The caller is writing."""
    afresh = {"organiser_id": to_id, "days_expired": 0, "counted_at": None}
    db.session.execute(update(kind).where(which).values(afresh))


def _give_contests(school_class: SchoolClass, from_id: int) -> None:
    theirs = access.may(from_id, "keep", Contest) & (Contest.class_id == school_class.id)
    give(Contest, theirs, school_class.organiser_id)


def _locked(by_id: int, right: access.Right, class_id: int) -> SchoolClass:
    db.session.get(SchoolClass, class_id, with_for_update={"key_share": True})
    return access.get(by_id, right, SchoolClass, class_id)
