"""The preview of a list, for a class, a final or a board tournament.

The file travels in the form, so the server keeps no upload.
"""

import base64
from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import wtforms
from flask import abort
from flask_babel import lazy_gettext as _l

from puzzleswiss import rosters
from puzzleswiss.aside import aside_if
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.rosters import Layout, Table
from puzzleswiss.services.people.list_reading import Chosen, is_heavy, read_list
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
        #: Of the first list: its top rows, some after the heading, and a digest of all.
        self.table, self.layout, self.cells = Table(()), Layout(), ""
        self.sample: list[tuple[str, ...]] = []
        data, pasted = form.file_bytes(), form.pasted.data.lstrip("\r\n")
        self.kept_file = base64.urlsafe_b64encode(data or b"").decode()
        for source in data, pasted.strip() and pasted:
            if source is not None and source != "":
                self._add(source)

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
    def fingerprint(self) -> str:
        return digest([line.pupil for line in self.lines])

    @property
    def uses(self) -> dict[int, str]:
        places = asdict(self.layout)
        return {places[use]: use for use in self.choices if places[use] is not None}

    @property
    def header_choices(self) -> list[tuple[int, str]]:
        rows = enumerate(self.table.rows)
        return [(at, ", ".join(filter(None, row))[:50]) for at, row in rows if any(row)]

    def _add(self, source: bytes | str) -> None:
        is_first, encoding = not self.cells, self.form.encoding.data
        how = encoding, readers_language(), self.rated, self._chosen() if is_first else None
        read = aside_if(is_heavy(source), read_list, source, *how)
        if is_first:
            self.table, self.layout, self.cells = read.top, read.layout, read.cells
            self.sample = read.sample
        if isinstance(read.roster, Message):
            self.problem = read.roster
            self.doubts += read.top.notices
        else:
            self.doubts += read.roster.doubts
            self.left_out += read.roster.left_out
            self.lines += [self.line(pupil) for pupil in read.roster.pupils if tidy(pupil.name)]
        self.doubts += read.rating_doubts * is_first

    def _chosen(self) -> Chosen:
        form = self.form
        uses = {at: use for at, use in form.column.data.items() if use in self.choices}
        row = form.header_row.data
        return Chosen(form.cells.data, row, form.family_first.data, uses, form.was.data)
