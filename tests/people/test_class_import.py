import json
from io import BytesIO

import pytest
from openpyxl import Workbook
from sqlalchemy.exc import OperationalError

from puzzleswiss.messages import UserError
from puzzleswiss.services.people import class_import, classes
from tests.class_lists import FOUR, codes, import_class, listed, preview
from tests.reference_data import DATA, needs_reference_data

SAMPLES = sorted(path for path in (DATA / "rosters").glob("*") if path.suffix != ".json")
EXPORT = (
    "Surname;First name;Class;Password\n"
    "Berg;Tom;5A;hunter2\nRoy;Mia;5A;swordfish\nAli;Mo;5B;sesame\nAli;Mo;5B;abracadabra\n"
)


@pytest.fixture
def teacher(school):
    return school.teacher()


def saved(school):
    """Each class's label, with its pupils' names."""

    def read():
        owned = classes.owned_by(school.organiser())
        return {
            classes.label_of(each): [pupil.name for pupil in classes.pupils_of(each.id)]
            for each, _ in owned
        }

    return school.call(read)


def box_of(teacher, name):
    return teacher.row(name).input["value"]


@needs_reference_data
@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.name)
def test_a_reference_file_gives_its_pupils_once_however_often_it_is_imported(school, teacher, path):
    expected = json.loads((DATA / "rosters" / "expected.json").read_text(encoding="utf-8"))
    for _ in range(2):
        preview(teacher, path.read_bytes()).press("Save the list")
        names = [name for names in saved(school).values() for name in names]
        assert sorted(sorted(n.casefold().removesuffix(" (2)").split()) for n in names) == sorted(
            sorted(name.casefold().split()) for name in expected
        )


def test_a_first_class_needs_only_names(school, teacher):
    teacher.follow("Classes").follow("Add a class").press("Preview", pasted=FOUR)
    assert saved(school) == {}
    assert "4 pupils are saved" in teacher.press("Save the list").text
    assert saved(school) == {"My class": FOUR.split("\n")}


def test_a_second_class_must_be_named(school, teacher):
    import_class(teacher)
    preview(teacher, "Tom Berg", class_name="").press("Save the list")
    assert teacher.status == 422 and "Please type a name" in teacher.text
    assert listed(teacher) == ["Tom Berg"]


def test_a_file_with_several_classes_keeps_namesakes_apart_and_nothing_else(school, teacher):
    preview(teacher, EXPORT.encode(), class_name="").press("Save the list")
    assert saved(school) == {"5A": ["Tom Berg", "Mia Roy"], "5B": ["Mo Ali", "Mo Ali (2)"]}
    for path in school.runtime.config.data_dir.rglob("*"):
        assert not path.is_file() or b"swordfish" not in path.read_bytes()


def test_each_sheet_of_a_workbook_is_a_class(school, teacher):
    book, file = Workbook(), BytesIO()
    for title, name in (("4C", "Tom Berg"), ("4D", "Mia Roy")):
        sheet = book.create_sheet(title)
        sheet.append(["Name"])
        sheet.append([name])
    book.save(file)
    preview(teacher, file.getvalue(), class_name="").press("Save the list")
    assert saved(school) == {"4C": ["Tom Berg"], "4D": ["Mia Roy"]}


def test_rows_and_whole_classes_can_be_left_out(school, teacher):
    preview(teacher, EXPORT, class_name="")
    second_class = teacher.page.select(".beside [name^=skip]")[1]["name"]
    mia = teacher.page.select(".ticks li input")[1]["name"]
    teacher.press("Save the list", **{mia: None, second_class: "on"})
    assert saved(school) == {"5A": ["Tom Berg"]}


def test_two_classes_given_one_name_are_joined(school, teacher):
    preview(teacher, EXPORT, class_name="")
    boxes = teacher.page.select("section input[type=text]")
    teacher.press("Save the list", **{box["name"]: "Year 5" for box in boxes})
    assert saved(school) == {"Year 5": ["Tom Berg", "Mia Roy", "Mo Ali", "Mo Ali (2)"]}


def test_columns_and_headings_can_be_corrected_but_are_never_saved_unseen(school, teacher):
    preview(teacher, "Uno,Dos\nBerg,Tom\nRoy,Mia\n".replace(",", "\t"))
    teacher.press("Save the list", column_0="family", column_1="given", header_row="0")
    assert "The list has changed" in teacher.text and saved(school) == {}
    assert listed(teacher) == ["Tom Berg", "Mia Roy"]
    teacher.press("Save the list")
    assert saved(school) == {"5B": ["Tom Berg", "Mia Roy"]}


def test_a_wrong_encoding_is_corrected_in_the_preview(school, teacher):
    preview(teacher, "Name\nAna Rěka".encode("cp1250"))
    assert "This file was read as" in teacher.text
    assert listed(teacher.press("Update the preview", encoding="cp1252")) == ["Ana Rìka"]
    teacher.press("Save the list", encoding="cp1250")
    assert listed(teacher) == ["Ana Rěka"] and saved(school) == {}
    teacher.press("Save the list")
    assert saved(school) == {"5B": ["Ana Rěka"]}


