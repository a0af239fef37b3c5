"""Reading a list of players: a class list that may also hold ratings and titles."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from puzzleswiss import rosters
from puzzleswiss.fide import TITLES
from puzzleswiss.messages import N_, Message, Nn_, UserError
from puzzleswiss.rosters import vocabulary
from puzzleswiss.rosters.decoding import decode
from puzzleswiss.rosters.headings import heading_of
from puzzleswiss.rosters.layout import has_name_heading
from puzzleswiss.rosters.names import class_in_title, clean, looks_like_title
from puzzleswiss.rosters.pupils import left_out_notices
from puzzleswiss.rosters.table import filled
from puzzleswiss.services.typed_text import name_key, plain_digits

MAX_RATING = 3500
MAX_PLAYERS = 1000
TOO_MANY_PLAYERS = Nn_(
    "A tournament takes at most %(num)d player.", "A tournament takes at most %(num)d players."
)
LONGEST_TYPED_LINE = 300
TITLE_SEARCH_ROWS = 6

NO_RATING = re.compile(
    r"|[-–—?]+|0+|n/?a|none|unr(ated)?\.?|ungraded|nc|keine|ohne|немає|без рейтингу"
    "|غير مصنف",
    re.IGNORECASE,
)
# A spreadsheet may write 1400 as 1,400 or 1400.00. A letter marks a provisional rating.
RATING = re.compile(r"(\d[,.' ’٬]\d{3}|\d{1,4})(?:[.,]0{1,2})? ?[A-Z*?]?")
TITLE = "|".join(TITLES)
TRAILING = re.compile(rf"(?:^|[\s,;:(،–-]{{1,4}})(\d{{3,4}}|\d[.'’٬]\d{{3}}|{TITLE})\)?$")
LEADING_TITLE = re.compile(rf"(?:\d+[.)]? ?)?({TITLE}) +(?=\w)")
YEAR = re.compile(r"(19|20)\d\d")
GO_RANK = re.compile(r"\d{1,2} ?(k|d|kyu|dan)")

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
        raise UserError(TOO_MANY_PLAYERS, num=MAX_PLAYERS)
    header_row = _header_row(table)
    notices = table.notices
    if header_row is not None:
        rows = _split_by_heading(table.rows, header_row)
    else:
        rows = _split_typed_lines(source) or [_split_by_look(row) for row in table.rows]
        titles = _title_lines(rows)
        left_out = [(at + 1, " ".join(filled(table.rows[at]))) for at in titles]
        notices += tuple(left_out_notices(left_out))
        rows = [([], "", "") if at in titles else row for at, row in enumerate(rows)]
        rows = _with_odd_ratings(rows)
    names = replace(rosters.Table.from_rows(cells for cells, _, _ in rows), notices=notices)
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
    body = names.rows[0 if header_row is None else header_row + 1 :]
    has_numbers = any(_may_be_rating(word) for row in body for word in " ".join(row).split())
    if has_numbers and not any(player.rating for player in players):
        unread = N_("No ratings were read. If the list has some, give them the heading “Rating”.")
        return players, [*roster.notices, Message(unread)]
    return players, roster.notices


def _may_be_rating(word: str) -> bool:
    return bool(GO_RANK.fullmatch(word)) or (len(word) < 7 and sum(map(str.isdecimal, word)) > 2)


def _has_word(text: str, words: frozenset[str]) -> bool:
    return not words.isdisjoint(vocabulary.words_of(text))


def _title_lines(rows: Sequence[Split]) -> list[int]:
    """The lines above the first player: they name an event, or a gap sets them apart."""
    used = [index for index, (cells, _, _) in enumerate(rows) if any(cells)]
    titles: list[int] = []
    for index, following in pairwise(used[:TITLE_SEARCH_ROWS]):
        cells, rating, title = rows[index]
        if len(filled(cells)) > 1 or title or (rating and not YEAR.fullmatch(plain_digits(rating))):
            break
        rest = used[len(titles) + 1 :]
        is_apart = following > index + 1 and len(rest) > 2 and rest[-1] - following < len(rest)
        text = " ".join(filled(cells))
        if (
            heading_of(text)
            or class_in_title(text)
            or not (
                _has_word(text, vocabulary.EVENT)
                or looks_like_title(text)
                or (is_apart and not rating)
            )
        ):
            break
        titles.append(index)
    return titles


def _with_odd_ratings(rows: Sequence[Split]) -> list[Split]:
    """Where others have their rating, "18S0" or "12k" is meant as one. Reading it will say so."""
    rated = [cells for cells, rating, _ in rows if rating]
    if not rated:
        return list(rows)
    numbered = {at for cells in rated for at, cell in enumerate(cells) if _last_number(cell)}
    mended: list[Split] = []
    for cells, rating, title in rows:
        rest = list(cells)
        for at, cell in enumerate(cells):
            odd = _last_number(cell)
            before = cell.removesuffix(odd)
            is_namesake = before and len(odd.strip("()")) < 3 and odd.strip("()").isdecimal()
            text = " ".join([*cells[:at], before])
            is_name = any(map(str.isalpha, text)) and not looks_like_title(clean(text))
            if odd and is_name and not (rating or at in numbered or is_namesake):
                rest[at], rating = before, odd
        mended.append((rest, rating, title))
    return mended


def _last_number(cell: str) -> str:
    """The last word, if it is short and has a digit."""
    word = cell.rpartition(" ")[2]
    return word if len(word) < 10 and any(map(str.isdecimal, word)) else ""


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


def _column(header: Sequence[str], words: frozenset[str]) -> int | None:
    return next((index for index, cell in enumerate(header) if _has_word(cell, words)), None)


def _split_by_heading(rows: Sequence[Sequence[str]], header_row: int) -> list[Split]:
    header = rows[header_row]
    rating_at = _column(header, vocabulary.RATING)
    title_at = _column(header, vocabulary.CHESS_TITLE)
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
        elif _has_word(cell, vocabulary.RATING) and has_name_heading(tuple(cell.split())):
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
    if NO_RATING.fullmatch(plain_digits(text)):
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
