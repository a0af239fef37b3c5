"""Ratings and titles that were typed beside names, with no headings to say so."""

import re
from collections.abc import Sequence
from dataclasses import replace

from puzzleswiss.rosters import names
from puzzleswiss.rosters import vocabulary as terms
from puzzleswiss.rosters.delimited import split_text
from puzzleswiss.rosters.headings import Heading, heading_of
from puzzleswiss.rosters.layout import Layout, guess_layout, has_name_heading
from puzzleswiss.rosters.names import CHESS_TITLE
from puzzleswiss.rosters.table import Table, filled

# A spreadsheet may write 1400 as 1,400 or 1400.00. A letter marks a provisional rating.
RATING = re.compile(r"(\d[,.' ’٬]\d{3}|\d{1,4})(?:[.,]0{1,2})? ?[A-Z*?]?")
_TRAILING = re.compile(
    rf"(?:^|[\s,;:(،–-]{{1,4}})(?:(\d{{3,4}}|\d[.'’٬]\d{{3}})|({CHESS_TITLE.pattern}))\)?$"
)
_LEADING_TITLE = re.compile(rf"(?:\d+[.)]? ?)?({CHESS_TITLE.pattern}) +(?=\w)")
_LONGEST_TYPED_LINE = 300
_TITLE_SEARCH_ROWS = 6

#: A row as its other cells, its rating and its title.
Split = tuple[Sequence[str], str, str]


def with_ratings(table: Table) -> tuple[Table, Layout]:
    """A list of players, with ratings and titles in columns of their own, and its layout."""
    layout = guess_layout(table)
    header = () if layout.header_row is None else table.rows[layout.header_row]
    if len(filled(header)) > 1 and (has_name_heading(header) or layout.rating is not None):
        return table, layout
    rows = _split_typed_lines(table.text) or [_split_by_look(row) for row in table.rows]
    titles = _event_lines(rows)
    rows = _with_odd_ratings([([], "", "") if at in titles else row for at, row in enumerate(rows)])
    rest = Table.from_rows(cells for cells, _, _ in rows)
    layout, width = guess_layout(rest), rest.width
    cells = [(*row, *split[1:]) for row, split in zip(rest.rows, rows, strict=False)]
    for at in titles:
        cells[at : at + 1] = [(" ".join(filled(table.rows[at])),)]
    table = replace(table, rows=Table.from_rows(cells).rows)
    return table, replace(
        layout,
        header_row=max(titles, default=None) if layout.header_row is None else layout.header_row,
        rating=width if table.width > width else None,
        title=width + 1 if table.width > width + 1 else None,
    )


def _event_lines(rows: Sequence[Split]) -> list[int]:
    """The lines above the first player, which name the event."""
    titles = []
    for index in [at for at, row in enumerate(rows) if any(row[0])][:_TITLE_SEARCH_ROWS][:-1]:
        cells, rating, title = rows[index]
        text = names.clean(" ".join(filled(cells)))
        is_player = len(filled(cells)) > 1 or title or (rating and not names.YEAR.fullmatch(rating))
        is_event = terms.EVENT.intersection(terms.words_of(text)) or names.looks_like_title(text)
        if is_player or not is_event or heading_of(text) or names.class_in_title(text):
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
            if rating or at in numbered or not (odd := _last_number(cell)):
                continue
            before = cell.removesuffix(odd)
            is_namesake = before and re.fullmatch(r"\(?\d\d?\)?", odd)
            name = names.clean(" ".join([*cells[:at], before]))
            is_title = names.looks_like_title(name) or names.class_in_title(cell)
            if not (is_title or is_namesake):
                rest[at], rating = before, odd
        mended.append((rest, rating, title))
    return mended


def _last_number(cell: str) -> str:
    """The last word, if it is short and has a digit."""
    word = cell.rpartition(" ")[2]
    return word if len(word) < 10 and any(map(str.isdecimal, word)) else ""


def _split_typed_lines(text: str) -> list[Split]:
    """Take ratings off before finding the columns, so that "Silva, Ana 1850" stays one name."""
    lines = [line.rstrip() for line in text.splitlines()]
    if '"' in text or any(len(line) > _LONGEST_TYPED_LINE for line in lines):
        return []
    if sum(map(bool, lines)) < 2 or not any(", " in line for line in lines):
        return []
    stripped = [_split_by_look([line]) for line in lines]
    by_cell = map(_split_by_look, split_text("\n".join(row[0][0] for row in stripped)).rows)
    return [
        (cells, rating or line[1], title or line[2])
        for (cells, rating, title), line in zip(by_cell, stripped, strict=False)
    ]


def _split_by_look(row: Sequence[str]) -> Split:
    """Without headings, a rating is a number of three or four digits after the name."""
    rest: list[str] = []
    rating = title = ""
    follows_name = False
    for cell in row:
        words = tuple(cell.split())
        if follows_name and RATING.fullmatch(cell) and sum(map(str.isdecimal, cell)) > 2:
            rating, cell = rating or cell, ""
        elif follows_name and CHESS_TITLE.fullmatch(cell.upper()):
            title, cell = cell.upper(), ""
        elif Heading.RATING in map(heading_of, words) and has_name_heading(words):
            cell = "Name"  # headings typed with spaces between them
        while (found := _TRAILING.search(cell)) and (found.start() or found[2]):
            rating, title = rating or found[1] or "", found[2] or title
            cell = cell[: found.start()]
        if found := _LEADING_TITLE.match(cell):
            title, cell = found[1], cell[found.end() :]
        rest.append(cell)
        follows_name = follows_name or any(map(str.isalpha, cell))
    return rest, rating, title
