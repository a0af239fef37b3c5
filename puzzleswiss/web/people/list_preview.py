"""The preview of a list, for a class, a final or a board tournament.

The file travels in the form, so the server keeps no upload.
"""

import base64
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import wtforms
from flask import abort
from flask_babel import lazy_gettext as _l

from puzzleswiss import rosters
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.rosters import Layout, Table
from puzzleswiss.rosters.ratings import with_ratings
from puzzleswiss.services.typed_text import tidy
from puzzleswiss.web import forms
from puzzleswiss.web.encoding_field import EncodingField, readers_language
from puzzleswiss.web.polling import digest

#: What a column can hold, by its field of Layout.
NAME_USES = {
    "full_name": N_("Full name"),
    "given": N_("First name"),
    "family": N_("Family name"),
    "class_name": N_("Class"),
    "year": N_("School year"),
    "school": N_("School"),
    "family_prefix": N_("Start of the family name"),
    "second_family": N_("Second family name"),
    "role": N_("Role (staff are left out)"),
    "status": N_("Status (leavers are left out)"),
}
RATING_USES = {
    "rating": N_("Rating"),
    "second_rating": N_("Second rating"),
    "title": N_("Chess title"),
}
ROWS_SHOWN = 5
HEADER_CHOICES = 20


class Keyed(wtforms.Field):
    """The controls named ``<name>_<key>``, which the page draws itself, by key."""

    data: dict[str, str]

    def process(self, formdata: Any, *_: Any, **__: Any) -> None:
        prefix = f"{self.name}_"
        names = [name for name in formdata or () if name.startswith(prefix)]
        self.data = {name.removeprefix(prefix): formdata[name] for name in names}


class ListForm(forms.Form):
    pasted = forms.LongText(
        _l("Paste the names"),
        description=_l("One pupil on each line, or cells copied from a spreadsheet."),
    )
    file = wtforms.FileField(_l("Or choose a file"), description=_l("Excel, ODS, CSV or text."))
    kept_file = forms.Hidden()
    encoding = EncodingField()
    column = Keyed()
    was = Keyed()
    header_row = forms.Id(optional=True)
    family_first = wtforms.BooleanField(_l("Full names have the family name first"))
    tick = Keyed()
    #: What the page showed: the lines that had a box, and digests of the table and of its people.
    offered = forms.Hidden()
    cells = forms.Hidden()
    shown = forms.Hidden()
    save = forms.Text()

    def file_bytes(self) -> bytes | None:
        if self.file.data:
            self.file.data.seek(0)
            return bytes(self.file.data.read(rosters.MAX_BYTES + 1))
        try:
            return base64.urlsafe_b64decode(self.kept_file.data) or None
        except ValueError:
            abort(400)

    @property
    def has_list(self) -> bool:
        return bool(self.file.data or self.kept_file.data or self.pasted.data.strip())


@dataclass
class Line:
    key: str
    pupil: rosters.Pupil
    label: str
    is_ticked: bool
    note: str = ""
    is_locked: bool = False


class Preview:
    """Raises UserError if the list cannot be read. What other columns may mend is a ``problem``."""

    def __init__(self, form: ListForm, *, rated: bool = False) -> None:
        self.form, self.rated = form, rated
        self.choices = NAME_USES | RATING_USES if rated else NAME_USES
        self.offered = set(form.offered.data.split())
        self.lines: list[Line] = []
        self.doubts: list[Message] = []
        self.left_out: list[Message] = []
        self.problem: Message | None = None
        self._namesakes: Counter[rosters.Pupil] = Counter()
        self.table, self.layout = Table(()), Layout()
        data, pasted = form.file_bytes(), form.pasted.data.lstrip("\r\n")
        tables = [
            self._read(each) for each in (data, pasted.strip() and pasted) if each not in (None, "")
        ]
        self.kept_file = base64.urlsafe_b64encode(data or b"").decode()
        if tables:
            self.table, guessed = tables[0]
            self.layout = self._posted_layout() if form.cells.data == self.cells else guessed
            tables[0] = self.table, self.layout
        for table, layout in tables:
            try:
                roster = rosters.apply_layout(table, layout)
            except UserError as error:
                self.problem = error.message
                self.doubts += table.notices
                continue
            self.doubts += roster.doubts
            self.left_out += roster.left_out
            self.lines += [self.line(pupil) for pupil in roster.pupils if tidy(pupil.name)]

    def line(self, pupil: rosters.Pupil, *, ticked: bool = True) -> Line:
        # Keys follow from names, not positions, so that ticks survive a change of the heading row.
        person = rosters.Pupil(pupil.name, class_name=pupil.class_name)
        self._namesakes[person] += 1
        key = digest(person, self._namesakes[person]) + digest(pupil.name)
        return Line(key, pupil, pupil.name, self.is_ticked(key, ticked))

    def is_ticked(self, key: str, at_first: bool = True) -> bool:
        return key in self.form.tick.data if key in self.offered else at_first

    def refuse(self, problem: UserError) -> None:
        self.problem, self.lines = problem.message, []

    def is_confirmed(self) -> bool:
        """Whether to save. Raises UserError if the teacher has not seen what would be saved."""
        if not self.form.save.data or self.problem:
            return False
        if self.form.shown.data != self.fingerprint:
            raise UserError(N_("The list has changed. Check the names, then save again."))
        if not self.ticked:
            raise UserError(N_("There is nobody to save."))
        return True

    @property
    def ticked(self) -> list[Line]:
        return [line for line in self.lines if line.is_ticked and not line.is_locked]

    @property
    def cells(self) -> str:
        return digest(self.table.rows)

    @property
    def fingerprint(self) -> str:
        return digest([line.pupil for line in self.lines])

    @property
    def uses(self) -> dict[int, str]:
        places = asdict(self.layout)
        return {places[use]: use for use in self.choices if places[use] is not None}

    @property
    def sample(self) -> Sequence[Sequence[str]]:
        start = 0 if self.layout.header_row is None else self.layout.header_row + 1
        return [row for row in self.table.rows[start:] if any(row)][:ROWS_SHOWN]

    @property
    def header_choices(self) -> list[tuple[int, str]]:
        end = max(HEADER_CHOICES, (self.layout.header_row or 0) + 1)
        rows = enumerate(self.table.rows[:end])
        return [(at, ", ".join(filter(None, row))[:50]) for at, row in rows if any(row)]

    def _read(self, source: Any) -> tuple[Table, Layout]:
        encoding = self.form.encoding.data
        table = rosters.read_table(source, encoding=encoding, language=readers_language())
        return with_ratings(table) if self.rated else (table, rosters.guess_layout(table))

    def _posted_layout(self) -> Layout:
        """If two columns are given one use, the column that was just changed wins."""
        form = self.form
        columns: dict[str, int] = {}
        for at in range(self.table.width):
            use = form.column.data.get(str(at), "")
            if use in self.choices and (use not in columns or form.was.data.get(str(at)) != use):
                columns[use] = at
        row = form.header_row.data if form.header_row.data in range(len(self.table.rows)) else None
        return Layout(row, family_first=form.family_first.data, **columns)
