"""The players of a list, as a board tournament takes them."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from puzzleswiss import rosters
from puzzleswiss.messages import N_, Message, Nn_, UserError
from puzzleswiss.rosters.ratings import RATING

MAX_RATING = 3500
MAX_PLAYERS = 1000
TOO_MANY_PLAYERS = Nn_(
    "A tournament takes at most %(num)d player.", "A tournament takes at most %(num)d players."
)
_MAY_BE_RATING = re.compile(r"(?<!\S)(\d{3,4}|\d\d? ?(k|d|kyu|dan))(?!\S)")


class Newcomer(NamedTuple):
    name: str
    given: str = ""
    rating: int | None = None
    title: str = ""
    pupil_id: int | None = None
    #: Further columns of the entrant, from a TRF file.
    more: Mapping[str, object] = {}


def newcomers(pupils: Sequence[rosters.Pupil]) -> list[Newcomer]:
    """Raises UserError."""
    if len(pupils) > MAX_PLAYERS:
        raise UserError(TOO_MANY_PLAYERS, num=MAX_PLAYERS)
    return [
        Newcomer(label, pupil.sure_given, _rating(pupil.rating, label), pupil.title)
        for pupil, label in zip(pupils, rosters.tell_apart(pupils), strict=True)
    ]


def rating_doubts(table: rosters.Table, layout: rosters.Layout) -> list[Message]:
    if (
        layout.header_row is not None
        and layout.rating is not None
        and layout.second_rating is not None
    ):
        header = table.rows[layout.header_row]
        template = N_("Ratings are from “%(first)s”, or else from “%(second)s”.")
        return [Message(template, first=header[layout.rating], second=header[layout.second_rating])]
    if layout.rating is None and any(_MAY_BE_RATING.search(" ".join(row)) for row in table.rows):
        return [Message(N_("No ratings were read. If the list has some, choose their column."))]
    return []


def _rating(text: str, name: str) -> int | None:
    if not text:
        return None
    found = RATING.fullmatch(text)
    if not found or (rating := int(re.sub(r"\D", "", found[1]))) > MAX_RATING:
        raise UserError(
            N_("%(name)s has the rating “%(text)s”. Use a whole number up to %(most)d, or none."),
            name=name,
            text=text[:20],
            most=MAX_RATING,
        )
    return rating or None
