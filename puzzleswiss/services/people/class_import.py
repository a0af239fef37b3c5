"""Saving class lists. Importing again finds the pupils who are there, so their cards still work."""

import logging
import time
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from sqlalchemy import delete, select
from sqlalchemy.exc import SQLAlchemyError

from puzzleswiss import rosters
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.models.school_class import Membership, Pupil, SchoolClass
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.contests.naming import without_number
from puzzleswiss.services.errors import TRY_AGAIN
from puzzleswiss.services.people import classes, matching
from puzzleswiss.services.people.matching import Match
from puzzleswiss.services.typed_text import name_key, tidy

MAX_PUPILS_AT_ONCE = 5000
#: Checks wait for a transaction, so a whole school is saved in several, with rests between them.
PUPILS_IN_A_BATCH, REST_SECONDS = 100, 0.04
#: The answer that a name is none of the pupils offered.
NEW = "new"

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class ClassList:
    name: str
    school: str
    pupils: Sequence[rosters.Pupil]
    #: Who the teacher says they are, by place in the list: a pupil's id as text, or ``NEW``.
    answers: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Comparison:
    """A list beside the class that it would update."""

    school_class: SchoolClass | None
    matches: Sequence[Match]
    unlisted: Sequence[Pupil]
    #: The places in the list that were asked about, and have no answer.
    unanswered: Sequence[int]


class PartlySaved(UserError):
    def __init__(self, saved: Sequence[ClassList], count: int, cause: Message) -> None:
        partly = N_("Classes saved so far: %(saved)d of %(count)d. %(cause)s")
        super().__init__(partly, saved=len(saved), count=count, cause=cause)
        self.saved = saved


class Known:
    """A teacher's classes and pupils, read once for a whole import."""

    def __init__(self, organiser_id: int) -> None:
        self.classes = [school_class for school_class, _ in classes.owned_by(organiser_id)]
        self.pupils = classes.all_pupils(organiser_id)
        listed = select(Membership.listed_name, Pupil).join(Pupil)
        listed = listed.where(Membership.class_id.in_(classes.ids_of(organiser_id)))
        names = [(pupil.name, pupil) for pupil in self.pupils]
        self.index = matching.Index([*names, *db.session.execute(listed)])


def compare(known: Known, listed: ClassList) -> Comparison:
    school_class = _class_for(known.classes, listed)
    members = classes.members_of(school_class.id) if school_class else {}
    matches = matching.match([row.name for row in listed.pupils], members, known.index)
    unanswered = []
    for at, match in enumerate(matches):
        choices = {NEW: None} | {str(pupil.id): pupil for pupil in match.offered}
        if match.offered and (answer := listed.answers.get(at, "")) in choices:
            match.pupil, match.is_open = choices[answer], False
        elif match.offered:
            unanswered.append(at)
    found = {match.pupil for match in matches}
    return Comparison(school_class, matches, [p for p in members if p not in found], unanswered)


def save(
    organiser_id: int, lists: Sequence[ClassList], leavers: Collection[int], now: int
) -> list[int]:
    """Returns the classes' ids. Of the pupils whom a list leaves out, ``leavers`` leave."""
    known, leaving = Known(organiser_id), set(leavers)
    batches: list[list[ClassList]] = []
    losing = []  # these go last and together, so that no pupil is ever stored without a class
    for listed in lists:
        _refuse_doubts(listed, found := compare(known, listed))
        if any(pupil.id in leaving for pupil in found.unlisted):
            losing.append(listed)
        elif batches and sum(len(each.pupils) for each in batches[-1]) < PUPILS_IN_A_BATCH:
            batches[-1].append(listed)
        else:
            batches.append([listed])
    class_ids: list[int] = []
    for batch in (*batches[:-1], [*chain(*batches[-1:]), *losing]):
        time.sleep(REST_SECONDS * bool(class_ids))
        try:
            class_ids += _save_together(organiser_id, known, batch, leaving, now)
        except (UserError, SQLAlchemyError) as error:
            if not (saved := [*chain(*batches)][: len(class_ids)]):
                raise
            if isinstance(error, UserError):
                raise PartlySaved(saved, len(lists), error.message) from error
            logger.error("The database failed in an import: %s", getattr(error, "orig", error))
            raise PartlySaved(saved, len(lists), Message(TRY_AGAIN)) from error
    return class_ids


def _save_together(
    organiser_id: int, known: Known, lists: Sequence[ClassList], leavers: Collection[int], now: int
) -> list[int]:
    with writing():
        known.classes = [school_class for school_class, _ in classes.owned_by(organiser_id)]
        class_ids, leaving = [], []
        for listed in lists:
            found = compare(known, listed)
            _refuse_doubts(listed, found)
            if (school_class := found.school_class) is None:
                school_class = classes.create(organiser_id, listed.name, listed.school, now)
                known.classes.append(school_class)
            school_class.school = school_class.school or listed.school
            gone = [pupil.id for pupil in found.unlisted if pupil.id in leavers]
            with classes.editing(school_class.id, now):
                # Their names are freed now, but another list may still take the pupils.
                places = delete(Membership).filter_by(class_id=school_class.id)
                db.session.execute(places.where(Membership.pupil_id.in_(gone)))
                _update(school_class.id, listed, found, now)
            class_ids.append(school_class.id)
            leaving.append((school_class.id, gone))
        act = Act(now, db.session.get_one(Organiser, organiser_id).name)
        for class_id, gone in leaving:
            classes.dismiss(class_id, gone, act)
        return class_ids


def _refuse_doubts(listed: ClassList, found: Comparison) -> None:
    if found.unanswered:
        name = listed.pupils[found.unanswered[0]].name
        raise UserError(N_("Say who %(name)s is, then save again."), name=name)
    for pupil, times in Counter(match.pupil for match in found.matches).items():
        if pupil and times > 1:
            raise UserError(N_("Only one name on the list can be %(name)s."), name=pupil.name)


def _class_for(known: Sequence[SchoolClass], listed: ClassList) -> SchoolClass | None:
    name, school = name_key(listed.name), name_key(listed.school)
    named = [each for each in known if name_key(each.name) == name]
    exact = [each for each in named if name_key(each.school) == school]
    possible = exact or [each for each in named if not (each.school and school)]
    return possible[0] if len(possible) == 1 else None


def _update(class_id: int, listed: ClassList, found: Comparison, now: int) -> None:
    members = classes.members_of(class_id)
    joining, listed_names = [], []
    for row, match in zip(listed.pupils, found.matches, strict=True):
        pupil, name, given_name = match.pupil, tidy(row.name), tidy(row.sure_given)
        if pupil not in members or pupil is None:
            joining.append(pupil or Pupil(name=name, given_name=given_name))
            listed_names.append(name)
            continue
        place = members[pupil]
        pupil.given_name = given_name or pupil.given_name
        # A corrected spelling is taken over, but a name that the teacher gave is kept.
        own = without_number(pupil.name)
        if place.listed_name in (own, "") and own != without_number(name):
            pupil.given_name = given_name
            classes.rename_pupil(pupil, classes.free_name(pupil.id, name), now)
        place.listed_name = name
    classes.add_pupils(class_id, joining, now, listed_names)
