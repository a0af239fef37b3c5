import io
import zipfile

import openpyxl
import pytest

from puzzleswiss.rosters import Pupil, RosterError, read_roster, read_table

CLASS = [["Surname", "Forename"], ["Roux", "Inès"], ["Berg", "Tom"]]


def workbook(sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def archive(parts):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as packed:
        for path, content in parts.items():
            packed.writestr(path, content)
    return file.getvalue()


def edited(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as packed:
        parts = {path: packed.read(path) for path in packed.namelist()}
    assert any(old in content for content in parts.values())
    return archive({path: content.replace(old, new) for path, content in parts.items()})


def test_a_list_may_start_anywhere_and_hold_numbers():
    data = workbook({"A": [[], [None, "Name", "Class"], [None, "Tom Berg", 4]]})
    assert read_roster(data).pupils == (Pupil("Tom Berg", class_name="4"),)


def test_a_sheet_for_each_class():
    data = workbook({"4C": CLASS, "4D": [["Al Day"]]})
    assert read_roster(data).pupils == (
        Pupil("Inès Roux", "Inès", "4C"),
        Pupil("Tom Berg", "Tom", "4C"),
        Pupil("Al Day", None, "4D"),
    )
    assert read_roster(data, sheet="4D").pupils == (Pupil("Al Day"),)
    with pytest.raises(RosterError, match="The sheets are: 4C, 4D"):
        read_roster(data, sheet="5A")


def test_notes_staff_marks_and_hidden_sheets_add_no_pupils():
    others = [["Name"], ["Ann Bell"]]
    sheets = {"Notes": [["Read me"]], "Staff": others, "Old": others, "Now": CLASS, "Marks": CLASS}
    data = workbook(sheets, hidden=["Old"])
    roster = read_roster(data)
    assert [pupil.name for pupil in roster.pupils] == ["Inès Roux", "Tom Berg"]
    assert "left out: Notes, Staff, Marks" in str(roster.notices[0])
    assert read_table(data).sheets == ("Notes", "Staff", "Now", "Marks")


def test_a_wrong_declared_size_and_far_empty_rows_change_nothing():
    data = edited(workbook({"A": CLASS}), b'ref="A1:B3"', b'ref="A1:A1"')
    data = edited(data, b"</sheetData>", b'<row r="1048576"/></sheetData>')
    assert len(read_roster(data).pupils) == 2


def test_xml_entities_are_not_expanded():
    data = edited(
        workbook({"A": CLASS}), b"<worksheet", b'<!DOCTYPE x [<!ENTITY a "b">]><worksheet'
    )
    with pytest.raises(RosterError, match="damaged"):
        read_roster(edited(data, b"Roux", b"&a;"))


def ods(rows):
    body = (
        f'<office:spreadsheet><table:table table:name="A">{rows}</table:table></office:spreadsheet>'
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return archive({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": body})


def test_empty_cells_may_repeat_but_a_far_value_is_refused_before_it_takes_memory():
    name = '<table:table-cell office:value-type="string"><text:p>Al Day</text:p></table:table-cell>'
    gap = '<table:table-cell table:number-columns-repeated="9000"/>'
    first = f"<table:table-row>{name}{gap}</table:table-row>"
    empty = f'<table:table-row table:number-rows-repeated="9000">{gap}</table:table-row>'
    assert read_roster(ods(first + empty)).pupils == (Pupil("Al Day"),)
    far_ods = ods(f"{first}{empty}<table:table-row>{gap}{name}</table:table-row>")
    for data in far_ods, edited(workbook({"A": CLASS}), b'r="B3"', b'r="ZZZ3000"'):
        with pytest.raises(RosterError, match="far beyond"):
            read_roster(data)


@pytest.mark.parametrize(
    ("path", "size", "cause"),
    [
        ("content.xml", 1, "not a spreadsheet"),
        ("word/document.xml", 1, "Word"),
        ("users.csv", 1, "zip"),
        ("xl/workbook.xml", 1, "damaged"),
        ("xl/workbook.xml", 30_000_001, "30 MB"),
    ],
)
def test_other_archives_are_refused(path, size, cause):
    with pytest.raises(RosterError, match=cause):
        read_roster(archive({path: b" " * size}))
