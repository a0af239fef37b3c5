"""Who may do what. Every check of a teacher's rights is a call of ``may``."""

from typing import Literal, TypeVar, cast

from sqlalchemy import ColumnElement, select

from puzzleswiss.models.bank import BankItem, BankUpload
from puzzleswiss.models.base import db
from puzzleswiss.models.board import BoardTournament
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.final import Final, School
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.models.school_class import CoTeacher, SchoolClass
from puzzleswiss.services.errors import NotFound

#: Each includes the one before. To run is to see and change. To manage is to share, hand over
#: and delete. One teacher keeps each thing, and it is their retention period that applies.
Right = Literal["run", "manage", "keep"]
Guarded = (
    SchoolClass | Contest | Final | School | BoardTournament | BankItem | BankUpload | Organiser
)
T = TypeVar("T", bound=Guarded)


def may(teacher_id: int, right: Right, kind: type[Guarded]) -> ColumnElement[bool]:
    """For a query's ``where``: the rows of this kind over which the teacher has this right."""
    if issubclass(kind, Organiser):
        owner = select(Organiser.id).filter_by(id=teacher_id, is_owner=True)
        return owner.correlate(None).exists()
    keeps = kind.organiser_id == teacher_id
    if kind is SchoolClass and right == "run":
        shared = select(CoTeacher.class_id).filter_by(organiser_id=teacher_id)
        return keeps | SchoolClass.id.in_(shared.correlate(None))
    if kind is Contest and right != "keep":
        classes = select(SchoolClass.id).where(may(teacher_id, right, SchoolClass))
        return keeps | Contest.class_id.in_(classes.correlate(None))
    if kind is School and right != "keep":
        hosted = select(Final.id).where(may(teacher_id, right, Final))
        return keeps | School.final_id.in_(hosted.correlate(None))
    return keeps


def get(teacher_id: int, right: Right, kind: type[T], row_id: int) -> T:
    """What the teacher has no right to is not found."""
    guarded = cast("type[Guarded]", kind)
    found = select(guarded).filter_by(id=row_id).where(may(teacher_id, right, guarded))
    if not isinstance(row := db.session.scalar(found), kind):
        raise NotFound
    return row


def allows(teacher_id: int, right: Right, row: Guarded) -> bool:
    kind = type(row)
    found = select(kind.id).filter_by(id=row.id).where(may(teacher_id, right, kind))
    return db.session.scalar(found) is not None


def has_any(teacher_id: int, kinds: list[type[Guarded]]) -> bool:
    found = (select(kind.id).where(may(teacher_id, "run", kind)).limit(1) for kind in kinds)
    return any(db.session.scalar(each) for each in found)
