import io
import operator
import zipfile
from random import Random

import pytest
from sqlalchemy import select

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.models.bank import SgfFile
from puzzleswiss.models.base import db
from puzzleswiss.services.bank import bank_reading, uploads
from puzzleswiss.worker.jobs import stock
from tests.solving import solve, work_off

SUDOKU = "12.4..1..1..4..1"
POSITION = "(;SZ[5]AW[aa]AB[ba]"
PROBLEM = POSITION + "(;B[ab]C[Correct <b>well</b> done])(;B[cc];W[ab]C[It gets out]))"
UNMARKED = "(;SZ[5]AW[ee]AB[de](;B[ed])(;B[cc]))"
GAME = "(;SZ[9]PB[Ann]PW[Bo]RE[B+R];B[ba];W[aa];B[ab]TR[ba];W[ee];B[])"


@pytest.fixture
def teacher(school):
    return school.teacher()


def paste(teacher, text, **fields):
    return teacher.open("/teacher/bank").follow("Add puzzles").press("Preview", text=text, **fields)


def upload(teacher, name, data):
    data = data.encode() if isinstance(data, str) else data
    return paste(teacher, "", files=(io.BytesIO(data), name))


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def test_refusals_name_their_line_and_the_rest_is_kept(teacher):
    paste(teacher, "\r\n".join([SUDOKU, "11" + "." * 14, "1" + "." * 15, SUDOKU, "3x3#123"]))

    assert "Line 2 : This puzzle has no solution." in teacher.text
    assert "Line 3 : This puzzle has several solutions." in teacher.text
    assert "Line 4 : This repeats an earlier puzzle." in teacher.text
    assert "Line 5" in teacher.text
    assert len(teacher.page.select(".board")) == 1
    assert "not saved yet" in teacher.open("/teacher/bank").text
    assert "1 puzzle was saved" in teacher.follow("Preview").press("Save").text
    assert "Sudoku · 4×4 · Easy" in teacher.text


def test_a_double_is_refused_and_the_text_stays(teacher):
    paste(teacher, SUDOKU).press("Save")
    paste(teacher, "\n2x2:1_2a4b1b1b4b1", genre="sudoku")
    assert "Line 2 : This is already in your puzzle bank." in teacher.text
    assert "2x2:1_2a4b1b1b4b1" in teacher.page.textarea.text


def test_two_previews_of_one_puzzle_save_it_once(school, teacher):
    second = paste(school.teacher(), SUDOKU)
    paste(teacher, SUDOKU).press("Save")
    assert len(second.press("Save").page.select(".bank li")) == 1
    assert "already in your puzzle bank" in second.text


def test_saving_with_nothing_ticked_keeps_the_preview(teacher):
    assert "Tick at least one" in paste(teacher, SUDOKU).press("Save", item=None).text
    assert "1 puzzle was saved" in teacher.press("Tick all").press("Save").text


def test_a_worksheet_leaves_out_what_another_page_has_deleted(school, teacher):
    paste(teacher, f"{SUDOKU}\n1234..1..1..4..1").press("Save").follow("Tick all")
    school.teacher().open("/teacher/bank").follow("View or rename").follow("Delete").press("Delete")
    assert len(teacher.press("Print").page.select(".answers figure")) == 1


def test_a_file_of_100_lines(teacher):
    rng, sudoku = Random(1), GENRES["sudoku"]
    lines = ["".join(map(str, sudoku.generate(9, "easy", rng).givens)) for _ in range(100)]
    upload(teacher, "book.sdm", "\n".join(lines).encode("utf-16"))
    assert "100 puzzles were saved" in teacher.press("Save").text


