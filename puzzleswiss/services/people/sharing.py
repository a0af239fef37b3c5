"""Sharing a class with colleagues, and handing a class or a contest over."""

from sqlalchemy import ColumnElement, delete, select, update

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import Expiring, db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.models.school_class import CoTeacher, Membership, SchoolClass, pupil_ids_of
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
        earlier = [] if by_id == teacher_id else _earlier_years(by_id, class_id, teacher_id)
        for each in (school_class, *earlier):
            places = delete(CoTeacher).filter_by(class_id=each.id, organiser_id=teacher_id)
            db.session.execute(places)
            _give_contests(each, teacher_id)


def other_ways_in(by_id: int, class_id: int, teacher_id: int) -> list[SchoolClass]:
    """The other classes of both teachers that have pupils of this one."""
    have_them = select(Membership.class_id).where(Membership.pupil_id.in_(pupil_ids_of(class_id)))
    found = select(SchoolClass).where(SchoolClass.id.in_(have_them), SchoolClass.id != class_id)
    found = found.where(*(access.may(each, "run", SchoolClass) for each in (by_id, teacher_id)))
    return list(db.session.scalars(found.order_by(SchoolClass.id)))


def _earlier_years(by_id: int, class_id: int, teacher_id: int) -> list[SchoolClass]:
    """An archived class is out of sight, yet opens the cards and records of its pupils.

    It stays shared if the colleague teaches all the pupils concerned in a current class anyway.
    """
    others = [each.id for each, _ in classes.owned_by(teacher_id) if each.id != class_id]
    taught = select(Membership.pupil_id).where(Membership.class_id.in_(others)).correlate(None)
    lost = set(db.session.scalars(pupil_ids_of(class_id).where(Membership.pupil_id.not_in(taught))))
    return [
        each
        for each in other_ways_in(by_id, class_id, teacher_id)
        if each.archived_at and access.allows(by_id, "manage", each)
        if lost.intersection(db.session.scalars(pupil_ids_of(each.id)))
    ]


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
