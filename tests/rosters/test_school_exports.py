import json

import pytest
from click.testing import CliRunner

from puzzleswiss.cli import main
from puzzleswiss.rosters import read_roster
from tests.reference_data import DATA, needs_reference_data


def placed(text):
    return [(pupil.name, pupil.class_name) for pupil in read_roster(text).pupils]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("{}. Klasse", "{}. Klasse"),
        ("Klasse {}b - Frau Ott", "{}b"),
        ("Klasse:;{}b", "{}b"),
        ("Klassenliste {}b (2026/27)", "{}b"),
        ("İO - 4. Sınıf / {} Şubesi Sınıf Listesi", "4. Sınıf {}"),
        ("{}. osztály", "{}. osztály"),
        ("{}th Grade", "{}th Grade"),
        ("Year {} Owls", "Year {} Owls"),
        ("Список учнів {}-А класу", "{}-А класу"),
        ("四年级{}班名单", "四年级{}班"),
        ("4학년 {}반", "4학년 {}반"),
        ("{}B", "{}B"),
        ("{}. Klasse;;;Frau Ott", "{}. Klasse"),
        ("Classe de CM{}", "CM{}"),
        ("{}. Mannschaft", "{}. Mannschaft"),
        ("Owls {}", "Owls {}"),
    ],
)
@pytest.mark.parametrize("gap", ["", ";;\n", "Total: 1;;\n"])
def test_stacked_classes_are_named_by_their_titles(title, name, gap):
    text = f"{title.format(4)}\nNr;Vorname;Nachname\n1;Ida;Falk\n{gap}"
    text += f"{title.format(5)}\nNr;Nachname;Vorname;Geschlecht\n1;Roth;Ben;m"
    assert placed(text) == [("Ida Falk", name.format(4)), ("Ben Roth", name.format(5))]


def test_ordinal_titles_among_numbered_names():
    text = "3. Klasse\n1. Ida Falk\n2. Rang Li\n4. Klasse\n1. Ben Roth"
    assert placed(text) == [
        *(("Ida Falk", "3. Klasse"), ("Rang Li", "3. Klasse"), ("Ben Roth", "4. Klasse"))
    ]


def test_a_year_and_a_letter_make_one_class():
    assert placed("Sınıf;Şube;Adı\n4;A;Gül\n4;B;Ali") == [("Gül", "4-A"), ("Ali", "4-B")]


def test_any_title_names_a_class_when_each_block_has_one():
    assert placed("Owls\nName\nAl\n\nWrens\nName\nBo") == [("Al", "Owls"), ("Bo", "Wrens")]
    assert placed("Name\nAl\n\nHill School\nName\nBo") == [("Al", None), ("Bo", None)]


def test_the_last_pupil_of_a_page_is_no_title():
    text = "Name;Notes\nIda Falk;x\nBen Roth\nName;Notes\nAl Day;y"
    assert placed(text) == [("Ida Falk", None), ("Ben Roth", None), ("Al Day", None)]


@pytest.mark.parametrize(
    ("text", "name", "class_name"),
    [
        ("学号,学生姓名,性别,班级\n7,赵一,女,二班", "赵一", "二班"),
        ("座號,姓,名,性別\n7,林,怡君,女", "林怡君", None),
        ("学年,組,出席番号,氏　名,ふりがな,性別\n4,2,7,山田 花,やまだ はな,女", "山田 花", "4-2"),
        ("姓,名,性別\n山田,花,女", "山田 花", None),
        ("학년,반,번호,성명,성별\n4,2,7,한지민,여", "한지민", "4-2"),
        ("7,赵一,女", "赵一", None),
    ],
)
def test_east_asian_lists(text, name, class_name):
    assert placed(text) == [(name, class_name)]


@pytest.mark.parametrize(
    ("text", "given", "family"),
    [
        ("Adı;Soyadı\nAli;KILIÇ", "Ali", "Kılıç"),
        ("Ayşe IŞIKLI", "Ayşe", "Işıklı"),
        ("Adı;Soyadı\nAli;İNCİ", "Ali", "İnci"),
        ("Nom;Prénom\nPETIT;Luc", "Luc", "Petit"),
        ("Name\nde la Cruz, Ana Sofía", "Ana Sofía", "de la Cruz"),
    ],
)
def test_the_halves_of_a_name(text, given, family):
    [pupil] = read_roster(text).pupils
    assert (pupil.name, pupil.given, pupil.family) == (f"{given} {family}", given, family)


def test_each_row_left_out_has_its_reason():
    text = "Hill School\nName,Role,Status\nAl Day\nBo Li,teacher\nCy Ng,,left\n"
    text += '"Student, Test"\nTotal: 4'
    assert [str(notice) for notice in read_roster(text).left_out] == [
        "Row 1 (Hill School) was left out: it is above the headings.",
        "Row 4 (Bo Li) was left out: the role is not a pupil’s.",
        "Row 5 (Cy Ng) was left out: the status says that they have left.",
        "Row 6 (Student, Test) was left out: it is a test account.",
        "Row 7 (Total: 4) was left out: it does not look like a name.",
    ]


def test_the_command_takes_an_encoding():
    command = ["roster", "show", "-", "--encoding", "iso-8859-2"]
    assert "Ana Šimić" in CliRunner().invoke(main, command, "Ana Šimić".encode("l2")).stdout


@needs_reference_data
def test_reported_class_lists():
    cases = json.loads((DATA / "reported" / "cases.json").read_text(encoding="utf-8"))
    cases = [case for case in cases if "roster" in (case["command"] or ())]
    assert cases
    for case in cases:
        pupils = read_roster((DATA / "reported" / case["file"]).read_bytes()).pupils
        expected = case["expect"].get("any_of", [case["expect"]])[0]
        assert [pupil.name for pupil in pupils] == expected["names"], case["file"]
        classes = list(dict.fromkeys(pupil.class_name for pupil in pupils))
        groups = [classes.index(pupil.class_name) for pupil in pupils]
        assert groups == expected.get("class_groups", groups), case["file"]
