"""What a column's heading says that it holds."""

import re
from collections.abc import Iterable
from enum import Enum

from puzzleswiss.rosters import vocabulary as terms
from puzzleswiss.rosters.vocabulary import words_of

HEADER_SEARCH_ROWS = 50
_LONGEST_HEADING = 80


class Heading(Enum):
    """Each with its terms. Of two that have the same term, the later gets it."""

    OTHER = terms.OTHER
    GIVEN = terms.GIVEN
    FAMILY = terms.FAMILY
    NAME = terms.NAME
    FULL = terms.FULL
    FULL_FAMILY_FIRST = frozenset({"surnamefirstname"})
    PUPIL = terms.PUPIL
    PREFERRED_GIVEN = terms.NICKNAME
    PREFERRED_FAMILY = frozenset({"preferredsurname"})
    SECOND_FAMILY = terms.SECOND_FAMILY
    FAMILY_PREFIX = terms.FAMILY_PREFIX
    CLASS = terms.CLASS
    GROUP = terms.GROUP
    YEAR = terms.YEAR
    SCHOOL = terms.SCHOOL
    ROLE = terms.ROLE
    STATUS = terms.STATUS
    RATING = terms.RATING_BODY


NAME_HEADINGS = {
    Heading.GIVEN,
    Heading.FAMILY,
    Heading.NAME,
    Heading.FULL,
    Heading.FULL_FAMILY_FIRST,
    Heading.PUPIL,
    Heading.PREFERRED_GIVEN,
    Heading.PREFERRED_FAMILY,
}
_MEANINGS = {term: heading for heading in Heading for term in heading.value}
_HALVES = {Heading.GIVEN, Heading.FAMILY, Heading.NAME}


def heading_of(cell: str) -> Heading | None:
    if not cell or len(cell) > _LONGEST_HEADING:
        return None
    text = re.sub(r"\[.*?\]|\(.*?\)", "", cell)
    text = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", text)
    if heading := _MEANINGS.get(terms.fold(cell)) or _meaning(words_of(text)):
        return heading
    words = set(words_of(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))
    if words & terms.RATING and not (words & terms.NOT_RATING or re.search("[+±]", cell)):
        return Heading.RATING
    # A heading in two languages, such as "Nom / Surname".
    parts = [_meaning(words_of(part)) for part in text.split("/")]
    return parts[0] if all(parts) else None


def header_score(row: Iterable[str]) -> int:
    """How many kinds of heading a row has."""
    return len({heading_of(cell) for cell in row} - {None})


def _meaning(words: list[str]) -> Heading | None:
    plain = [word for word in words if word not in terms.FILLER]
    if heading := _MEANINGS.get("".join(words)) or _MEANINGS.get("".join(plain)):
        return heading
    match _MEANINGS.get("".join(word for word in plain if word not in terms.PREFERRED)):
        case Heading.GIVEN | Heading.NAME:
            return Heading.PREFERRED_GIVEN
        case Heading.FAMILY:
            return Heading.PREFERRED_FAMILY
    return _both_halves([word for word in plain if word not in terms.AND])


def _both_halves(words: list[str]) -> Heading | None:
    """Read a heading such as "Nom et prénom", which also gives the order of the halves."""
    for cut in range(1, len(words)):
        first, second = _MEANINGS.get("".join(words[:cut])), _MEANINGS.get("".join(words[cut:]))
        if first in _HALVES and second in _HALVES and first != second:
            family_first = first is Heading.FAMILY or second is Heading.GIVEN
            return Heading.FULL_FAMILY_FIRST if family_first else Heading.FULL
    return None
