"""The visible sheets of an xlsx, xls or ods workbook, read within fixed bounds."""

import io
import re
import zipfile

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from puzzleswiss.messages import N_, Nn_
from puzzleswiss.rosters.table import MAX_ROWS, RosterError, Table, too_many_rows

SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
MAX_UNPACKED_BYTES = 30_000_000
MAX_SHEETS = 100
MAX_CELLS = 4_000_000

_XLSX_CELL = re.compile(rb'\br="([A-Z]{1,3})(\d{1,9})"[^<>]{0,99}(?<!/)>')


def read_sheets(data: bytes, prose: bool = False) -> dict[str, Table]:
    try:
        if data.startswith(b"PK"):
            _check_archive(data)
        return _read(CalamineWorkbook.from_filelike(io.BytesIO(data)), prose)
    except (RosterError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in the reader's Rust is no Exception
        raise RosterError(
            N_(
                "This file is damaged, has a password, or is not a spreadsheet. "
                "Save it as .xlsx or CSV without a password, or copy the names and paste them."
            )
        ) from error


def _check_archive(data: bytes) -> None:
    archive = zipfile.ZipFile(io.BytesIO(data))
    paths = archive.namelist()
    if "word/document.xml" in paths:
        raise RosterError(N_("This is a Word document. Copy the names and paste them."))
    if not any(path.startswith(("xl/workbook.xml", "content.xml")) for path in paths):
        raise RosterError(
            N_(
                "This is a zip, Numbers or other packed file, not an .xlsx workbook. "
                "Open it, and save the list as .xlsx or CSV."
            )
        )
    # zipfile never unpacks more than the size that a part declares.
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise RosterError(
            N_("This workbook unpacks to more than %(limit)d MB. Copy the names to a new one."),
            limit=MAX_UNPACKED_BYTES // 1_000_000,
        )
    # The reader takes memory for every cell up to the last, so one stray cell could cost gigabytes.
    if sum(_cells_spanned(archive.read(path)) for path in paths) > MAX_CELLS:
        raise RosterError(
            N_("This workbook has cells far beyond the list. Copy the names to a new one.")
        )


def _cells_spanned(xml: bytes) -> int:
    places = _XLSX_CELL.findall(xml)
    letters = max((column for column, _ in places), key=lambda c: (len(c), c), default=b"")
    width = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1]))
    cells = width * max((int(row) for _, row in places), default=0)
    for sheet in xml.split(b"<table:table ")[1:]:
        rows = sheet.split(b"<table:table-row")
        cells += _ods_span(sheet, b"row", b"rows") * max(
            _ods_span(row, b"cell", b"columns") for row in rows
        )
    return int(cells)


def _ods_span(xml: bytes, tag: bytes, of: bytes) -> int:
    """The rows or columns up to the last that holds a value."""
    last = xml.rfind(b"office:value-type")
    used = xml[: xml.find(b">", last)] if last >= 0 else b""
    repeats = re.findall(rb'%b-repeated="(\d{1,9})"' % of, used)
    return sum(map(int, repeats)) + used.count(b"<table:table-" + tag)


def _read(workbook: CalamineWorkbook, prose: bool) -> dict[str, Table]:
    titles = [
        sheet.name
        for sheet in workbook.sheets_metadata
        if (sheet.visible, sheet.typ) == (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet)
    ]
    if len(titles) > MAX_SHEETS:
        raise RosterError(
            Nn_(
                "This workbook has more than %(num)d sheet. Copy the names to a new one.",
                "This workbook has more than %(num)d sheets. Copy the names to a new one.",
            ),
            num=MAX_SHEETS,
        )
    tables = {}
    for title in titles:
        sheet = workbook.get_sheet_by_name(title)
        tables[title] = Table.from_rows(sheet.iter_rows() if sheet.end else (), prose)
        if sum(len(table.rows) for table in tables.values()) > MAX_ROWS:
            raise too_many_rows()
    return tables
