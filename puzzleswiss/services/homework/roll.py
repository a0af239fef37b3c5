"""Who has which homework, as pupils come, go and are merged."""

from sqlalchemy import Select, func, select

from puzzleswiss.genres.board import BLANK
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.homework import Assignment, Homework
from puzzleswiss.models.school_class import Membership, pupil_ids_of
from puzzleswiss.services.attempts.work import next_edit_at

IS_CURRENT = Membership.id.is_not(None)


def given() -> Select[Homework, Assignment]:
    """Each is joined to its pupil's place in the class, if they still have one."""
    is_member = (Membership.class_id == Homework.class_id) & (
        Membership.pupil_id == Assignment.pupil_id
    )
    both = select(Homework, Assignment).join_from(Homework, Assignment)
    return both.outerjoin(Membership, is_member)


def assign(class_id: int, now: int) -> None:
    """Give every pupil all that is not due yet. The caller is writing."""
    still_open = select(Homework).filter_by(class_id=class_id).where(Homework.due_at >= now)
    for homework in db.session.scalars(still_open).all():
        have_it = select(Assignment.pupil_id).filter_by(homework_id=homework.id)
        lacking = pupil_ids_of(class_id).where(Membership.pupil_id.not_in(have_it))
        db.session.add_all(
            Assignment(
                homework_id=homework.id,
                pupil_id=pupil_id,
                kind=None if homework.is_own_level else homework.kind,
                needs_kind=homework.is_own_level,
            )
            for pupil_id in db.session.scalars(lacking).all()
        )


def prefer_better_work(pupil_ids: tuple[int, int], now: int) -> None:
    """Before records are merged: of two attempts at one task, the further becomes the latest.

    The other is kept, since its page may be open.
    """
    both = select(Attempt).where(Attempt.pupil_id.in_(pupil_ids), Attempt.homework_id.is_not(None))
    filled = func.length(func.replace(Attempt.entries, BLANK, ""))
    best_first = both.order_by(
        Attempt.solved_at.nulls_last(), filled.desc(), Attempt.spent_ms.desc()
    )
    best: dict[object, Attempt] = {}
    for attempt in db.session.scalars(best_first).all():
        first = best.setdefault((attempt.homework_id, attempt.number), attempt)
        if first is not attempt:
            first.worked_at = next_edit_at(max(first.worked_at or 0, attempt.worked_at or 0), now)
