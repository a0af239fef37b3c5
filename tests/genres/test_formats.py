import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzleswiss.genres import GENRES, PuzzleError
from puzzleswiss.genres.formats import MAX_BYTES, Budget, Found, Refused, read_puzzles, verify

LINE = "5......24...7.3.....85.916..9..356.11....42.......8..36..192....5...671242.35.896"
ANSWER = "579861324216743958348529167894235671135674289762918543687192435953486712421357896"
SMALL_ID = "2x2:1_2a4b1b1b4b1"
SMALL = "12.4..1..1..4..1"


def rows_of(cells, size=9):
    return [cells[at : at + size] for at in range(0, len(cells), size)]


def boxed(cells, bar, rule, gap="", edge=""):
    rows = [
        edge + bar.join(gap.join(box) for box in rows_of(row, 3)) + edge for row in rows_of(cells)
    ]
    return "\n".join([*rows[:3], rule, *rows[3:6], rule, *rows[6:]])


def starred(cells):
    return f" *-----------*\n{boxed(cells, '|', '|---+---+---|', edge='|')}\n *-----------*\n\n"


def spreadsheet(cells, separator, size=9):
    return "\n".join(separator.join(row).replace(".", "") for row in rows_of(cells, size))


def cells_of(results):
    return ["".join(str(digit or ".") for digit in found.puzzle.givens) for found in results]


GRID = "\n".join(rows_of(LINE))
PENCIL_MARKS = " *------------------*\n" + " | 12 345 6 | 7 89 12 | 345 67 8 |\n" * 9
FORMS = {
    "one line": LINE,
    "sdm": LINE.replace(".", "0") + "\r\n",
    "other blanks": LINE.replace(".", "X", 9).replace(".", "*", 9).replace(".", "_"),
    "rated": f"{LINE} # 1.2",
    "spaced line": " ".join(LINE),
    "autocorrected": LINE.replace("...", "…"),
    "other digits": LINE.translate(str.maketrans("123456789", "١٢٣٤٥٦٧٨٩")),
    "sdk": f"#AZoë\n#Dsee https://example.org/1\n{GRID}\n",
    "sdk with progress": f"[Puzzle]\n{GRID}\n[State]\n" + "\n".join(rows_of(ANSWER)),
    "ss": boxed(LINE, "|", "-" * 11),
    "old ss": GRID.replace(".", "X"),
    "ss clipboard": f"Simple Sudoku 4.2n\n{starred(LINE)}{starred(ANSWER)}{PENCIL_MARKS}",
    "qqwing csv": f"Puzzle,Solution,Givens,Difficulty,\n{LINE},{ANSWER},36,Simple,\n",
    "qqwing readable": boxed(LINE, " | ", "-------|-------|-------", " ") + "\nDifficulty: Easy",
    "bracketed title": f"[Easy]\n{GRID}",
    "decimal cells": re.sub(r"(\d)", r"\1.0", spreadsheet(LINE, ",")),
    "code fence": f"```\n{GRID}\n```",
    "titled": f"Grid 01\n{GRID}",
    "blank between bands": boxed(LINE, "  ", "", " "),
    "double spaced": GRID.replace("\n", "\n\n"),
    "dashes for blanks": boxed(LINE.replace(".", "-"), " ", "", " "),
    "nine-dash rules": boxed(LINE, "", "-" * 9),
    "box drawing": boxed(LINE, "│", "───┼───┼───"),
    "pasted cells": spreadsheet(LINE, "\t"),
    "csv cells": spreadsheet(LINE, ";") + "\n;;;;;;;;\n",
    "utf-16": GRID.encode("utf-16"),
    "bom and cr": GRID.replace("\n", "\r").encode("utf-8-sig"),
    "windows code page": f"#AZoë\n{GRID}".encode("cp1252"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_writing_a_sudoku_gives_the_same_puzzle(form):
    assert cells_of(read_puzzles(FORMS[form])) == [LINE]


def test_puzzles_after_a_progress_section_are_kept():
    assert cells_of(read_puzzles(f"{FORMS['sdk with progress']}\n{SMALL}")) == [LINE, SMALL]


def test_an_empty_row_is_not_taken_for_a_divider():
    cells = "." * 9 + LINE[9:]
    for text in (spreadsheet(cells, "\t"), "\n".join(rows_of(cells.replace(".", "-")))):
        assert cells_of(read_puzzles(text)) == [cells]


@pytest.mark.parametrize(
    "text",
    [
        SMALL,
        "\n".join(rows_of(SMALL, 4)),
        spreadsheet(SMALL, ",", 4),
        f"https://www.chiark.greenend.org.uk/~sgtatham/puzzles/js/solo.html#{SMALL_ID}",
        "solo.html#" + SMALL_ID.replace(":", "%3A"),
        f"solo:{SMALL_ID}",
        "https://puzz.link/p?sudoku/4/4/12g4h1h1h4h1",
        "Round 1, 12:30: <http://pzv.jp/p.html?sudoku_edit/4/4/12g4h1h1h4h1/>",
        "https://puzz.link/p?sudoku%2F4%2F4%2F12g4h1h1h4h1=&utm_source=mail",
    ],
)
def test_small_sudoku_and_links(text):
    assert cells_of(read_puzzles(text)) == [SMALL]


def test_formats_mix_and_a_bad_line_spoils_nothing_else():
    towers = GENRES["skyscrapers"].example
    text = "\n".join([LINE, "hello", f'"{towers}"', GRID, GRID, LINE[1:], f"solo.html#{SMALL_ID}"])
    results = read_puzzles(text, "skyscrapers")
    assert [(r.line, isinstance(r, Found) and r.genre.key) for r in results] == [
        (1, "sudoku"),
        (2, False),
        (3, "skyscrapers"),
        (4, "sudoku"),
        (13, "sudoku"),
        (22, False),
        (23, "sudoku"),
    ]


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        (SMALL_ID, 1, "Choose the kind"),
        ("solo.html#3x3db%23123", 1, "random seed"),
        ("https://puzz.link/p?sudoku/v:/4/4/v", 1, "variant"),
        ("https://puzz.link/p?slither/4/4/v", 1, "not supported"),
        ("https://puzz.link/p?sudoku/4/4/12g", 1, "missing"),
        ("https://puzz.link/p?sudoku/9999/9999/z", 1, "from 3 to 9"),
        ("https://example.org/puzzle", 1, "does not hold a puzzle"),
        (LINE + "1", 1, "has 82"),
        (LINE.replace(".", "o", 1), 1, "cannot hold “o”"),
        (GRID[:-10], 1, "9 by 8"),
        (GRID[:20] + GRID[21:], 3, "9 cells"),
        (SMALL.replace("4", "7"), 1, "1 to 4"),
        ("1" * 6000, 1, "too long"),
    ],
    ids=range(13),
)
def test_a_refusal_gives_the_line_and_the_reason(text, line, reason):
    refused, kept = read_puzzles(f"{text}\n\n{GRID}")
    assert isinstance(refused, Refused)
    assert (refused.line, reason in str(refused.error)) == (line, True)
    assert cells_of([kept]) == [LINE]


