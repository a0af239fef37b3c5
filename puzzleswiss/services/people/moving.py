"""From year to year: pupils change class, and a class is archived."""

import re
from collections.abc import Collection

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.base import db
from puzzleswiss.models.school_class import CoTeacher, SchoolClass
from puzzleswiss.services.people import classes
from puzzleswiss.services.typed_text import tidy_name


def next_name(name: str) -> str:
    """6B after 5B. Empty if the name has no number."""
    raised, count = re.subn("[0-9]{1,4}", lambda year: str(int(year[0]) + 1), name, count=1)
    return raised if count else ""


def move_up(class_id: int, typed_name: str, now: int) -> int:
    """Its pupils go on in a new class, whose id is returned. It is archived with its league."""
    with classes.editing(class_id, now) as old:
        classes.refuse_if_archived(old)
        old.archived_at = now
        new_id = _new_class(old, typed_name, now)
        _enter(class_id, {pupil.id for pupil in classes.pupils_of(class_id)}, new_id, now)
        return new_id


def move(
    class_id: int, pupil_ids: Collection[int], to: int | str, now: int, *, stay: bool = False
) -> int:
    """Into the class with this id, or a new one of this name. Returns its id.

    With ``stay`` they are then in both. The caller has checked that the class is the teacher's.
    """
    with classes.editing(class_id, now) as old:
        chosen = [pupil.id for pupil in classes.pupils_of(class_id) if pupil.id in pupil_ids]
        if len(chosen) < len(pupil_ids):
            raise UserError(N_("Someone you ticked is no longer in this class. Nobody was moved."))
        if not chosen:
            raise UserError(N_("Tick at least one pupil."))
        to_id = _new_class(old, to, now) if isinstance(to, str) else to
        _enter(class_id, set(chosen), to_id, now)
        if not stay and to_id != class_id:
            classes.remove_pupils(class_id, chosen, now)
        return to_id


def set_archived(class_id: int, is_archived: bool, now: int) -> None:
    with classes.editing(class_id, now) as school_class:
        school_class.archived_at = (school_class.archived_at or now) if is_archived else None
        classes.refuse_taken_name(school_class)


def _new_class(like: SchoolClass, typed_name: str, now: int) -> int:
    new = classes.create(like.organiser_id, tidy_name(typed_name, "class_name"), like.school, now)
    for teacher in classes.teachers_of(like)[1:]:
        db.session.add(CoTeacher(class_id=new.id, organiser_id=teacher.id))
    classes.refuse_taken_name(new)
    return new.id


def _enter(class_id: int, pupil_ids: set[int], to_id: int, now: int) -> None:
    with classes.editing(to_id, now) as target:
        classes.refuse_if_archived(target)
        pupil_ids -= {pupil.id for pupil in classes.pupils_of(to_id)}
        places = classes.members_of(class_id)
        coming = [pupil for pupil in places if pupil.id in pupil_ids]
        classes.add_pupils(to_id, coming, now, [places[pupil].listed_name for pupil in coming])
