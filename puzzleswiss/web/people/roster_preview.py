"""The preview of a class list. Its cells travel in the form, so the server keeps no upload."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from flask import request

from puzzleswiss import rosters
from puzzleswiss.messages import N_, Message, Nn_, UserError
from puzzleswiss.models.school_class import Pupil, SchoolClass
from puzzleswiss.rosters import Layout, RosterError, Table
from puzzleswiss.rosters.table import MAX_COLUMNS, MAX_ROWS
from puzzleswiss.services.contests.naming import Names
from puzzleswiss.services.people import class_import
from puzzleswiss.services.people.class_import import (
    MAX_CLASSES,
    MAX_PUPILS_AT_ONCE,
    TOO_MANY_CLASSES,
    ClassList,
)
from puzzleswiss.services.typed_text import MAX_NAME_LENGTH, name_key, tidy, tidy_name
from puzzleswiss.web.polling import digest

#: What a column can hold, by its field of Layout.
COLUMN_USES = {
    "full_name": N_("Full name"),
    "given": N_("First name"),
    "family": N_("Family name"),
    "class_name": N_("Class"),
    "school": N_("School"),
    "family_prefix": N_("Start of the family name"),
    "second_family": N_("Second family name"),
    "role": N_("Role (staff are left out)"),
    "status": N_("Status (leavers are left out)"),
}
ROWS_SHOWN = 5
HEADER_CHOICES = 20
#: A form can make the cells three times as long on their way back.
MAX_CELL_BYTES = 7_000_000


@dataclass
class Line:
    key: str
    pupil: rosters.Pupil
    is_left_out: bool
    label: str = ""
    #: Who they already are in the class.
    match: Pupil | None = None


@dataclass
class Group:
    """The pupils whom the list puts in one class."""

    key: str
    name: str
    school: str
    is_left_out: bool
    lines: list[Line] = field(default_factory=list)
    updates: SchoolClass | None = None
    unlisted: Sequence[Pupil] = ()

    @property
    def kept(self) -> list[Line]:
        return [] if self.is_left_out else [line for line in self.lines if not line.is_left_out]


class Preview:
    def __init__(self, table: Table, layout: Layout, usual: ClassList, is_for_class: bool):
        """``usual`` names the class of pupils whom the list gives none."""
        self.table, self.layout = table, layout
        self.cells = "\n".join("\t".join(row).rstrip("\t") for row in table.rows)
        self.groups: list[Group] = []
        self.notices: Sequence[Message] = table.notices
        self.problem: Message | None = None
        if len(self.cells.encode()) > MAX_CELL_BYTES:
            raise RosterError(
                N_("This list is larger than %(limit)d MB. Keep only the names and classes."),
                limit=rosters.MAX_BYTES // 1_000_000,
            )
        try:
            roster = rosters.apply_layout(table, layout)
            self.notices = roster.notices
            self.groups = _groups(roster.pupils, usual, is_for_class)
        except RosterError as error:  # choosing other columns may mend it
            self.problem = error.message

    @property
    def fingerprint(self) -> str:
        return digest(self.layout)

    @property
    def uses(self) -> dict[int, str]:
        return {at: use for use, at in asdict(self.layout).items() if _is_column(use, at)}

    @property
    def sample(self) -> Sequence[Sequence[str]]:
        start = 0 if self.layout.header_row is None else self.layout.header_row + 1
        return [row for row in self.table.rows[start:] if any(row)][:ROWS_SHOWN]

    @property
    def header_choices(self) -> list[tuple[int, str]]:
        end = max(HEADER_CHOICES, (self.layout.header_row or 0) + 1)
        rows = enumerate(self.table.rows[:end])
        return [(at, ", ".join(filter(None, row))[:50]) for at, row in rows if any(row)]

    def compare_with(self, known: Sequence[SchoolClass]) -> None:
        for group in self.groups:
            lines = [line for line in group.lines if not line.is_left_out]
            listed = ClassList(group.name, group.school, [line.pupil for line in lines])
            found = class_import.compare(known, listed)
            group.updates, group.unlisted = found.school_class, found.unlisted
            names = Names(name_key(p.name) for p in (*found.matches, *found.unlisted) if p)
            for line, match in zip(lines, found.matches, strict=True):
                line.match = match
                line.label = line.pupil.name if match else names.take(line.pupil.name)

    def lists(self) -> list[ClassList]:
        """What is to be saved. Groups that were given one name become one class."""
        joined: dict[tuple[str, str], ClassList] = {}
        for group in self.groups:
            if pupils := [line.pupil for line in group.kept]:
                name = tidy_name(group.name, f"class_{group.key}")
                key = name_key(name), name_key(group.school)
                first = joined.get(key, ClassList(name, group.school, []))
                joined[key] = replace(first, pupils=[*first.pupils, *pupils])
        if not joined:
            raise UserError(N_("There is nobody to save."))
        return list(joined.values())


def posted_table() -> Table:
    lines = request.form.get("cells", "").replace("\r", "").split("\n", MAX_ROWS)
    return Table.from_rows(line.split("\t", MAX_COLUMNS) for line in lines)


def posted_layout(table: Table) -> Layout:
    """If two columns are given one use, the column that was just changed wins."""
    columns: dict[str, int] = {}
    for at in range(table.width):
        use = request.form.get(f"column_{at}", "")
        if use in COLUMN_USES and (use not in columns or request.form.get(f"was_{at}") != use):
            columns[use] = at
    row = request.form.get("header_row", type=int)
    header_row = row if row is not None and 0 <= row < len(table.rows) else None
    return Layout(header_row, family_first="family_first" in request.form, **columns)


def _is_column(use: str, at: int | None) -> bool:
    return use in COLUMN_USES and at is not None


def _groups(pupils: Sequence[rosters.Pupil], usual: ClassList, is_for_class: bool) -> list[Group]:
    by_class: dict[tuple[str, str], list[rosters.Pupil]] = defaultdict(list)
    for pupil in pupils:
        if tidy(pupil.name):
            by_class[name_key(pupil.class_name or ""), name_key(pupil.school or "")].append(pupil)
    if len(pupils) > MAX_PUPILS_AT_ONCE:
        raise RosterError(
            Nn_(
                "Import at most %(num)d pupil at a time.",
                "Import at most %(num)d pupils at a time.",
            ),
            num=MAX_PUPILS_AT_ONCE,
        )
    if len(by_class) > MAX_CLASSES:
        raise RosterError(
            TOO_MANY_CLASSES,
            num=MAX_CLASSES,
        )
    # Keys follow from names, not positions, so that ticks survive a change of the heading row.
    left_out = set(request.form.getlist("leave_out"))
    groups = []
    for place, members in by_class.items():
        name, school = members[0].class_name or usual.name, members[0].school or ""
        if usual.name and len(by_class) == 1:
            name, school = usual.name, usual.school if is_for_class else school
        key = digest(*place)
        name = request.form.get(f"class_{key}", name[:MAX_NAME_LENGTH])
        group = Group(key, tidy(name), tidy(school)[:MAX_NAME_LENGTH], key in left_out)
        seen: Counter[str] = Counter()
        for pupil in members:
            seen[pupil.name] += 1
            key = digest(*place, pupil.name, seen[pupil.name])
            group.lines.append(Line(key, pupil, key in left_out, pupil.name))
        groups.append(group)
    return groups
