import io
from base64 import b64decode
from datetime import date
from random import Random

import pytest
from openpyxl import Workbook
from PIL import Image

from puzzleswiss.services.bank import bank, pictures, questions
from tests.browser import words
from tests.command import on_config
from tests.questions import ANSWER, SHOWS, TEXT, WHY, add, choose, picture
from tests.storage.sites import all_rows, new_config


@pytest.fixture
def teacher(school):
    return school.teacher()


@pytest.fixture
def saved(school):
    who = school.organiser()
    return lambda: school.call(lambda: list(map(questions.question_of, bank.items_of(who))))


def decoded(question):
    return b64decode(question.picture.partition(",")[2])


def edit(teacher):
    return teacher.open("/teacher/bank").follow("Edit the question")


def read(teacher, source):
    teacher.open("/teacher/bank").follow("Add a question").follow("Import questions")
    field = {"text": source} if isinstance(source, str) else {"file": (io.BytesIO(source), "q")}
    return teacher.press("Preview", **field)


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_a_refused_form_keeps_its_words_and_its_picture(teacher, saved):
    assert "The answer is missing" in add(teacher, answers=" \n").text
    assert "Describe the picture" in teacher.press("Save", answers="1", description="").text
    teacher.press("Save", description=SHOWS)

    [question] = saved()
    assert (question.text, question.explanation) == (TEXT, WHY)
    assert Image.open(io.BytesIO(decoded(question))).size == (300, 200)
    assert "already in your puzzle bank" in add(teacher, answers="1").text
    assert "too long" in add(teacher, text="x" * 2001).text
    assert "Too many" in add(teacher, answers="\n".join(map(str, range(21)))).text


def test_a_stale_edit_changes_only_its_own_fields(school, teacher, saved):
    add(teacher, text="One\r\nTwo")
    stale = edit(school.teacher())
    edit(teacher).press("Save", text="Three", remove_picture="y")
    stale.press("Save", text="One\r\nTwo", answers="7\r\nseven")

    assert [(q.text, q.answers, q.picture) for q in saved()] == [("Three", ("7", "seven"), "")]


@pytest.mark.both_databases
def test_only_a_round_that_has_not_opened_follows_the_bank(school, teacher):
    add(teacher)
    played, coming = school.contest(2), school.contest(2)
    for contest in (played, coming):
        choose(teacher, contest)
    played.start()
    edit(teacher).press("Save", answers="9")
    edit(teacher).follow("Delete").press("Delete")

    assert played.state.latest.puzzle.answers == (ANSWER,)
    assert coming.start().state.latest.puzzle.answers == ("9",)
    assert coming.state.latest.puzzle.picture


def test_a_photograph_is_upright_light_and_without_metadata(teacher, saved):
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x013B: "Ms Secret"})
    noise = Image.frombytes("RGB", (1500, 1000), Random(1).randbytes(4_500_000))
    add(teacher, picture=picture(noise, "JPEG", exif=exif, comment="Ms Secret"))

    data = decoded(saved()[0])
    stored = Image.open(io.BytesIO(data))
    assert stored.width < stored.height <= 1000
    assert len(data) <= 100_000
    assert b"Secret" not in data
    assert not stored.getexif()


@pytest.mark.parametrize(
    ("mode", "colour", "grey"), [("RGBA", 0, 255), ("I;16", 0x4000, 64), ("1", 0, 0)]
)
def test_a_picture_keeps_its_look(mode, colour, grey):
    url = pictures.data_url(picture(Image.new(mode, (2, 2), colour))[0].read())
    assert Image.open(io.BytesIO(b64decode(url.partition(",")[2]))).getpixel((0, 0)) == (grey,) * 3


def test_bad_pictures_are_refused(teacher, saved):
    for data in (b"<svg onload='x'/>", picture()[0].read()[:200], b""):
        assert "cannot be read" in add(teacher, picture=(io.BytesIO(data), "a.png")).text
    for large in (picture(Image.new("1", (7300, 7300))), (io.BytesIO(bytes(20_000_001)), "a.png")):
        assert "too large" in add(teacher, picture=large).text
    assert saved() == []


@pytest.mark.parametrize("kind", ["sqlite", "postgresql"])
def test_a_picture_comes_back_from_a_backup(school, teacher, saved, kind, request, tmp_path):
    add(teacher)
    target = new_config(request, kind, tmp_path / "new")
    assert on_config(school.runtime.config, "backup", tmp_path / "saved").exit_code == 0
    assert on_config(target, "restore", tmp_path / "saved").exit_code == 0

    [item] = all_rows(target)["bank_item"]
    assert decoded(questions.question_of(item)) == decoded(saved()[0]) != b""


def test_a_worksheet_keeps_the_answers_for_its_last_sheet(teacher):
    add(teacher)
    sheet, answers = edit(teacher).follow("Print").page.select(".worksheet")

    assert TEXT in words(sheet)
    assert sheet.img["alt"] == SHOWS
    assert [ANSWER in words(each) for each in (sheet, answers)] == [False, True]
    assert WHY in words(answers)


LONG = "كم، " + "word, " * 80 + "end?"


@pytest.mark.parametrize(
    "source",
    [
        f'{LONG}\t0.75 | most\n"Two\nlines"\t12\tWhy',
        f'1;{LONG};"0.75\nmost"\r\n2;"Two\r\nlines";12;Why'.encode("utf-16"),
        f'Quiz\n\nNr,Antwort,Antwort 2,Frage,Erklärung\n1,0.75,most,"{LONG}"\n'
        '2,12,,"Two\nlines",Why'.encode(),
        workbook(
            ["Question", "Correct answer", "Other answer", "Wrong answer", "Explanation"],
            [LONG, 0.7500000000000001, "most", 3],
            ["Two\nlines", 12.0, None, 4, "Why"],
        ),
    ],
    ids=["pasted", "numbered", "headed", "workbook"],
)
def test_a_spreadsheet_is_imported(teacher, saved, source):
    assert "Left out" not in read(teacher, source).text
    teacher.press("Save")

    assert [(q.text, q.answers, q.explanation) for q in saved()] == [
        (LONG, ("0.75", "most"), ""),
        ("Two\nlines", ("12",), "Why"),
    ]
    assert "already in your puzzle bank" in read(teacher, source).text


@pytest.mark.parametrize("made", [date(2027, 3, 4), "04-Mar", "04. Mrz", "3/4/2027", "Mar-45"])
def test_a_fraction_that_became_a_date_waits_to_be_mended(teacher, saved, made):
    read(teacher, workbook(["Share?", made], ["Half?", "1/2"], ["No answer?"]))
    assert teacher.text.count("looks like a date") == 1
    assert len(teacher.page.select("[name=item][checked]")) == 1
    assert "Line 3 : The answer is missing." in teacher.text

    teacher.press("Edit the question").press("Save", answers="3/4").press("Save")
    assert [question.answers for question in saved()] == [("3/4",), ("1/2",)]


def test_what_is_no_table_or_too_long_is_said(teacher):
    assert "No table was found" in read(teacher, picture()[0].read()).text
    assert "empty" in read(teacher, "").text
    rows = "\n".join(f"Number {number}?\t{number}" for number in range(1001))
    assert "Line 1001 : Reading stopped here" in read(teacher, rows).text


def test_a_guessed_encoding_is_not_called_left_out(teacher):
    text = read(teacher, "¿Capital de Perú?;Lima".encode("cp1252")).text
    assert "was read as" in text and "Left out" not in text