def test_names_pasted_beside_a_file_are_saved_too(school, teacher):
    teacher.open("/teacher/classes/import")
    teacher.press("Preview", pasted="Ivy Wu", file=(BytesIO(b"Berg, Tom"), "list"))
    teacher.press("Save the list")
    assert saved(school) == {"My class": ["Tom Berg", "Ivy Wu"]}


def test_every_row_left_out_is_listed(teacher):
    staff = "".join(f"Ann {letter}ell,teacher\n" for letter in "BCDFGHJKLMNP")
    preview(teacher, f"Name,Role\nTom Berg,student\n{staff}")
    assert teacher.text.count("was left out: the role is not a pupil’s") == 12


def test_the_column_just_chosen_takes_a_use_from_another(teacher):
    preview(teacher, "Name\tKnown as\nThomas Berg\tTom B\n")
    assert listed(teacher.press("Update the preview", column_1="full_name")) == ["Tom B"]


def test_a_layout_without_names_can_be_mended(teacher):
    preview(teacher, FOUR).press("Update the preview", column_0="")
    assert "No pupils’ names were found" in teacher.text
    assert len(listed(teacher.press("Update the preview", column_0="full_name"))) == 4


def test_importing_again_keeps_codes_and_the_teachers_own_names(school, teacher):
    class_id = import_class(teacher, "Zoe Roy\nMo Ali\nMo Ali\nTom Berg")
    teacher.open(teacher.row("Mo Ali (2)").select("a")[-1]["href"])
    teacher.press("Save changes", name="Little Mo")
    before = codes(school, class_id)

    teacher.follow("Update from a list").press("Preview", pasted="Mo Ali\nZoé Roy\nMo Ali\nIvy Wu")
    assert "Ivy Wu New" in teacher.text and "Not in this list" in teacher.text
    teacher.press("Save the list")
    after = codes(school, class_id)
    assert list(after) == ["Zoé Roy", "Mo Ali", "Little Mo", "Tom Berg", "Ivy Wu"]
    assert list(after.values())[:4] == list(before.values())


def test_a_leaver_is_deleted_only_when_ticked(school, teacher):
    import_class(teacher, "Tom Berg\nMia Roy\nIvy Wu")
    preview(teacher, "Ivy Wu").press("Save the list", leaver=box_of(teacher, "Tom Berg"))
    assert saved(school) == {"5B": ["Mia Roy", "Ivy Wu"]}


def test_classes_of_one_name_in_two_schools_stay_two(school, teacher):
    for _ in range(2):
        source = "Name,Class,School\nTom Berg,5B,Hill\nMia Roy,5B,Vale"
        preview(teacher, source, class_name="").press("Save the list")
    assert saved(school) == {"5B (Hill)": ["Tom Berg"], "5B (Vale)": ["Mia Roy"]}


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "Paste the names"),
        (b"", "empty"),
        (b"%PDF-1.7 ...", "PDF"),
        (b"x" * 5_000_001, "larger than 5 MB"),
        ("Name\n" + "Ann Lee\n" * 5001, "at most 5000 pupils"),
    ],
    ids=["nothing", "empty", "pdf", "large", "long"],
)
def test_a_list_that_cannot_be_used_says_why(school, teacher, source, cause):
    assert cause in preview(teacher, source).page.select_one(".note.bad").text
    assert saved(school) == {}


@pytest.mark.parametrize(
    "fields",
    [
        {"kept_file": "é"},
        {"pasted": "a\0b", "header_row": "-1", "column_0": "header_row"},
        {"pasted": "Tom Berg", "header_row": "9", "column_0": "given"},
    ],
)
def test_a_damaged_preview_saves_nothing(school, teacher, fields):
    assert teacher.post("/teacher/classes/import", save="1", **fields).status in (400, 422)
    assert saved(school) == {}


@pytest.mark.parametrize("failure", [UserError("No."), OperationalError("", (), OSError("full"))])
def test_an_import_that_fails_halfway_says_so_and_a_second_press_completes_it(
    school, teacher, monkeypatch, failure
):
    def fail_at_c(organiser_id, name, *more, create=classes.create):
        if name == "5C":
            raise failure
        return create(organiser_id, name, *more)

    monkeypatch.setattr(class_import, "PUPILS_IN_A_BATCH", 1)
    rows = [f"{name};5{letter}" for letter in "ABC" for name in ("Ada", "Tom")]
    preview(teacher, "\n".join(["First name;Class", *rows]).encode())
    with monkeypatch.context() as patch:
        patch.setattr(classes, "create", fail_at_c)
        assert "Classes saved so far: 2 of 3." in teacher.press("Save the list").text
    assert list(saved(school)) == ["5A", "5B"]
    assert "6 pupils are saved" in teacher.press("Save the list").text
    assert saved(school) == {name: ["Ada", "Tom"] for name in ("5A", "5B", "5C")}
    assert school.call(lambda: len(classes.all_pupils(school.organiser()))) == 6
