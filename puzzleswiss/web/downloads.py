"""Files to download: spreadsheets and JSON. What people typed stays text in all of them."""

import csv
import io
import json
import re
import unicodedata

from babel import Locale, UnknownLocaleError, numbers
from flask import Response, request, send_file

from puzzleswiss.aside import aside
from puzzleswiss.xlsx import Rows as Rows
from puzzleswiss.xlsx import workbook

#: For a route: ``@bp.get(f"/results.{SPREADSHEET}")`` passes ``kind`` to its view.
SPREADSHEET = "<any(csv, xlsx):kind>"
XLSX_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
MAX_TITLE_LENGTH = 80

# A spreadsheet that expects another separator starts a cell inside a quoted name.
FORMULA_START = re.compile(r"(^|[,;\t\r\n])(?=[\s\"]*[-=+@＝＋－＠])")
WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)
#: Countries whose lists use semicolons although their numbers have a decimal point.
SEMICOLON_AND_POINT = ("CH", "LI")


def spreadsheet(kind: str, title: str, rows: Rows) -> Response:
    """``kind`` is "csv" or "xlsx". ``title`` names the file and may be any text."""
    if kind == "xlsx":
        return attachment(aside(workbook, list(rows)), title, "xlsx", XLSX_TYPE)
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