def test_limits_of_time_and_count(teacher, monkeypatch):
    monkeypatch.setattr(uploads, "aside", operator.call)  # a child would keep the real limits
    monkeypatch.setattr(bank_reading, "MAX_PUZZLES", 1)
    paste(teacher, f"{SUDOKU}\n1234..1..1..4..1")
    assert "Line 2 : That is as much as can be read" in teacher.text
    monkeypatch.setattr(bank_reading, "MAX_PUZZLES", 9)
    monkeypatch.setattr(bank_reading, "SECONDS_FOR_ALL", -1)
    assert "Line 2 : That is as much" in paste(teacher, f"{SUDOKU}\n1234..1..1..4..1").text
    monkeypatch.setattr(bank_reading, "SECONDS_FOR_ONE", -1)
    assert "Line 1 : Solving this puzzle took too long." in paste(teacher, SUDOKU).text


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("empty.txt", b"", "No puzzles were found"),
        ("photo.png", b"\x89PNG\0\0\0x", "not a text file"),
        ("cut.zip", zipped({"a.sgf": PROBLEM})[:40], "could not be unpacked"),
        ("odd.zip", zipped({"a.sgf": PROBLEM}, zipfile.ZIP_BZIP2), "could not be unpacked"),
        ("many.zip", zipped({f"{n}.sgf": "" for n in range(1001)}), "up to 1000 files"),
        ("large.zip", zipped({"a.sgf": " " * 20_000_001}), "20 MB"),
        ("nested.zip", zipped({"in.zip": zipped({"a.sgf": PROBLEM})}), "not a text file"),
        ("list.docx", zipped({"[Content_Types].xml": "<a/>"}), "not a text file"),
        ("words.sgf", b"hello", "words.sgf"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_cannot_be_used(teacher, name, data, reason):
    assert reason in upload(teacher, name, data).page.select_one(".refusals").text


def test_a_zip_of_problems_and_games(teacher):
    files = {"10.sgf": GAME, "2.sgf": PROBLEM + UNMARKED, "__MACOSX/._2.sgf": "\0", "x.sgf": "no"}
    upload(teacher, "go.zip", zipped(files))

    marked, unmarked, game = teacher.page.select(".shelf li")
    assert "You are Black." in marked.text
    assert marked.select_one(".lines span").text == "A4"
    assert "does not say which line is right" in unmarked.text
    assert "Ann – Bo" in game.text
    assert len(teacher.page.select(".refusals li")) == 1
    assert "2 puzzles were saved" in teacher.press("Save").text  # not the unconfirmed one


def test_a_teacher_enters_an_answer_and_an_aim_and_pupils_play_it(school, teacher):
    upload(teacher, "bare.sgf", POSITION + ")").press("Save")
    assert "Needs an answer" in teacher.text
    contest = school.contest(players=2)
    assert "bare.sgf" not in teacher.open(contest.url + "/puzzles/1").text

    teacher.open("/teacher/bank").follow("View or rename").follow("Edit the answer")
    assert "already a stone on A5" in teacher.press("Confirm the answer", lines="A5").text
    teacher.press("Confirm the answer", lines="a4", aim="Black to <kill>")
    teacher.open(contest.url + "/puzzles/1").press("Choose")

    contest.start()
    for name in ("P1", "P2"):
        pupil = contest.pupil(name).press("Start")
        assert "You are Black. Black to <kill>" in pupil.text
    puzzle = contest.state.latest.puzzle_of(contest.player("P2").id)
    assert {copy.player for copy in puzzle.copies()} == {"B"}
    assert "Correct!" in solve(pupil, GENRES["go"], puzzle).text


def test_the_viewer_shows_variations_comments_and_captures(teacher):
    paste(teacher, PROBLEM).press("View or rename")
    assert "It gets out" in teacher.follow("C3").follow("Next").text
    teacher.follow("First").follow("A4")
    assert "Correct <b>well</b> done" in teacher.text
    assert "Captured by Black: 1." in teacher.text


def test_a_position_of_a_game_becomes_a_problem(teacher):
    upload(teacher, "club.sgf", GAME).press("Save").follow("View or rename")
    assert "Black passed." in teacher.follow("Last").text
    teacher.follow("First").follow("Next").follow("Next").press("Make a problem from this position")

    teacher.press("Confirm the answer", lines="A8", title="Corner").press("Save")

    assert "Right lines A8" in teacher.open(teacher.row("Corner · Go").a["href"]).text


def test_another_encoding_finds_the_answer_in_the_comments(teacher):
    text = "(;CA[windows-1251]SZ[5]AW[aa]AB[ba](;B[cc])(;B[ab]C[正解]))"
    upload(teacher, "cn.sgf", text.encode("gb18030")).press("View or rename")
    assert "正解" not in teacher.press("Read the file again", encoding="cp1252").follow("A4").text
    assert "Right lines C3" in teacher.text

    teacher.press("Read the file again", encoding="gb18030")

    assert "正解" in teacher.follow("A4").text
    assert "Right lines A4" in teacher.text
    assert teacher.press("Read the file again", encoding="utf-16").page.select_one(".note.bad")


def test_the_preview_reads_its_files_in_another_encoding(teacher):
    text = "(;CA[windows-1251]SZ[5]AW[aa]AB[ba](;B[cc])(;B[ab]C[正解]))"
    sound = "(;SZ[5]AW[ee]AB[de];B[ed]C[Très bien])"
    upload(teacher, "a.zip", zipped({"cn.sgf": text.encode("gb18030"), "fr.sgf": sound}))
    assert "Right lines C3" in teacher.text

    teacher.press("Save", encoding="gb18030")  # which shows the result before it saves

    assert "Right lines A4 正解" in teacher.text and "Très bien" in teacher.text
    assert "2 puzzles were saved" in teacher.press("Save").text


def test_ticks_outlast_editing_an_answer(teacher):
    paste(teacher, f"{SUDOKU}\n1234..1..1..4..1", files=(io.BytesIO(UNMARKED.encode()), "a.sgf"))
    second = teacher.row("Puzzle 2").input["value"]

    teacher.press("Edit the answer", item=second).press("Confirm the answer").press("Save")

    names = [label.text.split("·")[0].strip() for label in teacher.page.select(".bank label")]
    assert names == ["Puzzle 2", "a.sgf"]


def test_a_closed_preview_does_not_pretend_to_save(school, teacher):
    stale = school.teacher().open(paste(teacher, SUDOKU).path)
    teacher.press("Cancel")
    assert "already closed" in stale.press("Save").text


def test_pasted_puzzles_have_a_name_and_a_picture_and_can_be_renamed(teacher):
    paste(teacher, SUDOKU).press("Save")
    paste(teacher, "1234..1..1..4..1\nFriday: 12.43.1..1..4..1").press("Save")
    assert all(teacher.row(name).select(".board") for name in ("Puzzle 1", "Puzzle 2", "Friday"))

    assert "Please type a name" in teacher.follow("View or rename").press("Rename", title=" ").text
    assert "<Owls> · Sudoku" in teacher.press("Rename", title="<Owls>").follow("Back").text


def test_the_printed_go_answer_has_every_right_line_and_no_other_move(teacher):
    paste(teacher, POSITION + "(;B[ab]C[Correct])(;B[bb];W[ab];B[ac]C[Correct]))").press("Save")
    (answer,) = teacher.follow("Tick all").press("Print").page.select(".answers figure")
    assert [line.text for line in answer.select(".lines span")] == ["A4", "B4 A4 A3"]
    assert answer.select(".board p")[-1].text.split() == ["1", "A4"]


def test_cancelling_and_deleting_leave_no_file(school, teacher):
    upload(teacher, "a.sgf", PROBLEM).press("Cancel")
    upload(teacher, "b.sgf", GAME).press("Save")
    assert "Tick at least one" in teacher.press("Delete").text
    assert "Delete 1 puzzle?" in teacher.follow("Tick all").press("Delete").text
    teacher.press("Delete")
    assert school.call(lambda: db.session.scalars(select(SgfFile.id)).all()) == []


def test_a_bank_is_its_owners_alone(school, teacher):
    preview = upload(teacher, "a.sgf", PROBLEM).path
    item = teacher.press("View or rename").path
    ticked = {"item": item.rpartition("/")[2], "last": 999}
    query = f"?item={ticked['item']}"
    other = school.teacher("Other")

    for path in (item, item + "/answer", "/teacher/worksheets/bank" + query):
        assert other.open(path).status == 404
        assert school.browser().open(path).path.startswith("/sign-in")
    for action in ("", "/answer", "/problem", "/encoding"):
        assert other.post(item + action, node="1-root", encoding="utf-8").status == 404
    assert "a.sgf" not in other.open(preview).text
    assert "a.sgf" not in other.post(preview, **ticked).text
    other.post("/teacher/bank/delete" + query)
    assert "a.sgf" in teacher.open(preview).text


def test_a_worksheet_from_the_bank_has_its_answers_apart(teacher):
    paste(teacher, SUDOKU, files=(io.BytesIO(PROBLEM.encode()), "a.sgf")).press("Save")
    teacher.follow("Tick all").press("Print")

    sudoku, go, answers = teacher.page.select(".worksheet")
    assert "".join(sudoku.table.text.split()) == SUDOKU
    assert "".join(answers.table.text.split()) == "1234341221434321"
    assert "Check" not in go.text
    assert "A4" in answers.text


@pytest.mark.parametrize("kind", ["akari-5-easy", "tents-5-hard"])
def test_a_worksheet_of_new_puzzles(school, teacher, kind):
    teacher.open("/teacher/worksheets").press(
        "Make a worksheet", **KINDS[kind]._asdict(), count="8"
    )
    assert ("0 of 8" in teacher.text) == KINDS[kind].is_slow
    work_off(school, stock)
    boards = teacher.reload().page.select(".worksheet:not(.answers) .board")
    assert len(set(map(str, boards))) == len(teacher.page.select(".answers .board")) == 8
    assert teacher.open(f"/teacher/worksheets/new?kind={kind}&count=999").status == 400
