"""Guessing where a table's pupils start, and what its columns hold."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from puzzleswiss.rosters import names
from puzzleswiss.rosters.headings import (
    HEADER_SEARCH_ROWS,
    NAME_HEADINGS,
    Heading,
    header_score,
    heading_of,
)
from puzzleswiss.rosters.table import Row, Table, filled
from puzzleswiss.rosters.vocabulary import CHESS_TITLE, INTERNATIONAL, fold, words_of

_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Layout:
    """Positions in a table, counted from 0. None means that there is no such row or column.

    Pupils follow ``header_row``. ``full_name`` wins over ``given`` and ``family`` when it is set,
    and ``family_first`` says that it is written "Family Given". ``family_prefix`` (the Dutch "van
    der") and ``second_family`` (Spanish) extend ``family``. ``role`` and ``status`` serve only to
    leave out staff and leavers. ``year`` completes a class that is only a number or a letter.
    ``second_rating`` serves those who have no ``rating``.
    """

    header_row: int | None = None
    full_name: int | None = None
    given: int | None = None
    family: int | None = None
    class_name: int | None = None
    school: int | None = None
    family_first: bool = False
    family_prefix: int | None = None
    second_family: int | None = None
    role: int | None = None
    status: int | None = None
    year: int | None = None
    rating: int | None = None
    second_rating: int | None = None
    title: int | None = None

    @property
    def name_columns(self) -> list[int]:
        return [index for index in (self.full_name, self.given, self.family) if index is not None]


def guess_layout(table: Table) -> Layout:
    """Go by the headings, or else by the cells. If nothing looks like names, no column is named."""
    return layout_under(table, _find_header(table.rows))


def layout_under(table: Table, header_row: int | None) -> Layout:
    start = 0 if header_row is None else header_row + 1
    sample = [row for row in table.rows[start:] if any(row)][:_SAMPLE_ROWS]
    columns = [[row[index] for row in sample] for index in range(table.width)]
    header = ("",) * table.width if header_row is None else table.rows[header_row]
    headings = [heading_of(cell) for cell in header]

    layout = replace(_from_headings(headings, columns), header_row=header_row)
    if not layout.name_columns:
        unknown = [
            [] if known else filled(cells) for known, cells in zip(headings, columns, strict=True)
        ]
        layout = _from_cells(layout, unknown)
    if header_row is not None:
        layout = _with_rating_columns(layout, header, columns)
    if layout.full_name is not None and _mostly(
        names.leads_with_capitals, [names.clean(cell) for cell in columns[layout.full_name]]
    ):
        return replace(layout, family_first=True)
    return layout


def has_name_heading(row: Row) -> bool:
    return any(heading_of(cell) in NAME_HEADINGS for cell in row)


def _find_header(rows: Sequence[Row]) -> int | None:
    top = [(index, row) for index, row in enumerate(rows) if any(row)][:HEADER_SEARCH_ROWS]
    best, best_rank = None, (False, 0)
    for place, (index, row) in enumerate(top):
        if best is not None and best_rank[0] and index > best + 1 and names.class_of_row(row):
            break  # the next class, whose headings may be fuller
        rank = has_name_heading(row), header_score(row)
        if rank[1] == 1 and "rating" not in map(fold, row):
            # One word is weak evidence: "Ime" is a heading, but far down a list it is a child.
            above = [cells for _, cells in top[:place] if len(filled(cells)) >= len(filled(row))]
            if not rank[0] or sum(not names.looks_like_title(" ".join(r)) for r in above) > 2:
                continue
        if rank > best_rank:
            best, best_rank = index, rank
        elif best_rank[0] and best_rank[1] > 2:
            break
    return _unknown_header(top) if best is None else best


def _unknown_header(top: list[tuple[int, Row]]) -> int | None:
    """A header in an unknown language has a word above a column of numbers, codes or addresses."""
    wide = [(index, row) for index, row in top if len(filled(row)) > 1]
    if len(wide) < 3 or re.search(r"[\d@]", "".join(wide[0][1])):
        return None
    for heading, *cells in zip(*(row for _, row in wide), strict=True):
        if heading and filled(cells) and all(re.search(r"[\d@]", cell) for cell in filled(cells)):
            return wide[0][0]
    return None


def _from_headings(headings: list[Heading | None], columns: list[list[str]]) -> Layout:
    def find(*wanted: Heading) -> int | None:
        found = [index for kind in wanted for index, has in enumerate(headings) if has is kind]
        return next((index for index in found if any(columns[index])), None)

    given, family = find(Heading.GIVEN), find(Heading.FAMILY)
    full = find(Heading.FULL, Heading.FULL_FAMILY_FIRST)
    name = find(Heading.NAME)
    half = given if family is None else family
    if given is not None and family is not None:
        full = None
    elif full is None and name is not None:
        if half is None or _includes(columns[name], columns[half]):
            full = name
        elif given is None:
            given = name
        else:
            family = name
    if full is None:
        given = find(Heading.PREFERRED_GIVEN) if given is None else given
        family = find(Heading.PREFERRED_FAMILY) if family is None else family
    if full is None and (given is None or family is None):
        # "Student" heads a column of numbers as often as one of names.
        pupil = find(Heading.PUPIL)
        if pupil is not None and _mostly(names.clean, columns[pupil]):
            full = pupil
    class_name, year = find(Heading.CLASS, Heading.GROUP, Heading.YEAR), find(Heading.YEAR)
    if year is None and headings.count(Heading.CLASS) == 2:  # as in "Sınıf" and "Şube"
        both = [index for index, heading in enumerate(headings) if heading is Heading.CLASS]
        if all(_mostly(_is_short, columns[index]) for index in both):
            year, class_name = both
    is_partial = class_name not in (None, year) and _mostly(_is_short, columns[class_name or 0])
    return Layout(
        full_name=full,
        given=given,
        family=family,
        class_name=class_name,
        year=year if is_partial else None,
        school=find(Heading.SCHOOL),
        family_first=full is not None and headings[full] is Heading.FULL_FAMILY_FIRST,
        family_prefix=find(Heading.FAMILY_PREFIX),
        second_family=find(Heading.SECOND_FAMILY),
        role=find(Heading.ROLE),
        status=find(Heading.STATUS),
    )


def _with_rating_columns(layout: Layout, header: Row, columns: list[list[str]]) -> Layout:
    rated = [at for at, cell in enumerate(header) if heading_of(cell) is Heading.RATING]
    rated.sort(key=lambda at: (not any(columns[at]), fold(header[at]) not in INTERNATIONAL))
    rating, second, *_ = *rated, None, None
    titles = (
        at
        for at, cell in enumerate(header)
        if (not cell or CHESS_TITLE.intersection(words_of(cell)) or fold(cell) == "tit")
        and any(names.CHESS_TITLE.fullmatch(each.upper()) for each in columns[at])
    )
    return replace(layout, rating=rating, second_rating=second, title=next(titles, None))


def _from_cells(layout: Layout, columns: list[list[str]]) -> Layout:
    used = [index for index, cells in enumerate(columns) if cells]
    most = max(map(len, columns), default=0)
    if len(used) == 1 and layout.header_row is None:
        return replace(layout, full_name=used[0])
    named = [i for i in used if 2 * len(columns[i]) > most and _holds_names(columns[i])]
    if layout.header_row is None and _is_untis_export(columns, named):
        return Layout(family=1, given=7, class_name=9)
    if layout.class_name is None:
        classes = (i for i in used if _mostly(names.looks_like_class, columns[i]))
        layout = replace(layout, class_name=next(classes, None))
    if not named:
        # Such as "Player 1", which has a digit.
        worded = (i for i in used if _mostly(lambda cell: " " in names.clean(cell), columns[i]))
        return replace(layout, full_name=next((i for i in worded if i != layout.class_name), None))
    first, second = named[0], named[0] + 1
    if second not in named or all(_mostly(_has_space, columns[i]) for i in (first, second)):
        return replace(layout, full_name=first)
    if _mostly(str.isupper, columns[first]) and not _mostly(str.isupper, columns[second]):
        first, second = second, first
    return replace(layout, given=first, family=second)


def _is_untis_export(columns: list[list[str]], named: list[int]) -> bool:
    """GPU010.TXT has no header: family name, given name and class are columns 2, 8 and 10."""
    return len(columns) >= 8 and {1, 7} <= set(named) and not {2, 4, 5, 6} & set(named)


def _holds_names(cells: list[str]) -> bool:
    # Houses, sexes and schools are words too, but the same few come again and again.
    varied = len(cells) < 4 or len(set(cells)) > min(len(cells) / 2, 20)
    return varied and _mostly(names.looks_like_name, cells)


def _includes(wholes: list[str], parts: list[str]) -> bool:
    pairs = zip(wholes, parts, strict=True)
    return 2 * sum(set(words_of(part)) < set(words_of(whole)) for whole, part in pairs if part) > (
        len(filled(parts))
    )


def _is_short(cell: str) -> bool:
    return bool(re.fullmatch(r"\d{1,2}[班組반]?|\w", cell))


def _has_space(cell: str) -> bool:
    return " " in cell


def _mostly(test: Callable[[str], object], cells: list[str]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in filled(cells)) > len(filled(cells))
