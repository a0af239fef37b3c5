"""From an upload or pasted text to one table."""

import re
from collections import Counter
from dataclasses import replace

from puzzleswiss.decoding import ENCODINGS, decode
from puzzleswiss.messages import N_, Message
from puzzleswiss.rosters import vocabulary as terms
from puzzleswiss.rosters.delimited import split_text
from puzzleswiss.rosters.layout import guess_layout, has_name_heading
from puzzleswiss.rosters.names import looks_like_class
from puzzleswiss.rosters.pupils import Roster, apply_layout
from puzzleswiss.rosters.table import MAX_BYTES, RosterError, Table
from puzzleswiss.rosters.workbook import SIGNATURES, read_sheets

_SAMPLE_LENGTH = 20_000


def read_roster(
    source: bytes | str, *, sheet: str | None = None, encoding: str | None = None
) -> Roster:
    """Read a file's bytes or pasted text, trusting the guessed layout. Raises RosterError."""
    table = read_table(source, sheet=sheet, encoding=encoding)
    return apply_layout(table, guess_layout(table))


def read_table(
    source: bytes | str,
    *,
    sheet: str | None = None,
    encoding: str | None = None,
    language: str = "en",
) -> Table:
    """Read a file's bytes or pasted text as cells. Raises RosterError.

    Of a workbook, read the named ``sheet``, or else those that list pupils.
    """
    sheets = read_all(source, encoding, language)
    if (table := sheets.get("")) is None:
        table = _pupil_sheets(sheets) if sheet is None else _named_sheet(sheets, sheet)
        table = replace(table, sheets=tuple(sheets))
    if not table.rows:
        raise RosterError(N_("This list is empty."))
    return table


def read_all(
    source: bytes | str, encoding: str | None, language: str, prose: bool = False
) -> dict[str, Table]:
    """Tables by the title of their sheet, or else by "". ``prose`` is for cells of sentences."""
    if len(source) > MAX_BYTES:
        raise RosterError(
            N_("This list is larger than %(limit)d MB. Keep only the names and classes."),
            limit=MAX_BYTES // 1_000_000,
        )
    if isinstance(source, str):
        return {"": split_text(source, prose)}
    if source.startswith(SIGNATURES):
        return read_sheets(source, prose)
    return {"": _text_file(source, encoding, language, prose)}


def _text_file(data: bytes, encoding: str | None, language: str, prose: bool) -> Table:
    text, used, media_type = decode(data, encoding, language)
    if media_type == "application/pdf":
        raise RosterError(
            N_("This is a PDF. Copy the names and paste them, or choose an .xlsx or CSV file.")
        )
    if media_type.startswith("image/"):
        raise RosterError(
            N_(
                "This is a picture. Type or paste the names instead, "
                "or choose an .xlsx or CSV file."
            )
        )
    sample = text.rstrip("\0")[:_SAMPLE_LENGTH]
    if not encoding and len(re.findall(r"[\x00-\x08]", sample)) > 2 + len(sample) // 100:
        raise RosterError(N_("This file is not a class list. Choose an .xlsx, CSV or text file."))
    notices = []
    if "\ufffd" in text or not (encoding or used.startswith("utf")):
        template = N_("This file was read as %(encoding)s. Check that the letters look right.")
        notices.append(Message(template, encoding=Message(ENCODINGS.get(used, used))))
    return replace(split_text(text, prose), notices=tuple(notices), encoding=used)


def _named_sheet(sheets: dict[str, Table], name: str) -> Table:
    if name not in sheets:
        raise RosterError(
            N_("There is no sheet called “%(sheet)s”. The sheets are: %(sheets)s."),
            sheet=name,
            sheets=", ".join(sheets),
        )
    return sheets[name]


def _pupil_sheets(sheets: dict[str, Table]) -> Table:
    sheets = {title: table for title, table in sheets.items() if table.rows}
    if len(sheets) < 2:
        return next(iter(sheets.values()), Table(()))
    rosters = _rosters(sheets)
    chosen = list(rosters) or list(sheets)[:1]
    table = sheets[chosen[0]] if len(chosen) == 1 else _joined(rosters)
    notices = list(table.notices)
    if unread := [title for title in sheets if title not in chosen]:
        template = N_("Sheets that were read: %(read)s. Sheets that were left out: %(unread)s.")
        notices.append(Message(template, read=", ".join(chosen), unread=", ".join(unread)))
    return replace(table, notices=tuple(notices))


def _rosters(sheets: dict[str, Table]) -> dict[str, Roster]:
    """The sheets that clearly list pupils or, if none does, the one that lists the most."""
    clear, doubtful = {}, {}
    seen: set[str] = set()
    for title, table in sheets.items():
        layout = guess_layout(table)
        try:
            roster = apply_layout(table, layout)
        except RosterError:
            continue
        names = Counter(pupil.name in seen for pupil in roster.pupils)
        # A second sheet about the same pupils, such as their marks, must not double the class.
        if names[True] > names[False] or terms.fold(title) in terms.STAFF:
            continue
        headed = layout.header_row is not None and has_name_heading(table.rows[layout.header_row])
        if headed or looks_like_class(title):
            clear[title] = roster
            seen.update(pupil.name for pupil in roster.pupils)
        else:
            doubtful[title] = roster
    return clear or dict(sorted(doubtful.items(), key=lambda item: -len(item[1].pupils))[:1])


def _joined(rosters: dict[str, Roster]) -> Table:
    """One table for sheets whose columns may differ. A sheet's title stands in for the class."""
    rows: list[tuple[str | None, ...]] = [
        ("Full name", "First name", "Class", "School", "Rating", "Title")
    ]
    notices = []
    for title, roster in rosters.items():
        rows += [
            (p.name, p.given, p.class_name or title, p.school, p.rating, p.title)
            for p in roster.pupils
        ]
        notices += [
            Message(N_("Sheet “%(sheet)s”: %(notice)s"), sheet=title, notice=notice)
            for notice in roster.notices
        ]
    used = [column for column in zip(*rows, strict=True) if any(column[1:])]
    return replace(Table.from_rows(zip(*used, strict=True)), notices=tuple(notices))
