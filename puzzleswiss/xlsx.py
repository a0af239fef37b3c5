"""Writing a workbook."""

import io
import re
from collections.abc import Iterable, Sequence

#: A heading row comes first. None is an empty cell.
Rows = Iterable[Sequence[str | int | float | None]]

MAX_COLUMN_WIDTH = 60
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def workbook(rows: Rows) -> bytes:
    # Loaded only here, so only in a child.
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "PuzzleSwiss", "A2"
    widths: dict[int, int] = {}
    for row_number, row in enumerate(rows, start=1):
        for column, value in enumerate(row, start=1):
            cell = sheet.cell(row_number, column)
            if isinstance(value, str):
                cell.value = NOT_IN_XML.sub("", value)
                cell.data_type = "s"  # openpyxl takes a leading "=" for a formula
                cell.number_format = "@"  # and so would Excel, once the cell is edited
            else:
                cell.value = value
            if row_number == 1:
                cell.font = Font(bold=True)
            widths[column] = max(widths.get(column, 0), len(str(value)))
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(width + 3, MAX_COLUMN_WIDTH)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
