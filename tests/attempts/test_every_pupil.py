"""What screen readers, old browsers and other keyboards need, as far as no browser is needed."""

import re
from random import Random

import pytest
from bs4 import BeautifulSoup

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.geometry import neighbours
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.desk import controls
from puzzleswiss.web.fragments import board

STRINGS_AND_PATTERNS = re.compile(r""""[^"\n]*"|'[^'\n]*'|(?<=[ (!])/[^ /\n][^/\n]*/""")
NEWER_THAN_ES5 = re.compile(
    r"=>|`|\.\.\.|\?\.|\?\?|\*\*|,\s*\)|\b(let|const|class|async|await|yield|import|of)\b"
    r"|\b(Promise|fetch|Map|Set|Symbol)\b"
    r"|\.(includes|startsWith|endsWith|closest|find|from|assign|append|remove)\("
)


def cell_labels(school, key, puzzle):
    """The label of each open cell, by its place in the grid."""
    with school.app.test_request_context():
        page = BeautifulSoup(board(GENRES[key], puzzle, "", True), "html.parser")
    return {
        int(control["name"][1:]): (control.find_parent(role="radiogroup") or control)["aria-label"]
        for control in page.select("td input")
    }


def example(key):
    return GENRES[key].parse(GENRES[key].example)


def numbers(label):
    return [int(number) for number in re.findall(r"\d+", label)]


def test_our_script_has_no_syntax_or_method_newer_than_es5(school):
    script = school.browser().client.get("/static/site.js").text
    assert "addEventListener" in script
    assert not NEWER_THAN_ES5.search(STRINGS_AND_PATTERNS.sub("0", script))


@pytest.mark.parametrize("key", [key for key in GENRES if key != "go"])
def test_a_cells_label_gives_its_row_and_column(school, key):
    puzzle = GENRES[key].generate(min(GENRES[key].offers), "easy", Random(1))
    labels = cell_labels(school, key, puzzle)
    assert labels
    assert len(set(labels.values())) == len(labels)
    for slot, label in labels.items():
        row, column = (max(1, (place + 1) // 2) for place in GENRES[key].spots(puzzle)[slot])
        assert re.search(rf"[Rr]ow {row}, column {column}\.", label)


CLUES = {
    "skyscrapers": lambda puzzle, cell: [
        clue
        for side, line in enumerate([cell % puzzle.size] * 2 + [cell // puzzle.size] * 2)
        if (clue := puzzle.clues[side * puzzle.size + line])
    ],
    "calcudoku": lambda puzzle, cell: [puzzle.cages[puzzle.cage_numbers[cell]].target],
    "hitori": lambda puzzle, cell: [puzzle.numbers[cell]],
    "akari": lambda puzzle, cell: [
        int(puzzle.cells[at])
        for at in neighbours(puzzle.width, puzzle.height)[cell]
        if puzzle.cells[at].isdigit()
    ],
    "nonogram": lambda puzzle, cell: [
        *puzzle.rows[cell // puzzle.width],
        *puzzle.columns[cell % puzzle.width],
    ],
    "tents": lambda puzzle, cell: [
        puzzle.rows[cell // puzzle.width],
        puzzle.columns[cell % puzzle.width],
        puzzle.trees_beside(cell),
    ],
}


@pytest.mark.parametrize("key", CLUES)
def test_a_cells_label_ends_with_its_clues(school, key):
    labels = cell_labels(school, key, example(key))
    clues = {cell: CLUES[key](example(key), cell) for cell in labels}
    assert any(clues.values())
    for cell, label in labels.items():
        assert numbers(label)[::-1][: len(clues[cell])] == clues[cell][::-1], label


@pytest.mark.parametrize("key", ["sudoku", "skyscrapers"])
def test_the_rules_name_the_puzzles_own_digits(school, key):
    for age in ("7-9", "13+"):
        plan = PuzzlePlan(genres=(key,), age=age).as_data()
        pupil = school.contest(players=2, puzzle_plan=plan).start().pupil("P1")
        digits = f"1 to {GENRES[key].presets[age][0]}"
        assert digits in pupil.text and digits in pupil.press("Start").text


def test_a_futoshiki_cells_label_gives_its_signs(school):
    puzzle = example("futoshiki")
    for cell, label in cell_labels(school, "futoshiki", puzzle).items():
        assert label.count("Larger") == sum(cell == larger for larger, _ in puzzle.signs)
        assert label.count("Smaller") == sum(cell == smaller for _, smaller in puzzle.signs)


@pytest.mark.parametrize("digits", ["٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹", "０１２３４５６７８９"])
def test_codes_are_read_in_any_digits(school, monkeypatch, digits):
    monkeypatch.setattr("puzzleswiss.services.codes.ALPHABET", "3479")
    contest, as_typed = school.contest(players=1), str.maketrans("0123456789", digits)
    home = school.browser().open("/")
    home.press("Continue", code=contest.state.contest.code.translate(as_typed))
    assert "What is your name?" in home.text
    home.open("/").press("Continue", code=contest.player("P1").code.translate(as_typed))
    assert "You are in, P1!" in home.text


@pytest.mark.parametrize("name", ["ليلى", "علی‌رضا", "Мар’яна", "美咲", "प्रिया", "น้ำฝน", "Nguyễn"])
def test_a_name_in_any_script_is_kept(school, name):
    pupil = school.browser().open("/").press("Continue", code=school.contest().state.contest.code)
    assert name in pupil.press("Join", name=name).page.h1.text


def test_a_round_that_is_held_is_not_about_to_start(school):
    contest = school.contest(players=2, rounds=2).start()
    contest.wait_for_close()
    pupil = contest.pupil("P1")
    assert "Round 2 is about to start" in pupil.open("/rules").text
    school.call(controls.hold, contest.id, school.act())
    assert "about to start" not in pupil.reload().text


def test_a_name_keeps_its_own_direction_inside_a_sentence(school):
    pupil = school.contest(players=1).pupil("P1")
    for path in ("/play", "/not-me"):
        assert pupil.open(path).page.select_one("h1 bdi").text == "P1"
