import contextlib
import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from puzzleswiss.cli import main
from puzzleswiss.rosters import (
    MAX_BYTES,
    Layout,
    Pupil,
    RosterError,
    Table,
    apply_layout,
    guess_layout,
    read_roster,
    read_table,
    tell_apart,
)
from tests.reference_data import DATA, needs_reference_data

BOTH = ["Inès Roux", "Tom Berg"]


def names_in(source):
    return [pupil.name for pupil in read_roster(source).pupils]


def notices_of(source):
    return " ".join(map(str, read_roster(source).notices))


LAYOUTS = {
    "bracketed headings": "First Name [Required],Last Name [Required],Password [Required]\n"
    "Inès,Roux,x\nTom,Berg,y",
    "gradebook": "Last Name,First Name,Email Address,Test\nDate,,,1 May\nPoints,,,20\n"
    "Roux,Inès,i@example.org,3\nBerg,Tom,t@example.org,4\nClass average,,,3.5",
    "leaver": "SIS ID,School SIS ID,First Name,Last Name,Middle Name,Grade,Status\n"
    "1,9,Inès,Roux,May,5,Active\n2,9,Tom,Berg,,5,Active\n3,9,Old,Boy,,5,Inactive",
    "roles": "sourcedId,status,role,username,givenName,familyName,preferredGivenName\n"
    "1,,student,ir,Inès,Roux,Ini\n2,,teacher,ab,Ann,Bell,\n3,tobedeleted,student,x,Old,Boy,\n"
    "4,active,student,tb,Tom,Berg,",
    "meeting report": "1. Summary\nMeeting title\tArt\n\n2. Participants\nName\tEmail\tRole\n"
    "Ann Bell\t\tOrganiser\nRoux, Inès\t\tPresenter\nTom Berg (Guest)\t\tAttendee\n\n"
    "3. In-Meeting Activities\nName\tJoin Time\tEmail\tRole\nTom Berg\t9:00\t\tAttendee",
    "legal names": "Adno,Legal Surname,Legal Forename,Reg\n1,Roux,Inès,4C\n2,Berg,Tom,4C",
    "inverted": 'Name,Reg\n"Roux, Inès",4C\n"Berg, Tom",4C',
    "inverted, unquoted": "Name\nRoux, Inès\nBerg, Tom",
    "inverted, no heading": "Roux, Inès\nBerg, Tom",
    "capitals first": "Élève;Sexe;;Classe\nROUX Inès;F;;\nBERG Tom;M;;",
    "capitals last": "Inès ROUX\nTom BERG",
    "login code": "name\tlongName\tforeName\tklasse.name\nRouIn\tRoux\tInès\t4c\nBT\tBerg\tTom\t4c",
    "timetable export": '"RouIn";"Roux";;;;;;"Inès";"1";"4c";"1";;"20160102";;\n'
    '"BerTo";"Berg";;;;;;"Tom";"2";"4c";"2";;"20160304";;',
    "name is the family name": "Name;Vorname\nRoux;Inès\nBerg;Tom",
    "name is the given name": "Apellidos;Nombre\nRoux;Inès\nBerg;Tom",
    "name is the whole name": "Name,First name\nInès Roux,Inès\nTom Berg,Tom",
    "heading gives the order": "Nom et prénom;Classe\nRoux Inès;4\nBerg Tom;4",
    "comma in the heading": "Name, Vorname;Klasse\nRoux, Inès;4c\nBerg, Tom;4c",
    "parents too": "Parent name,Child's name\nAnn Roux,Inès Roux\nBo Berg,Tom Berg",
    "student number": "Student,Name\n1,Inès Roux\n2,Tom Berg",
    "Greek": "ΕΠΩΝΥΜΟ;ΟΝΟΜΑ\nRoux;Inès\nBerg;Tom",
    "unknown language": "Jina,Darasa\nInès Roux,4C\nTom Berg,4C",
    "titles and totals": "sep=;\nHill School\nTeacher:;Ann Bell\n\nNo;Surname;Forename\n"
    "1;Roux;Inès\n;;\nNo;Surname;Forename\n2;Berg;Tom\n;Total;2\n;Printed 1 May;",
    "numbered": "Class list\r1. Inès Roux\r\r2) Tom  Berg \r2 pupils",
    "bullets": "\ufeff• Ine\u0300s\xa0Roux\n- Tom Berg\u200b",
    "one line": "Inès Roux, Tom Berg",
    "addresses": "Inès Roux <i@example.org>; Tom Berg <t@example.org>",
    "no heading": "1\tInès\tRoux\tF\t4C\n2\tTom\tBerg\tM\t4C",
    "no heading, with class": "Inès Roux, 4C\nTom Berg, 4C",
    "aligned with spaces": "Name        Class\nInès Roux   4C\nTom Berg    4C",
    "padded cells": "Surname  ,  Forename  \nRoux  ,  Inès\nBerg  ,  Ｔｏｍ\0",
    "copied from a PDF": "1 Inès Roux 4C\n2 Tom Berg 4C",
    "drawn table": "| Name | Class |\n|---|---|\n| Inès Roux | 4C |\n| Tom Berg | 4C |",
    "stray quote": 'Name,Class\n"Inès Roux,4C\nTom Berg,4C',
    "note of two lines": 'Name,Notes\nInès Roux,"one\ntwo"\nTom Berg,',
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_layouts(layout):
    assert names_in(LAYOUTS[layout]) == BOTH


def test_only_name_class_and_school_are_kept():
    text = "Nom;Classe;École;Allergies\nDE L'ÎLE Anne-Lou;CE2;Les Pins;noix"
    assert read_roster(text).pupils == (Pupil("Anne-Lou De L'Île", "Anne-Lou", "CE2", "Les Pins"),)


def test_family_names_in_several_columns():
    assert names_in("Roepnaam;Tussenvoegsel;Achternaam\nEva;van;Dam") == ["Eva van Dam"]
    assert names_in("Apellido 1;Apellido 2;Nombre\nGil;Paz;Ana") == ["Ana Gil Paz"]


def test_unusual_names_are_still_names():
    names = [
        "AJ Smith",
        "Anna List",
        "Player 1",
        "Summer Page",
        "Bo",
        "李明",
        "Al Day, Jr.",
        "Summer",
    ]
    assert names_in("\n".join(names)) == names


def test_class_titles_give_the_class():
    pupils = read_roster("Class 4C\nInès Roux\n\nClass 4D\nTom Berg").pupils
    assert [pupil.class_name for pupil in pupils] == ["4C", "4D"]


def test_doubts_and_rows_left_out_are_reported():
    assert "Row 3 (Ann Bell)" in notices_of("Name,Role\nTom Berg,student\nAnn Bell,teacher")
    assert "more cells" in notices_of("Name,Class\nBerg, Tom,4C")
    assert "Only family" in notices_of("Surname,Forename\nBerg,")
    assert "Row 1 was taken" in notices_of(LAYOUTS["unknown language"])
    assert "which column" in notices_of("Roux;Inès\nBerg;Tom")
    assert "staff may be" in notices_of("sourcedId,username,givenName,familyName\n1,ab,Ann,Bell")
    assert "staff may be" not in notices_of(LAYOUTS["roles"])
    assert notices_of("Name,Class\nTom Berg,4C") == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_encodings(encoding):
    assert names_in("Name\r\nInès Roux\r\nTom Berg\r\n".encode(encoding)) == BOTH


@pytest.mark.parametrize(
    ("encoding", "heading", "names"),
    [
        ("cp1252", "Name", ["Inès O’Hara", "Søren Åberg", "João Peña", "Þórður Šmid"]),
        ("cp1250", "Uczeń", ["Michał Wąs", "Łucja Żak"]),
        ("cp1251", "ФИО", ["Иван Петров"]),
        ("cp1253", "Ονοματεπώνυμο", ["Νίκος Παππάς"]),
        ("cp1254", "Adı Soyadı", ["Ayşe Yıldız"]),
        ("mac_roman", "Name", ["Inès Roux", "Léo Bär"]),
        ("cp850", "Name", ["Inès Roux", "Léo Bär", "Jörg Süß"]),
    ],
)
def test_old_encodings_are_read_with_a_notice(encoding, heading, names):
    data = "\n".join([heading, *names]).encode(encoding)
    assert names_in(data) == names
    assert "was read as" in notices_of(data)


REFUSALS = {
    "empty": b" \r\n,,\r\n",
    "has a password": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "PDF": b"%PDF-1.7",
    "picture": b"\x89PNG\r\n\x1a\n",
    "rich text": b"{\\rtf1 Tom}",
    "TRF file": b"012 Club cup\r001    1      Berg, Tom\r001    2      Roux, Ines",
    "web page": b"<html><table>",
    "not a class list": bytes(range(256)),
    "damaged": b"PK\x03\x04 cut short",
    "No pupils": b"First name,Last name\n",
    "names were found": b"userSourcedId,orgSourcedId,role\nu1,o1,student\nu2,o1,student",
    "5 MB": b"a" * (MAX_BYTES + 1),
    "20000 rows": b"Tom Berg\n" * 20_001,
    "too long": b"a" * 200_000,
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_refusals_name_the_cause(cause):
    with pytest.raises(RosterError, match=cause):
        read_roster(REFUSALS[cause])


PIECES = [*',;\t|"\n\r :@1.', "Name", "Vorname", "Class", "Role", "Tom", "ROUX", "4C", "é", "\0"]


@given(st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_input_gives_named_pupils_or_a_message(source):
    with contextlib.suppress(RosterError):
        assert all(name == name.strip() != "" for name in names_in(source))


def test_a_table_can_go_through_a_form_and_have_its_layout_corrected():
    table = read_table("Roux;Inès;Owls\nBerg;Tom;Owls")
    assert guess_layout(table) == Layout(given=0, family=1)
    returned = Table.from_rows(json.loads(json.dumps(table.rows)))
    roster = apply_layout(returned, Layout(given=1, family=0, class_name=2))
    assert roster.pupils == (Pupil(BOTH[0], "Inès", "Owls"), Pupil(BOTH[1], "Tom", "Owls"))


@pytest.mark.parametrize("layout", [Layout(), Layout(full_name=9), Layout(9, 0), Layout(given=-1)])
def test_a_layout_that_does_not_fit_gets_a_message(layout):
    with pytest.raises(RosterError, match="No pupils"):
        apply_layout(read_table("Tom Berg"), layout)


def test_namesakes_stay_two_and_are_told_apart():
    text = "Name,Class\nAl Day,4C\nAl Day,4D\nBo Li,4C\nbo li,4C\nBo Li (1),4C\nTom Berg,4C"
    assert tell_apart(read_roster(text).pupils) == [
        *("Al Day (4C)", "Al Day (4D)", "Bo Li (2)", "bo li (3)", "Bo Li (1)", "Tom Berg")
    ]


def test_the_command_prints_pupils_or_the_cause():
    shown = CliRunner().invoke(main, ["roster", "show", "-"], input="Name,Class\nTom Berg,4C")
    assert shown.stdout == "Tom Berg  4C\nPupils: 1\n"
    refused = CliRunner().invoke(main, ["roster", "show", "-"], input="%PDF-1.4")
    assert refused.exit_code == 1
    assert "This is a PDF" in refused.stderr


@needs_reference_data
def test_reference_files():
    expected = json.loads((DATA / "rosters" / "expected.json").read_text(encoding="utf-8"))
    paths = [path for path in (DATA / "rosters").iterdir() if path.suffix != ".json"]
    assert paths
    for path in paths:
        result = CliRunner().invoke(main, ["roster", "show", str(path), "--json"])
        assert [pupil["name"] for pupil in json.loads(result.stdout)] == expected, path.name
