"""Files to download: spreadsheets and JSON. What people typed stays text in all of them."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Sequence

from babel import Locale, UnknownLocaleError, numbers
from flask import Response, request, send_file

#: A heading row comes first. None is an empty cell.
Rows = Iterable[Sequence[str | int | float | None]]

#: For a route: ``@bp.get(f"/results.{SPREADSHEET}")`` passes ``kind`` to its view.
SPREADSHEET = "<any(csv, xlsx):kind>"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_TITLE_LENGTH = 80
MAX_COLUMN_WIDTH = 60

# A spreadsheet that expects another separator starts a cell inside a quoted name.
FORMULA_START = re.compile(r"(^|[,;\t\r\n])(?=[\s\"]*[-=+@＝＋－＠])")
NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
#: Countries whose lists use semicolons although their numbers have a decimal point.
SEMICOLON_AND_POINT = ("CH", "LI")


def spreadsheet(kind: str, title: str, rows: Rows) -> Response:
    """``kind`` is "csv" or "xlsx". ``title`` names the file and may be any text."""
    if kind == "xlsx":
        return attachment(_xlsx(rows), title, "xlsx", XLSX_TYPE)
    return attachment(_csv(rows, *_separator_and_point()), title, "csv", "text/csv")


def json_file(title: str, data: object, indent: int | None = None) -> Response:
    text = json.dumps(data, ensure_ascii=False, indent=indent)
    return attachment(text.encode(), title, "json", "application/json")


def attachment(content: bytes, title: str, extension: str, mimetype: str) -> Response:
    name = f"{file_stem(title)}.{extension}"
    response = send_file(io.BytesIO(content), mimetype, as_attachment=True, download_name=name)
    response.headers["Cache-Control"] = "no-store"
    return response


def file_stem(title: str) -> str:
    """The title's letters and digits in any script, joined by hyphens."""
    kept = "".join(char if unicodedata.category(char)[0] in "LMN" else " " for char in title)
    stem = "-".join(kept[:MAX_TITLE_LENGTH].split())
    return stem if stem and not WINDOWS_DEVICE.fullmatch(stem) else f"PuzzleSwiss-{stem}".strip("-")


def _separator_and_point() -> tuple[str, str]:
    """Excel reads CSV by the computer's region, for which the browser's language is our clue.

    A first line of "sep=" would not do: it makes Excel ignore the encoding.
    """
    try:
        locale = Locale.parse((request.accept_languages.best or "en").replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return ",", "."
    if locale.territory in SEMICOLON_AND_POINT:
        return ";", "."
    return (";", ",") if numbers.get_decimal_symbol(locale) == "," else (",", ".")


def _csv(rows: Rows, separator: str, point: str) -> bytes:
    def written(value: str | int | float | None) -> str | int | None:
        if isinstance(value, str):
            return FORMULA_START.sub(r"\1'", value)
        return str(value).replace(".", point) if isinstance(value, float) else value

    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(written, row) for row in rows)
    # Without the byte order mark, Excel garbles accented letters.
    return text.getvalue().encode("utf-8-sig", "replace")


def _xlsx(rows: Rows) -> bytes:
    # Loaded only here, since most servers never need it.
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
