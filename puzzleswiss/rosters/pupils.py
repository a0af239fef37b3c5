"""From a table and its layout to pupils."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import takewhile

from puzzleswiss.messages import N_, Message
from puzzleswiss.rosters import names
from puzzleswiss.rosters import vocabulary as terms
from puzzleswiss.rosters.headings import NAME_HEADINGS, header_score, heading_of
from puzzleswiss.rosters.layout import Layout, has_name_heading, layout_under
from puzzleswiss.rosters.table import RosterError, Row, Table, filled

MAX_NAME_LENGTH = 100
_BLOCK_SAMPLE_ROWS = 10
_NO_RATING = re.compile(
    r"[-–—?]+|[0٠]+|n/?a|none|unr(ated)?\.?|ungraded|nc|keine|ohne|немає|без рейтингу|غير مصنف",
    re.IGNORECASE,
)
_NAMES_A_CLASS = N_("it names a class")
_ABOVE = N_("it is above the headings")
_NOT_A_NAME = N_("it does not look like a name")


@dataclass(frozen=True)
class Pupil:
    """``name`` is "Given Family" where the list shows which is which, and otherwise as written.

    East Asian names keep the family name first. ``rating`` is the cell's text.
    """

    name: str
    given: str | None = None
    class_name: str | None = None
    school: str | None = None
    family: str | None = field(default=None, compare=False)
    rating: str = ""
    title: str = ""
    #: Only the order of two columns without headings says which is the given name.
    is_guessed: bool = field(default=False, compare=False)

    @property
    def sure_given(self) -> str:
        return "" if self.is_guessed else self.given or ""


@dataclass(frozen=True)
class Roster:
    """The pupils in the list's order, what to check, and each row left out with its reason."""

    pupils: tuple[Pupil, ...]
    doubts: tuple[Message, ...] = ()
    left_out: tuple[Message, ...] = ()

    @property
    def notices(self) -> tuple[Message, ...]:
        return self.doubts + self.left_out


def apply_layout(table: Table, layout: Layout) -> Roster:
    """Read the pupils. Raises RosterError if this layout finds none."""
    start = 0 if layout.header_row is None else max(layout.header_row + 1, 0)
    header = table.rows[start - 1] if 0 < start <= len(table.rows) else ()
    blocks: dict[str, dict[int, Pupil]] = defaultdict(dict)
    reasons: dict[int, str] = {}
    for index, block, found in _read_rows(table, layout, start, header):
        if isinstance(found, str):
            reasons[index] = found
        else:
            blocks[block][index] = found
    seen: set[str] = set()
    for block, members in list(blocks.items()):
        # A Teams report lists everyone again in each of its sections.
        if block and 2 * sum(pupil.name in seen for pupil in members.values()) > len(members):
            reasons |= dict.fromkeys(blocks.pop(block), N_("it repeats a name from above"))
        seen.update(pupil.name for pupil in members.values())
    is_stacked = len(blocks) > 1 and "" not in blocks
    is_guessed = len(layout.name_columns) > 1 and not has_name_heading(header)
    pupils = {
        index: replace(
            pupil,
            class_name=pupil.class_name or (is_stacked and block) or None,
            is_guessed=is_guessed,
        )
        for block, members in blocks.items()
        for index, pupil in members.items()
    }
    if not (pupils and layout.name_columns):
        raise no_names()
    left_out = []
    for index, reason in sorted(reasons.items()):
        row = table.rows[index]
        # Only the name, since other cells may hold a password.
        text = " ".join(_name_cells(row, layout)) or filled(row)[0]
        why = Message(_NAMES_A_CLASS if is_stacked and text in blocks else reason)
        template = N_("Row %(row)d (%(text)s) was left out: %(reason)s.")
        left_out.append(Message(template, row=index + 1, text=text[:60], reason=why))
    doubts = (*table.notices, *_doubts(table, layout, header, start))
    return Roster(tuple(pupils[index] for index in sorted(pupils)), doubts, tuple(left_out))


def _read_rows(
    table: Table, layout: Layout, start: int, header: Row
) -> Iterator[tuple[int, str, Pupil | str]]:
    """Each row's index, the title over its headings, and its pupil or why it has none.

    Classes may be stacked, each under a title and headings of its own.
    """
    rows = [(index, row) for index, row in enumerate(table.rows) if any(row)]
    is_turkish = names.looks_turkish(" ".join(" ".join(row) for _, row in rows))
    layouts = {header: layout}
    is_heading = {
        index: index == start - 1 or (index >= start and _is_heading(row, header))
        for index, row in rows
    }
    block, title_class = "", None
    for (index, row), following in zip(rows, [*(at for at, _ in rows[1:]), -1], strict=False):
        cells = filled(row)
        # A title just above headings may have a date or a teacher's name beside it.
        leads = layout.class_name is None and is_heading.get(following, False)
        if is_heading[index]:
            if row not in layouts:
                below = Table(table.rows[index : index + _BLOCK_SAMPLE_ROWS])
                layouts[row] = layout_under(below, 0)
            layout = layouts[row]
        elif code := names.class_of_row(row, leads) or (len(cells) == 1 and _bare_class(cells[0])):
            block, title_class = "", code
            if len(" ".join(cells).split()) > 2:
                yield index, block, _NAMES_A_CLASS
        elif (
            len(cells) == 1
            and is_heading.get(following)
            and (index < start or not _ends_a_page(table, index, layout))
        ):
            if cells[0][0].isdecimal() or not names.looks_like_title(cells[0]):
                block = cells[0]
            yield index, block, _ABOVE
        elif index < start:
            yield index, block, _ABOVE
        else:
            found = _why_no_pupil(row, layout) or _pupil(row, layout, title_class, is_turkish)
            yield index, "" if title_class else block, found


