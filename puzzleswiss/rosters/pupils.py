"""From a table and its layout to pupils."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from puzzleswiss.messages import N_, Message
from puzzleswiss.rosters import names
from puzzleswiss.rosters import vocabulary as terms
from puzzleswiss.rosters.headings import NAME_HEADINGS, heading_of
from puzzleswiss.rosters.layout import Layout, has_name_heading
from puzzleswiss.rosters.table import RosterError, Row, Table, filled

MAX_NAME_LENGTH = 100
_ROWS_NAMED = 10
_SECTION = re.compile(r"\d\. \D+")


@dataclass(frozen=True)
class Pupil:
    """``name`` is "Given Family" where the list shows which is which, and otherwise as written."""

    name: str
    given: str | None = None
    class_name: str | None = None
    school: str | None = None


@dataclass(frozen=True)
class Roster:
    """The pupils in the list's order, and what the teacher should check."""

    pupils: tuple[Pupil, ...]
    notices: tuple[Message, ...] = ()


def apply_layout(table: Table, layout: Layout) -> Roster:
    """Read the pupils. Raises RosterError if this layout finds none."""
    if not layout.name_columns:
        raise no_names()
    start = 0 if layout.header_row is None else max(layout.header_row + 1, 0)
    header = table.rows[start - 1] if 0 < start <= len(table.rows) else ()
    pupils, left_out = [], []
    title_class = None
    for index, row in enumerate(table.rows[: _end(table, start)]):
        if not (cells := filled(row)):
            continue
        if len(cells) == 1 and (code := names.class_in_title(cells[0])):
            title_class = code
        elif index >= start and (pupil := _pupil(row, layout, title_class)):
            pupils.append(pupil)
        elif index >= start and row != header:
            left_out.append((index + 1, " ".join(_name_cells(row, layout)) or cells[0]))
    if not pupils:
        raise no_names()

    notices = [*table.notices, *left_out_notices(left_out)]
    if header and not has_name_heading(header):
        notices.append(Message(N_("Row %(row)d was taken to be the headings."), row=start))
    if len(layout.name_columns) > 1 and not has_name_heading(header):
        notices.append(Message(N_("No heading says which column is the first name. Please check.")))
    if layout.name_columns == [layout.family]:
        notices.append(Message(N_("Only family names were found, and no first names.")))
    if _overflows(table, layout, header, start):
        notices.append(
            Message(N_("Some rows have more cells than there are headings. Please check them."))
        )
    return Roster(tuple(pupils), tuple(notices))


def tell_apart(pupils: Iterable[Pupil]) -> list[str]:
    """A different label for each pupil: the name, and for namesakes a class, school or number."""
    everyone = list(pupils)
    labels = [pupil.name for pupil in everyone]
    for details in [p.class_name for p in everyone], [p.school for p in everyone]:
        counts = Counter(label.casefold() for label in labels)
        alike = Counter(zip(map(str.casefold, labels), details, strict=True))
        labels = [
            f"{label} ({detail})"
            if detail and alike[label.casefold(), detail] < counts[label.casefold()]
            else label
            for label, detail in zip(labels, details, strict=True)
        ]
    counts = Counter(label.casefold() for label in labels)
    numbers: Counter[str] = Counter()
    for index, label in enumerate(labels):
        key = label.casefold()
        while counts[key] > 1 and labels[index].casefold() in counts:
            numbers[key] += 1
            labels[index] = f"{label} ({numbers[key]})"
    return labels


def no_names() -> RosterError:
    return RosterError(
        N_(
            "No pupils’ names were found. Put one name on each line, or give the column of "
            "names the heading “Name”."
        )
    )


def _end(table: Table, start: int) -> int:
    """A Teams report has numbered sections, and the one after the pupils lists them again."""
    above = [cells for row in table.rows[: max(start - 1, 0)] if (cells := filled(row))]
    if above and _SECTION.fullmatch(above[-1][0]):
        for index in range(start, len(table.rows)):
            cells = filled(table.rows[index])
            if len(cells) == 1 and _SECTION.fullmatch(cells[0]):
                return index
    return len(table.rows)


def _cell(row: Row, column: int | None) -> str:
    return row[column] if column is not None and 0 <= column < len(row) else ""


def _name_cells(row: Row, layout: Layout) -> list[str]:
    return filled(_cell(row, column) for column in layout.name_columns)


def _pupil(row: Row, layout: Layout, title_class: str | None) -> Pupil | None:
    if not _is_pupil(row, layout):
        return None
    name = names.clean(_cell(row, layout.full_name))
    class_name: str | None = _cell(row, layout.class_name)
    if not class_name:
        name, class_name = names.split_class(name)
    given = names.clean(_cell(row, layout.given))
    family_columns = layout.family_prefix, layout.family, layout.second_family
    family = " ".join(filled(names.clean(_cell(row, column)) for column in family_columns))
    if name and (halves := names.split_name(name, layout.family_first)):
        name, (given, family) = "", halves
    if not name:
        if given and not given.isupper():
            family = names.soften_capitals(family)
        name = f"{given} {family}".strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        return None
    return Pupil(name, given or None, class_name or title_class, _cell(row, layout.school) or None)


def _is_pupil(row: Row, layout: Layout) -> bool:
    roles = {terms.fold(role) for role in _cell(row, layout.role).split(",")}
    if roles & terms.STAFF or terms.fold(_cell(row, layout.status)) in terms.GONE:
        return False
    cells = filled(map(names.clean, _name_cells(row, layout)))
    if all(heading_of(cell) in NAME_HEADINGS for cell in cells):
        return False
    if len(cells) > 1:
        return not any(cell.endswith(":") for cell in cells)
    text = cells[0]
    # Gradebooks put "Points" or "Date" where a name belongs.
    is_label = terms.fold(text) in {"points", "date", "maximum"} or terms.fold(text) in terms.CLASS
    return not (is_label or names.looks_like_title(text) or _is_bare_class(text))


def _is_bare_class(text: str) -> bool:
    return text[0].isdecimal() and names.looks_like_class(text)


def _overflows(table: Table, layout: Layout, header: Row, start: int) -> bool:
    """An unquoted comma inside a name pushes the rest of its row to the right."""
    last = max((index for index, cell in enumerate(header) if cell), default=0)
    return last > 0 and any(
        any(row[last + 1 :]) and _name_cells(row, layout) for row in table.rows[start:]
    )


def left_out_notices(rows: list[tuple[int, str]]) -> list[Message]:
    notices = [
        Message(
            N_("Row %(row)d (%(text)s) does not look like a pupil, so it was left out."),
            row=number,
            text=text if len(text) <= 40 else f"{text[:40]}…",
        )
        for number, text in rows[:_ROWS_NAMED]
    ]
    if len(rows) > _ROWS_NAMED:
        notices.append(Message(N_("Rows left out in all: %(count)d."), count=len(rows)))
    return notices
