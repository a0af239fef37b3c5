"""Jigsaw, killer and kakuro, beyond what every genre promises."""

from dataclasses import replace
from itertools import product
from random import Random

import pytest

from puzzleswiss.genres import GENRES, regions
from puzzleswiss.genres.formats import Refused, read_puzzles
from puzzleswiss.genres.hints import rule_breakers, walkthrough
from puzzleswiss.genres.solver import deduce

JIGSAW, KILLER, KAKURO = (GENRES[key] for key in ("jigsaw", "killer", "kakuro"))
LINK = "https://puzz.link/p?kakuro/"


def read(text, key=None):
    (result,) = read_puzzles(text, key)
    return result


@pytest.mark.parametrize(
    ("body", "entries", "is_right"),
    [
        pytest.param("2/2/n4637", "1234", True, id="every sum"),
        pytest.param("2/2/n4637", "2134", False, id="only the sums across"),
        pytest.param("2/2/n4646", "2224", False, id="twins"),
        pytest.param("2/2/n-0--", "1221", True, id="no sums"),
        pytest.param("2/2/n----", "1123", False, id="twins without a sum"),
        pytest.param("2/2/n----", "122.", False, id="a gap without a sum"),
        pytest.param("3/2/k-5n--5-", "5.5123", True, id="a digit again in another run"),
    ],
)
def test_kakuro_rules(body, entries, is_right):
    assert KAKURO.check(read(LINK + body).puzzle, entries) == is_right


def test_a_cage_repeats_no_digit_even_across_boxes():
    answer = "1234341221434321"
    cages = regions.joined(16, [(1, 2), (2, 6), (6, 7)])
    totals = tuple(sum(int(answer[cell]) for cell in cage) for cage in regions.cells_of(cages))
    puzzle = replace(KILLER.parse(KILLER.example), cages=cages, totals=totals, givens=(0,) * 16)
    assert KILLER.parse(KILLER.dump(puzzle)) == puzzle
    assert rule_breakers(KILLER, puzzle, answer) == {1, 7}
    assert KILLER.solutions(puzzle) == []


def test_a_jigsaw_follows_its_own_boxes():
    puzzle = read("solo:4j:p,a_a__abab_bc").puzzle
    assert JIGSAW.check(puzzle, "3421214343121234")
    assert not JIGSAW.check(puzzle, "1234234134124123")


def test_a_sum_clashes_as_soon_as_it_is_used_up():
    puzzle = KAKURO.parse(KAKURO.example)
    assert rule_breakers(KAKURO, puzzle, "3...") == {0}
    assert rule_breakers(KAKURO, puzzle, "2...") == set()


def test_no_technique_loses_a_solution_of_a_small_kakuro():
    empty, rng = read(LINK + "2/2/n----").puzzle, Random(1)
    by_totals = {}
    for a, b, c, d in product(range(1, 10), repeat=4):
        if {a, d}.isdisjoint({b, c}):
            by_totals.setdefault((a + b, c + d, a + c, b + d), set()).add(f"{a}{b}{c}{d}")
    for totals in rng.sample(sorted(by_totals), 100):
        puzzle = replace(empty, totals=totals)
        assert set(KAKURO.solutions(puzzle, 99)) == by_totals[totals]
        assert (KAKURO.grade(puzzle) is None) == (len(by_totals[totals]) > 1)


@pytest.mark.parametrize("genre", [JIGSAW, KILLER, KAKURO], ids=lambda genre: genre.key)
def test_every_technique_keeps_the_answer_of_a_puzzle_with_several(genre):
    rng = Random(1)
    for _ in range(12):
        puzzle = genre.generate(6, "easy", rng)
        answer = genre.solution(puzzle)
        if genre is KAKURO:
            puzzle = replace(puzzle, totals=tuple(n * (rng.random() < 0.9) for n in puzzle.totals))
        else:
            puzzle = replace(puzzle, givens=tuple(n * (rng.random() < 0.4) for n in puzzle.givens))
        logic = genre.logic(puzzle)
        deduce(cells := list(logic.start), logic.techniques[::-1])
        assert all(mask >> int(digit) & 1 for mask, digit in zip(cells, answer, strict=True))


def test_the_first_steps_of_a_kakuro_are_told_as_a_child_would():
    steps = walkthrough(KAKURO, KAKURO.parse(KAKURO.example)).steps
    assert str(steps[0].text).startswith("Across needs 1 and 2. Down needs 1 and 3.")
    assert str(steps[-1].text).startswith("This sum is 7. Its other cells make ")


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("solo:2x2:1_2a4b1b1b4b1", "sudoku"),
        ("solo:2x2j:d2a4b3a2d,a_a__abab_bc", "jigsaw"),
        ("solo:4jdi:d2a4b3a2d,a_a__abab_bc", "jigsaw"),
        ("https://example.org/solo.html#2x2k:p%2Ca_________abdb_%2C5a6_8_6_9h6a", "killer"),
    ],
)
@pytest.mark.parametrize("chosen", [None, "sudoku", "killer"])
def test_an_id_of_solo_says_which_sudoku_it_is(text, key, chosen):
    assert read(text, chosen).genre.key == key
    assert read(text.removeprefix("solo:"), chosen or "jigsaw").genre.key == key


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("solo:4jk:p,a_a__abab_bc,5a6_8_6_9h6a", "variant"),
        ("solo:4jx:d2a4b3a2d,a_a__abab_bc", "variant"),
        ("solo:4j:p,a_________abdb_", "mistyped"),
        ("solo:4j:p,z", "mistyped"),
        ("solo:2x2k:p,a_________abdb_,5a6_8_6_9j", "mistyped"),
        ("solo:2x2k:p,a_________abdb_", "mistyped"),
        ("solo:3x4k:p,a,a", "from 3 to 9"),
        (LINK + "2/2/n463", "mistyped"),
        (LINK + "2/2/n46377", "mistyped"),
        (LINK + "2/2/o4637", "mistyped"),
        (LINK + "51/2/n4637", "from 2 to 50"),
    ],
)
def test_refusals_name_their_cause(text, reason):
    result = read(text)
    assert isinstance(result, Refused) and reason in str(result.error)
