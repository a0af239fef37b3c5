"""The visible sheets of an Excel workbook, read within fixed bounds."""

import io
import warnings
import zipfile
from itertools import islice

from puzzleswiss.messages import N_, Nn_
from puzzleswiss.rosters.table import MAX_COLUMNS, MAX_ROWS, RosterError, Table, too_many_rows

MAX_UNPACKED_BYTES = 30_000_000
MAX_SHEETS = 100
# Formatting can stretch a sheet to a million empty rows, so reading stops a little past the limit.
_ROWS_READ = MAX_ROWS + 1000


def read_sheets(data: bytes) -> dict[str, Table]:
    try:
        _check_archive(data)
        with warnings.catch_warnings(action="ignore"):
            return _read(data)
    except RosterError:
        raise
    except Exception as error:
        # A damaged file can fail anywhere in the zip, XML or workbook reader, with any exception.
        raise RosterError(
            N_("This file is damaged. Open it in a spreadsheet and save it again as .xlsx or CSV.")
        ) from error


def _check_archive(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
    paths = {part.filename for part in parts}
    if "content.xml" in paths:
        raise RosterError(
            N_("This is an OpenDocument file (.ods or .odt). Save it as .xlsx or CSV first.")
        )
    if "word/document.xml" in paths:
        raise RosterError(N_("This is a Word document. Copy the names and paste them."))
    if not any(path.startswith("xl/") and path.endswith(".xml") for path in paths) or (
        "xl/workbook.bin" in paths
    ):
        raise RosterError(
            N_(
                "This is a zip, Numbers or other packed file, not an .xlsx workbook. "
                "Open it, and save the list as .xlsx or CSV."
            )
        )
    # zipfile never unpacks more than the size that a part declares.
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise RosterError(
            N_("This workbook unpacks to more than %(limit)d MB. Copy the names to a new one."),
            limit=MAX_UNPACKED_BYTES // 1_000_000,
        )


def _read(data: bytes) -> dict[str, Table]:
    import openpyxl  # Slow to import, and most lists are text.

    workbook = openpyxl.load_workbook(
        io.BytesIO(data), read_only=True, data_only=True, keep_links=False
    )
    sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    if len(sheets) > MAX_SHEETS:
        raise RosterError(
            Nn_(
                "This workbook has more than %(num)d sheet. Copy the names to a new one.",
                "This workbook has more than %(num)d sheets. Copy the names to a new one.",
            ),
            num=MAX_SHEETS,
        )
    tables, row_count = {}, 0
    for sheet in sheets:
        # Some programs declare a sheet to be smaller than it is.
        sheet.reset_dimensions()
        rows = islice(sheet.iter_rows(max_col=MAX_COLUMNS, values_only=True), _ROWS_READ)
        tables[sheet.title] = table = Table.from_rows(row if any(row) else () for row in rows)
        row_count += len(table.rows)
        if row_count > MAX_ROWS:
            raise too_many_rows()
    return tables
