"""Reading a list of players: a class list that may also hold ratings and titles."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from puzzleswiss import rosters
from puzzleswiss.fide import TITLES
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.rosters.decoding import decode
from puzzleswiss.rosters.layout import has_name_heading
from puzzleswiss.services.typed_text import name_key

MAX_RATING = 3500
MAX_PLAYERS = 1000
TOO_MANY_PLAYERS = N_("A tournament takes at most %(most)d players.")
LONGEST_TYPED_LINE = 300

RATING_HEADING = re.compile(
    r"\b(rating|ratings|rtg|irtg|nrtg|elo|dwz|gor|wertung|wertungszahl|classement|рейтинг)\b"
)
TITLE_HEADING = re.compile(r"\b(title|titel|titre|título|titulo|titolo|tytuł|звание)\b")
NO_RATING = re.compile(r"|[-–—?]+|0+|n/?a|none|unr(ated)?\.?|ungraded", re.IGNORECASE)
# A spreadsheet may write 1400 as 1,400 or 1400.00. A letter marks a provisional rating.
RATING = re.compile(r"(\d[,.' ’]\d{3}|\d{1,4})(?:[.,]0{1,2})? ?[A-Z*?]?")
TITLE = "|".join(TITLES)
TRAILING = re.compile(rf"(?:^|[\s,;:(–-]{{1,4}})(\d{{3,4}}|{TITLE})\)?$")
LEADING_TITLE = re.compile(rf"(?:\d+[.)]? ?)?({TITLE}) +(?=\w)")

#: A row as its other cells, its rating and its title.
Split = tuple[Sequence[str], str, str]


class Newcomer(NamedTuple):
    name: str
    given: str = ""
    rating: int | None = None
    title: str = ""
    pupil_id: int | None = None


def read_entry_list(source: bytes | str) -> tuple[list[Newcomer], Sequence[Message]]:
    """The players, and what the teacher should check. Raises UserError."""
    table = rosters.read_table(source)
    if sum(map(any, table.rows)) > 2 * MAX_PLAYERS:
        raise UserError(TOO_MANY_PLAYERS, most=MAX_PLAYERS)
    header_row = _header_row(table)
    if header_row is not None:
        rows = _split_by_heading(table.rows, header_row)
    else:
        rows = _split_typed_lines(source) or [_split_by_look(row) for row in table.rows]
    names = replace(rosters.Table.from_rows(cells for cells, _, _ in rows), notices=table.notices)
    layout = rosters.guess_layout(names)
    if header_row is not None:
        layout = replace(layout, header_row=header_row)

    # A pupil does not say which row they came from, so its index travels as their school.
    marked = tuple(
        (*cells, str(index) if index == header_row or any(rows[index][1:]) else "")
        for index, cells in enumerate(names.rows)
    )
    roster = rosters.apply_layout(replace(names, rows=marked), replace(layout, school=names.width))
    labels = rosters.tell_apart(replace(pupil, school=None) for pupil in roster.pupils)
    players = []
    for pupil, label in zip(roster.pupils, labels, strict=True):
        _, rating, title = rows[int(pupil.school)] if pupil.school else ((), "", "")
        players.append(Newcomer(label, pupil.given or "", _rating(rating, label), title))
    has_numbers = any(cell.isdecimal() and len(cell) in (3, 4) for r in names.rows for cell in r)
    if has_numbers and not any(player.rating for player in players):
        unread = N_("No ratings were read. If the list has some, give them the heading “Rating”.")
        return players, [*roster.notices, Message(unread)]
    return players, roster.notices


def _header_row(table: rosters.Table) -> int | None:
    """The headings over several columns, if there are any."""
    guessed = rosters.guess_layout(table).header_row
    for index, row in enumerate(table.rows):
        if sum(map(bool, row)) < 2:
            continue
        # The guess alone would take an unrated first player for headings. Elo is also a name.
        if "rating" in map(name_key, row) or (index == guessed and has_name_heading(row)):
            return index
    return None


def _column(header: Sequence[str], heading: re.Pattern[str]) -> int | None:
    words = (name_key(cell).replace("_", " ") for cell in header)
    return next((index for index, cell in enumerate(words) if heading.search(cell)), None)


def _split_by_heading(rows: Sequence[Sequence[str]], header_row: int) -> list[Split]:
    header = rows[header_row]
    rating_at, title_at = _column(header, RATING_HEADING), _column(header, TITLE_HEADING)
    split: list[Split] = [(row, "", "") for row in rows[:header_row]]
    for row in rows[header_row:]:
        rest = ["" if at in (rating_at, title_at) else cell for at, cell in enumerate(row)]
        rating = "" if rating_at is None or row == header else row[rating_at]
        title = "" if title_at is None else row[title_at].upper()
        split.append((rest, rating, title if title in TITLES else ""))  # it may be "Miss"
    return split


def _split_typed_lines(source: bytes | str) -> list[Split]:
    """Take ratings off before finding the columns, so that "Silva, Ana 1850" stays one name."""
    if isinstance(source, bytes):
        source = "" if source.startswith(b"PK\x03\x04") else decode(source)[0]
    lines = [line.rstrip() for line in source.splitlines()]
    if '"' in source or any(len(line) > LONGEST_TYPED_LINE for line in lines):
        return []
    if sum(map(bool, lines)) < 2 or not any(", " in line for line in lines):
        return []
    stripped = [_split_by_look([line]) if line else ([""], "", "") for line in lines]
    table = rosters.read_table("\n".join(cells[0] for cells, _, _ in stripped))
    by_cell = map(_split_by_look, table.rows)
    return [
        (cells, rating or line[1], title or line[2])
        for (cells, rating, title), line in zip(by_cell, stripped, strict=False)
    ]


def _split_by_look(row: Sequence[str]) -> Split:
    """Without headings, a rating is a number of three or four digits after the name."""
    rest: list[str] = []
    rating = title = ""
    for cell in row:
        follows_name = any(char.isalpha() for kept in rest for char in kept)
        if follows_name and RATING.fullmatch(cell) and sum(map(str.isdecimal, cell)) > 2:
            rating, cell = rating or cell, ""
        elif follows_name and cell.upper() in TITLES:
            title, cell = cell.upper(), ""
        elif RATING_HEADING.search(cell.casefold()) and has_name_heading(tuple(cell.split())):
            cell = ""  # headings typed with spaces between them
        while (found := TRAILING.search(cell)) and (found.start() or found[1] in TITLES):
            if found[1] in TITLES:
                title = found[1]
            else:
                rating = rating or found[1]
            cell = cell[: found.start()]
        if found := LEADING_TITLE.match(cell):
            title, cell = found[1], cell[found.end() :]
        rest.append(cell)
    return rest, rating, title


def _rating(text: str, name: str) -> int | None:
    if NO_RATING.fullmatch(text):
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
