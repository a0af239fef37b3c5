"""Saving class lists. Importing again finds the pupils who are there, so their cards still work."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from puzzleswiss import rosters
from puzzleswiss.models.base import writing
from puzzleswiss.models.school_class import Pupil, SchoolClass
from puzzleswiss.services.contests.naming import without_number
from puzzleswiss.services.people import classes
from puzzleswiss.services.typed_text import name_key, tidy

MAX_PUPILS_AT_ONCE = 5000

_ACCENTS_AND_APOSTROPHES = re.compile("[\u0300-\u036f'’.]")


@dataclass(frozen=True)
class ClassList:
    name: str
    school: str
    pupils: Sequence[rosters.Pupil]


@dataclass(frozen=True)
class Comparison:
    """A list beside the class that it would update."""

    school_class: SchoolClass | None
    #: For each pupil of the list, who they already are in the class.
    matches: Sequence[Pupil | None]
    unlisted: Sequence[Pupil]


def compare(known: Sequence[SchoolClass], listed: ClassList) -> Comparison:
    school_class = _class_for(known, listed)
    members = classes.members_of(school_class.id) if school_class else {}
    unmatched = {pupil.id: pupil for pupil in members}
    matches: list[Pupil | None] = [None] * len(listed.pupils)
    # Exact spellings go first, so that Zoe does not take the place of Zoé.
    for key in (name_key, loose_key):
        for column in ("listed_name", "name"):
            waiting: dict[str, deque[Pupil]] = defaultdict(deque)
            for pupil in unmatched.values():
                waiting[key(pupil.name if column == "name" else members[pupil].listed_name)].append(
                    pupil
                )
            for index, row in enumerate(listed.pupils):
                if waiting and matches[index] is None and (alike := waiting.get(key(row.name))):
                    matches[index] = unmatched.pop(alike.popleft().id)
    return Comparison(school_class, matches, list(unmatched.values()))


def save(
    organiser_id: int, lists: Sequence[ClassList], leavers: Collection[int], now: int
) -> list[int]:
    """Returns the classes' ids. Of the pupils whom a list leaves out, ``leavers`` are deleted."""
    with writing():
        known = [school_class for school_class, _ in classes.owned_by(organiser_id)]
        class_ids = []
        for listed in lists:
            found = compare(known, listed)
            if (school_class := found.school_class) is None:
                known.append(
                    school_class := classes.create(organiser_id, listed.name, listed.school, now)
                )
            school_class.school = school_class.school or listed.school
            with classes.editing(school_class.id, now):
                if gone := [pupil.id for pupil in found.unlisted if pupil.id in leavers]:
                    classes.remove_pupils(school_class.id, gone, now)
                _update(school_class.id, listed, found, now)
            class_ids.append(school_class.id)
        return class_ids


def loose_key(name: str) -> str:
    """Equal whatever the accents, the order of the words and the number of a namesake."""
    plain = unicodedata.normalize("NFD", name_key(without_number(name)))
    return " ".join(sorted(_ACCENTS_AND_APOSTROPHES.sub("", plain).replace("-", " ").split()))


def _class_for(known: Sequence[SchoolClass], listed: ClassList) -> SchoolClass | None:
    name, school = name_key(listed.name), name_key(listed.school)
    named = [each for each in known if name_key(each.name) == name]
    exact = [each for each in named if name_key(each.school) == school]
    possible = exact or [each for each in named if not (each.school and school)]
    return possible[0] if len(possible) == 1 else None


def _update(class_id: int, listed: ClassList, found: Comparison, now: int) -> None:
    members = classes.members_of(class_id)
    joining, listed_names = [], []
    for row, pupil in zip(listed.pupils, found.matches, strict=True):
        name, given_name = tidy(row.name), tidy(row.given or "")
        if pupil not in members or pupil is None:
            joining.append(pupil or Pupil(name=name, given_name=given_name))
            listed_names.append(name)
            continue
        place = members[pupil]
        pupil.given_name = given_name or pupil.given_name
        # A corrected spelling is taken over, but a name that the teacher gave is kept.
        if without_number(pupil.name) == place.listed_name != name:
            classes.rename_pupil(pupil, classes.free_name(pupil.id, name), now)
        place.listed_name = name
    classes.add_pupils(class_id, joining, now, listed_names)
