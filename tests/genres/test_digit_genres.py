from itertools import permutations
from random import Random

import pytest

from puzzleswiss.genres import GENRES, PuzzleError
from puzzleswiss.genres.latin import square

SUDOKU = GENRES["sudoku"]
SMALL = SUDOKU.parse("2x2:1_2a4b1b1b4b1")


@pytest.mark.parametrize("typed", ["3", " 3 ", "٣", "３", "३", "\u200f۳", "3\u00a0"])
def test_a_digit_of_any_script_is_accepted(typed):
    entered = SUDOKU.enter(SMALL, "", {"c2": typed})
    assert (entered.entries, entered.notice) == ("..3.............", None)


@pytest.mark.parametrize("typed", ["5", "0", "34", "x", "<b>"])
def test_unusable_input_is_named_and_the_rest_is_kept(typed):
    entered = SUDOKU.enter(SMALL, "", {"c2": "3", "c5": typed})
    assert entered.entries == "..3............."
    assert str(entered.notice) == "Row 2, column 2 needs one number from 1 to 4."


def test_a_cell_that_is_not_posted_keeps_its_entry():
    assert SUDOKU.enter(SMALL, "..3.............", {"c4": "3"}).entries == "..3.3..........."


def test_givens_cannot_be_overwritten():
    assert SUDOKU.enter(SMALL, "", {"c0": "2"}).entries == ""
    assert not SUDOKU.check(SMALL, "2143432112343412")


def test_a_whole_year_group_gets_different_sudoku_with_the_same_boxes():
    puzzle = SUDOKU.generate(6, "easy", Random(1))
    copies = {SUDOKU.copy_for(puzzle, number) for number in range(500)}
    assert len(copies) == 500
    assert {copy.box_width for copy in copies} == {3}


@pytest.mark.parametrize("key", ["skyscrapers", "futoshiki", "calcudoku"])
def test_turned_copies_have_different_answers(key):
    genre = GENRES[key]
    for seed in range(30):
        puzzle = genre.generate(4, "easy", Random(seed))
        assert len({genre.solution(genre.copy_for(puzzle, number)) for number in range(8)}) == 8


def latin_squares_of_four():
    grids = [()]
    for _ in range(4):
        grids = [
            grid + row
            for grid in grids
            for row in permutations((1, 2, 3, 4))
            if all(digit not in grid[x::4] for x, digit in enumerate(row))
        ]
    return ["".join(map(str, grid)) for grid in grids]


@pytest.mark.parametrize(
    ("key", "game_id"),
    [
        ("sudoku", "2x2:1n2"),
        ("skyscrapers", "4:2///3//2///////3///"),
        ("futoshiki", "4:0R,0,0,0,0,0D,0,0,0,0R,0,0,0,0,0,0U,"),
        ("calcudoku", "4:l_12,a10a10m24m24"),
    ],
)
def test_the_solver_finds_exactly_what_the_checker_accepts(key, game_id):
    genre = GENRES[key]
    puzzle = genre.parse(game_id)
    accepted = [
        grid
        for grid in latin_squares_of_four()
        if genre.check(puzzle, grid)
        and all(grid[cell] == str(digit) for cell, digit in genre.fixed(puzzle).items())
    ]
    assert len(accepted) > 1
    assert sorted(genre.solutions(puzzle, limit=1000)) == accepted


def test_a_naked_pair_clears_the_rest_of_its_row():
    grid = square(4)
    cells = grid.start([0] * 16)
    cells[0] = cells[1] = 0b00110
    assert grid.sets(cells)
    assert cells[:5] == [0b00110, 0b00110, 0b11000, 0b11000, 0b11110]


def test_an_x_wing_clears_its_columns():
    grid = square(4)
    cells = grid.start([0] * 16)
    for cell in (2, 3, 6, 7):
        cells[cell] &= ~0b10
    assert grid.x_wing(cells)
    assert [cell for cell in range(16) if cells[cell] & 0b10] == [0, 1, 4, 5, 10, 11, 14, 15]


def test_a_huge_cage_is_still_solved():
    calcudoku = GENRES["calcudoku"]
    assert len(calcudoku.solutions(calcudoku.parse("4:l_12,a10a10a10a10"))) == 2
    assert calcudoku.solutions(calcudoku.parse("4:l_12,a10a10a10a11")) == []


@pytest.mark.parametrize(
    ("key", "game_id", "reason"),
    [
        ("sudoku", "2x2x:p", "variant"),
        ("sudoku", "3x3k:zzzc,a", "variant"),
        ("sudoku", "5j:y,a", "variant"),
        ("sudoku", "4x4:a", "from 3 to 9"),
        ("sudoku", "2x2:5o", "mistyped"),
        ("sudoku", "3x3db#123", "random seed"),
        ("skyscrapers", "4:1/2/3", "mistyped"),
        ("futoshiki", "3a:0,0,0,0,0,0,0,0,0,", "variant"),
        ("futoshiki", "3:0,0,0R,0,0,0,0,0,0,", "mistyped"),
        ("calcudoku", "4:l_12,a10a10a10s1", "mistyped"),
        ("calcudoku", "2x2:p", "not a game ID"),
    ],
)
def test_an_unusable_id_is_refused_with_its_reason(key, game_id, reason):
    with pytest.raises(PuzzleError, match=reason):
        GENRES[key].parse(game_id)
