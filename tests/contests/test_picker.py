from xml.etree import ElementTree

import pytest

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.worker.jobs import stock
from tests.browser import words
from tests.school import TestContest
from tests.solving import work_off

NEW = "/teacher/contests/new"
REDRAW = "Show the choices for this"


def opened(school, teacher):
    return TestContest(school, int(teacher.path.rpartition("/")[2]))


def plan_of(contest):
    return PuzzlePlan.from_data(contest.state.contest.puzzle_plan)


def ticked(teacher, name):
    return [box["value"] for box in teacher.page.select(f"[name={name}][checked]")]


def test_every_genre_has_a_small_picture_under_its_family(school):
    teacher = school.teacher().open(NEW)
    tiles = teacher.page.select(".families .pick")
    assert {tile.input["value"] for tile in tiles} == {k for k, g in GENRES.items() if g.offers}
    for tile in tiles:
        picture = teacher.client.get(tile.img["src"]).data
        assert len(list(ElementTree.fromstring(picture).iter())) > 10 and len(picture) < 20_000


def test_without_script_a_button_shows_the_ticked_puzzles_sizes(school):
    teacher = school.teacher().open(NEW).press(REDRAW, name="Cup", genre="tents", size="9")
    assert (teacher.status, teacher.path, ticked(teacher, "size")) == (200, NEW, [""])
    teacher.press("Open the lobby", size="7", level="medium")
    assert opened(school, teacher).state.contest.name == "Cup"
    assert plan_of(opened(school, teacher)).kind(1, 1).key == "tents-7-medium"


def test_the_usual_mix_follows_the_age_until_a_tick_is_changed(school):
    teacher = school.teacher().open(NEW).press(REDRAW, is_mix="y")
    assert len(ticked(teacher, "genre")) == 3
    assert ticked(teacher.press(REDRAW, age="7-9"), "genre") == ["sudoku", "nonogram"]
    assert "Tick at least one" in teacher.press("Open the lobby", genre=None).text
    teacher.press(REDRAW, genre=["akari", "tents", "go"]).press("Open the lobby", age="13+")
    assert plan_of(opened(school, teacher)).genres == ("akari", "tents", "go")


def test_the_youngest_get_two_genres_from_one_tick(school):
    teacher = school.teacher().open(NEW).press("Open the lobby", is_mix="y", age="7-9")
    assert plan_of(opened(school, teacher)).genres == ("sudoku", "nonogram")


def test_the_automatic_puzzle_suits_the_round_and_says_how_long_it_takes(school):
    teacher = school.teacher()
    teacher.open("/teacher/contests/sizes?genre=sudoku&age=10-12&size=&level=&round_minutes=2")
    assert (
        words(teacher.page.select_one("#picker-outcome")) == "Sudoku · 4×4 · Easy · about 1 minute"
    )
    contest = opened(school, teacher.open(NEW).press("Open the lobby", rounds="1"))
    for minutes, size in (("5", "6×6"), ("12", "9×9")):
        teacher.open(f"{contest.url}/settings").press("Save changes", round_minutes=minutes)
        work_off(school, stock)
        row = teacher.open(f"{contest.url}/puzzles").row("Round 1")
        assert f"Sudoku · {size} · Easy about" in words(row)


@pytest.mark.parametrize(
    ("size", "level", "kind"),
    [
        (None, None, "6-easy"),
        (9, None, "9-easy"),
        (None, "hard", "6-hard"),
        (9, "ladder", "9-easy"),
    ],
)
def test_a_stored_plan_keeps_its_meaning_when_the_form_is_saved(school, size, level, kind):
    stored = {"genres": ["sudoku"], "age": "10-12", "size": size, "level": level}
    contest = school.contest(puzzle_plan=stored)
    school.teacher().open(f"{contest.url}/settings").press("Save changes", round_minutes="30")
    assert plan_of(contest) == PuzzlePlan.from_data(stored)
    assert plan_of(contest).kind(1, 3, 1_800_000).key == f"sudoku-{kind}"


def test_a_worksheet_and_the_bank_use_the_picker_and_the_estimate(school):
    teacher = school.teacher().open("/teacher/worksheets")
    assert "does not exist" in teacher.press("Make a worksheet", size="4", level="hard").text
    teacher.press("Make a worksheet", genre="akari", size="5", level="easy", count="1")
    assert teacher.page.select(".worksheet [aria-label=Akari]")
    teacher.open("/teacher/bank/add").press("Preview", text="12.4..1..1..4..1").press("Save")
    assert "about 1 minute" in teacher.open("/teacher/bank").text