def _is_heading(row: Row, header: Row) -> bool:
    cells = filled(row)
    if row == header or not (header and any(map(heading_of, cells[:2]))):
        return row == header
    return has_name_heading(row) and 2 * header_score(cells) > len(cells) > 1


def _ends_a_page(table: Table, index: int, layout: Layout) -> bool:
    """Whether a lone cell above repeated headings is a whole name, straight after the others."""
    return any(table.rows[index - 1]) and bool(_cell(table.rows[index], layout.full_name))


def _doubts(table: Table, layout: Layout, header: Row, start: int) -> Iterator[Message]:
    if header and not has_name_heading(header):
        text = ", ".join(filled(header))[:60]
        yield Message(
            N_("Row %(row)d was taken to be the headings: %(text)s"), row=start, text=text
        )
    if len(layout.name_columns) > 1 and not has_name_heading(header):
        yield Message(N_("No heading says which column is the first name. Please check."))
    if layout.name_columns == [layout.family]:
        yield Message(N_("Only family names were found, and no first names."))
    if layout.role is None and "sourcedid" in map(terms.fold, header):  # roles are in another file
        yield Message(
            N_("No column says who is a pupil, so staff may be listed too. Please check.")
        )
    # An unquoted comma inside a name pushes the rest of its row to the right.
    last = max((index for index, cell in enumerate(header) if cell), default=0)
    first_block = takewhile(lambda row: not _is_heading(row, header), table.rows[start:])
    if last > 0 and any(any(row[last + 1 :]) for row in first_block):
        yield Message(N_("Some rows have more cells than there are headings. Please check them."))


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


def _cell(row: Row, column: int | None) -> str:
    return row[column] if column is not None and 0 <= column < len(row) else ""


def _name_cells(row: Row, layout: Layout) -> list[str]:
    return filled(_cell(row, column) for column in layout.name_columns)


def _pupil(row: Row, layout: Layout, title_class: str | None, is_turkish: bool) -> Pupil | str:
    name = names.clean(_cell(row, layout.full_name))
    class_name: str | None = "-".join(
        filled(_cell(row, at) for at in (layout.year, layout.class_name))
    )
    if not class_name:
        name, class_name = names.split_class(name)
    given = names.clean(_cell(row, layout.given))
    family_columns = layout.family_prefix, layout.family, layout.second_family
    family = " ".join(filled(names.clean(_cell(row, column)) for column in family_columns))
    if name and (halves := names.split_name(name, layout.family_first)):
        name, (given, family) = "", halves
    if not name:
        if given and not given.isupper():
            family = names.soften_capitals(family, is_turkish)
        name = names.whole_name(given, family)
    elif family and not given:
        given = names.other_half(name, family)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        return N_("the name is too long") if name else _NOT_A_NAME
    ratings = filled(_cell(row, at) for at in (layout.rating, layout.second_rating))
    title = _cell(row, layout.title).upper()
    return Pupil(
        name,
        given or None,
        class_name or title_class,
        _cell(row, layout.school) or None,
        family or (given and name.replace(given, "", 1).strip()) or None,
        next((rating for rating in ratings if not _NO_RATING.fullmatch(rating)), ""),
        title if names.CHESS_TITLE.fullmatch(title) else "",  # it may be "Miss"
    )


def _why_no_pupil(row: Row, layout: Layout) -> str | None:
    if terms.STAFF.intersection(map(terms.fold, _cell(row, layout.role).split(","))):
        return N_("the role is not a pupil’s")
    if terms.fold(_cell(row, layout.status)) in terms.GONE:
        return N_("the status says that they have left")
    cells = filled(map(names.clean, _name_cells(row, layout)))
    text = terms.fold("".join(cells))
    if text in terms.DUMMY:
        return N_("it is a test account")
    if all(heading_of(cell) in NAME_HEADINGS for cell in cells):
        return _NOT_A_NAME
    if len(cells) > 1:
        return _NOT_A_NAME if any(cell.endswith(":") for cell in cells) else None
    # Gradebooks put "Points" or "Date" where a name belongs.
    is_label = text in {"points", "date", "maximum"} or text in terms.CLASS
    is_title = names.looks_like_title(cells[0]) or _bare_class(cells[0])
    return _NOT_A_NAME if is_label or is_title else None


def _bare_class(text: str) -> str | None:
    return text if re.fullmatch(r"\d\d?[ ./-]?[^\W\d]", text) else None