@pytest.mark.parametrize(
    "source", ["." * (MAX_BYTES + 1), "\n" * 60_000, b"PK\x03\x04\x14\0\0\0xl"], ids=range(3)
)
def test_a_huge_or_binary_file_is_refused_whole(source):
    with pytest.raises(PuzzleError):
        read_puzzles(source)


@given(
    st.lists(st.sampled_from([*"1.-|,\t\n\n *#:/?²[]", "....", "----", ",,,", "sudoku/4/4/", LINE]))
)
def test_no_text_crashes_the_reader(pieces):
    text = "".join(pieces)
    lines = [result.line for result in read_puzzles(text, "sudoku")]
    assert lines == sorted(lines)
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)


def verified(text, budget=None):
    (found,) = read_puzzles(text)
    return verify(found.genre, found.puzzle, budget)


def test_a_sound_puzzle_gets_its_level():
    assert (verified(SMALL), verified(LINE)) == ("easy", "medium")


@pytest.mark.parametrize(
    ("text", "budget", "reason"),
    [
        ("11" + "." * 79, None, "no solution"),
        ("." * 81, None, "several"),
        (ANSWER, None, "nothing left"),
        (LINE, Budget(steps=2), "too long"),
        (LINE, Budget(expired=lambda: True), "too long"),
    ],
    ids=range(5),
)
def test_an_unfit_puzzle_is_refused(text, budget, reason):
    with pytest.raises(PuzzleError, match=reason):
        verified(text, budget)
