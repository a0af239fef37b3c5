from itertools import product
from random import Random

import pytest

from puzzleswiss.genres import GENRES, PuzzleError
from puzzleswiss.genres.clued import Clued
from puzzleswiss.genres.formats import Refused, read_puzzles

GENRE = GENRES["slitherlink"]


@pytest.mark.parametrize(
    ("shape", "cells", "entries", "is_right"),
    [
        pytest.param((2, 2), "3...", "11 11 00  101 000", True, id="one loop"),
        pytest.param((2, 2), "3...", "11 11 ..  1.1 ...", True, id="no crosses"),
        pytest.param((2, 2), "2...", "11 11 00  101 000", False, id="a number is not met"),
        pytest.param((2, 2), "0...", "00 00 00  000 000", False, id="no loop"),
        pytest.param((2, 2), "....", "11 10 00  101 000", False, id="a gap"),
        pytest.param((2, 2), "....", "11 11 00  111 000", False, id="a fork"),
        pytest.param((2, 2), "....", "10 11 01  110 011", False, id="touching at a dot"),
        pytest.param((3, 2), "......", "101 101 000  1111 0000", False, id="two loops"),
    ],
)
def test_the_rules(shape, cells, entries, is_right):
    assert GENRE.check(Clued(*shape, cells), entries.replace(" ", "")) == is_right


def test_no_technique_loses_a_solution_of_any_small_grid():
    empty = Clued(3, 2, "......")
    # A loop is the rim of the cells inside it.
    rims = [GENRE.solution(Clued(3, 2, "." * at + "4" + "." * (5 - at))) for at in range(6)]
    drawings = (
        "".join(
            str(sum(int(rim[side]) * n for rim, n in zip(rims, inside, strict=True)) % 2)
            for side in range(17)
        )
        for inside in product((0, 1), repeat=6)
    )
    loops = [drawing for drawing in drawings if GENRE.check(empty, drawing)]
    assert len(loops) == 40
    rng = Random(1)
    for _ in range(150):
        puzzle = Clued(3, 2, "".join(rng.choices("......0122333", k=6)))
        right = {loop for loop in loops if GENRE.check(puzzle, loop)}
        assert set(GENRE.solutions(puzzle, 99)) == right
        assert len(right) < 2 or GENRE.grade(puzzle) is None


def test_both_texts_are_read_and_variants_are_refused():
    text = "loopy:3x2t0de:3b3b\nhttps://puzz.link/p?slither/3/2/88c\npuzz.link/p?slither/f/3/2/88c"
    tatham, link, variant = read_puzzles(text)
    assert GENRE.write_id(tatham.puzzle) == "3x2t0:3b3b"
    assert GENRE.solutions(link.puzzle) == ["10101011111111001"]
    assert isinstance(variant, Refused) and "variant" in str(variant.error)
    with pytest.raises(PuzzleError, match="variant"):
        GENRE.read_id("3x2t1:3b3b")
