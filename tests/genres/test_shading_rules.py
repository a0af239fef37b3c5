"""The checkers of the two-valued genres, and their solvers against trying every grid."""

from itertools import product
from random import Random

import pytest

from puzzleswiss.genres import GENRES, solver
from puzzleswiss.genres.binary import BinaryPuzzle
from puzzleswiss.genres.clued import Clued
from puzzleswiss.genres.hitori import HitoriPuzzle
from puzzleswiss.genres.nonogram import NonogramPuzzle, _try_every_way
from puzzleswiss.genres.solver import EITHER, OFF, ON, Budget, Contradiction, OutOfBudget
from puzzleswiss.genres.tents import TentsPuzzle


def binary(givens, width=4, unique=False):
    values = tuple(None if given == "." else int(given) for given in givens)
    return BinaryPuzzle(width, len(values) // width, values, unique)


def tents(picture, columns=None, rows=None):
    lines = picture.split()
    trees = tuple(symbol == "T" for symbol in "".join(lines))
    return TentsPuzzle(trees, columns or (None,) * len(lines[0]), rows or (None,) * len(lines))


STAIRS = NonogramPuzzle(((2,), (1,), (), (1,), (1,)), ((2, 1), (1, 1)))
OPEN = binary("." * 16)
CHEQUERED = "0101 1010 0101 1010"
NO_NUMBERS = HitoriPuzzle(3, 3, (0,) * 9)


@pytest.mark.parametrize(
    ("key", "puzzle", "right", "wrong"),
    [
        pytest.param("binary", OPEN, CHEQUERED, "0101 1010 0101 1001", id="uneven column"),
        pytest.param("binary", OPEN, CHEQUERED, "0100 1011 0101 1010", id="uneven row"),
        pytest.param("binary", OPEN, CHEQUERED, ".101 1010 0101 1010", id="blank is not 0"),
        pytest.param(
            "binary", binary("." * 12, 6), "001011 110100", "000111 111000", id="three across"
        ),
        pytest.param(
            "binary", binary("." * 12, 2), "01 01 10 01 10 10", "01 01 01 10 10 10", id="three down"
        ),
        pytest.param(
            "binary", binary("0" + "." * 15), ".101 1010 0101 1010", "1010 0101 1010 0101",
            id="given changed",
        ),
        pytest.param(
            "binary", binary("." * 16, unique=True), "0011 1100 0101 1010", CHEQUERED, id="twins"
        ),
        pytest.param("nonogram", STAIRS, "11.1. 1...1", "1..11 11...", id="wrong blocks"),
        pytest.param("nonogram", STAIRS, "11001 10010", "11001 10110", id="empty line shaded"),
        pytest.param(
            "nonogram", NonogramPuzzle(((1,),) * 4, ((2, 1), (1,))), "11.1 ..1.", "1.11 .1..",
            id="blocks out of order",
        ),
        pytest.param("akari", Clued(2, 2, "...."), "1. .1", "1. ..", id="dark cell"),
        pytest.param("akari", Clued(2, 2, "...."), "10 01", "11 00", id="lamps in sight"),
        pytest.param("akari", Clued(3, 2, ".B.BBB"), "1.1 ...", "1.. ...", id="wall shades"),
        pytest.param("akari", Clued(2, 2, "2..."), ".1 1.", ".. .1", id="too few lamps"),
        pytest.param("akari", Clued(2, 2, "0..."), ".. .1", ".1 1.", id="too many lamps"),
        pytest.param("tents", tents("T. ..", (1, 0)), ".. 1.", ".1 ..", id="column count"),
        pytest.param("tents", tents("T. ..", rows=(1, 0)), ".1 ..", ".. 1.", id="row count"),
        pytest.param("tents", tents("T. .."), ".1 ..", ".. .1", id="tent far from tree"),
        pytest.param("tents", tents("T.T ..."), "... 1.1", ".1. ...", id="tree without tent"),
        pytest.param("tents", tents("T.T ..."), "... 1.1", ".1. ..1", id="corners touch"),
        pytest.param(
            "tents", tents(".T.... ...T.T"), "1..... ..1.1.", "1.1... ....1.",
            id="every tent and tree has a neighbour, but no matching",
        ),
        pytest.param("hitori", HitoriPuzzle(2, 2, (1, 1, 2, 3)), "1. ..", ".. 1.", id="row repeat"),
        pytest.param("hitori", HitoriPuzzle(2, 2, (1, 2, 1, 3)), "1. ..", ".1 ..", id="repeat"),
        pytest.param("hitori", NO_NUMBERS, "1.1 ... ...", "11. ... ...", id="shaded neighbours"),
        pytest.param("hitori", NO_NUMBERS, "1.. .1. ...", "1.. .1. ..1", id="cut in two"),
    ],
)  # fmt: skip
def test_checker_rejects_each_kind_of_mistake(key, puzzle, right, wrong):
    assert GENRES[key].check(puzzle, right.replace(" ", ""))
    assert not GENRES[key].check(puzzle, wrong.replace(" ", ""))


def test_a_tent_may_stand_beside_another_tents_tree():
    assert GENRES["tents"].check(tents(".T.T .... T..."), "1.1. .... .1..".replace(" ", ""))
    assert GENRES["tents"].check(tents(".T.T. ....."), "..1.1 .....".replace(" ", ""))


def random_puzzle(key, rng):
    """Twelve cells with any number of solutions, far from what the generators make."""
    width, height = rng.choice([(6, 2), (2, 6)] if key == "binary" else [(4, 3), (3, 4), (6, 2)])
    if key == "binary":
        return binary(rng.choices("01.", (1, 1, 9), k=12), width)
    if key == "akari":
        return Clued(width, height, "".join(rng.choices(".B012", (20, 2, 1, 2, 1), k=12)))
    if key == "hitori":
        return HitoriPuzzle(width, height, tuple(rng.choices(range(5), k=12)))
    if key == "tents":
        counts = tuple(rng.choices([None, 0, 1], (4, 1, 2), k=width + height))
        trees = tuple(rng.random() < 0.2 for _ in range(12))
        return TentsPuzzle(trees, counts[:width], counts[width:])
    picture = "".join(rng.choices(" #", k=12))
    lines = [picture[x::width] for x in range(width)]
    lines += [picture[y * width : (y + 1) * width] for y in range(height)]
    clues = tuple(tuple(map(len, line.split())) for line in lines)
    return NonogramPuzzle(clues[:width], tuple(rng.sample(clues[width:], height)))


@pytest.mark.parametrize("key", ["binary", "nonogram", "akari", "tents", "hitori"])
def test_solver_and_techniques_lose_no_solution(key):
    genre, rng, counts = GENRES[key], Random(key), set()
    for _ in range(25):
        puzzle = random_puzzle(key, rng)
        fixed = genre.fixed(puzzle)
        grids = product(*([fixed[cell]] if cell in fixed else [0, 1] for cell in range(12)))
        every = [grid for grid in grids if genre.obeys_rules(puzzle, grid)]
        counts.add(min(len(every), 2))
        found = genre.solutions(puzzle, limit=4096)
        assert sorted(found) == ["".join(map(str, grid)) for grid in every]
        if every:
            logic = genre.logic(puzzle)
            cells = list(logic.start)
            solver.deduce(cells, logic.up_to("hard"))
            assert all(cells[at] >> value & 1 for grid in every for at, value in enumerate(grid))
    assert counts == {0, 1, 2}


@pytest.mark.parametrize("blocks", [(), (1,), (3,), (1, 1), (2, 1), (1, 1, 1), (2, 2), (3, 3)])
def test_nonogram_line_keeps_just_what_some_arrangement_allows(blocks):
    fitting = [
        line
        for line in map(bytes, product((OFF, ON), repeat=6))
        if tuple(len(run) for run in line.split(bytes([OFF])) if run) == blocks
    ]
    for marks in map(bytes, product((OFF, ON, EITHER), repeat=6)):
        allowed = [line for line in fitting if all(map(int.__and__, line, marks))]
        if allowed:
            expected = bytes(sum(set(values)) for values in zip(*allowed, strict=True))
            kept = dict(enumerate(marks))
            for finding in _try_every_way(blocks, marks):
                kept |= finding.keep
            assert bytes(kept.values()) == expected
        else:
            with pytest.raises(Contradiction):
                _try_every_way(blocks, marks)


def test_unique_rule_removes_solutions_with_twin_lines():
    genre = GENRES["binary"]
    loose = genre.solutions(OPEN, limit=100)
    strict = binary("." * 16, unique=True)
    assert len(loose) == 90
    kept = sorted(grid for grid in loose if genre.check(strict, grid))
    assert sorted(genre.solutions(strict, limit=100)) == kept != sorted(loose)


def test_search_of_a_large_grid_stops_at_its_budget():
    with pytest.raises(OutOfBudget):
        GENRES["hitori"].solutions(HitoriPuzzle(50, 50, (0,) * 2500), budget=Budget(steps=50))
