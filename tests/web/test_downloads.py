import csv
import io

import pytest
from openpyxl import load_workbook

from puzzleswiss.web.downloads import file_stem, spreadsheet

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "＝1", "a;=1+1", "a,=1+1", 'a;"=1']


def download(app, kind, rows, language="en-GB", title="Cup"):
    with app.test_request_context(headers={"Accept-Language": language}):
        response = spreadsheet(kind, title, rows)
        response.direct_passthrough = False
        return response


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("en-GB,de;q=0.5", "Zoë,1.5,,2"),
        ("de-DE,en;q=0.5", "Zoë;1,5;;2"),
        ("fr", "Zoë;1,5;;2"),
        ("de-CH", "Zoë;1.5;;2"),
        ("es-MX", "Zoë,1.5,,2"),
        ("*", "Zoë,1.5,,2"),
        ("no such/language", "Zoë,1.5,,2"),
    ],
)
def test_csv_follows_the_readers_region(app, language, line):
    data = download(app, "csv", [["Zoë", 1.5, None, 2]], language).data
    assert data == f"\ufeff{line}\r\n".encode()


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("read_with", [",", ";"])
def test_no_csv_cell_is_a_formula_whichever_separator_reads_it(app, language, read_with):
    text = download(app, "csv", [[1, name] for name in FORMULAS], language).data.decode()
    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=read_with) for cell in row]
    assert len(cells) >= len(FORMULAS)
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@＝"))]


def test_xlsx_keeps_text_as_text_and_numbers_as_numbers(app):
    data = download(app, "xlsx", [[*FORMULAS, "#N/A", "be\x07ll", 1.5]]).data
    *texts, number = load_workbook(io.BytesIO(data)).active[1]
    assert [cell.value for cell in texts] == [*FORMULAS, "#N/A", "bell"]
    assert {cell.data_type for cell in texts} == {"s"}
    assert number.value == 1.5


@pytest.mark.parametrize(
    ("title", "stem"),
    [('../5B: "cup"\r\n', "5B-cup"), ("Кубок", "Кубок"), ("?", "PuzzleSwiss")],
)
def test_file_names_are_safe(app, title, stem):
    assert file_stem(title) == stem
    header = download(app, "csv", [], title=title).headers["Content-Disposition"]
    assert header.startswith("attachment; filename=")
    assert header.isascii()
