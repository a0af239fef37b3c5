"""Masyu, bridges and shikaku: their rules, their solvers beside trying everything, their texts."""

from itertools import product
from random import Random

import pytest

from puzzleswiss.genres import GENRES, PuzzleError
from puzzleswiss.genres.clued import Clued
from puzzleswiss.genres.formats import Refused, read_puzzles, verify
from puzzleswiss.genres.hints import hint, rule_breakers
from puzzleswiss.genres.lessons import guide, lesson

MASYU, BRIDGES, SHIKAKU = (GENRES[key] for key in ("masyu", "bridges", "shikaku"))
RING = "11 00 11  101 101"


@pytest.mark.parametrize(
    ("text", "entries", "is_right"),
    [
        pytest.param("pearl:3x3:BWg", RING, True, id="both pearls"),
        pytest.param("pearl:3x3:Wh", RING, False, id="turning at a white"),
        pytest.param("pearl:3x3:aBg", RING, False, id="straight through a black"),
        pytest.param("pearl:3x3:dWd", RING, False, id="a pearl left out"),
        pytest.param("pearl:3x3:Bh", "11 11 00  101 000", False, id="a short arm"),
        pytest.param("pearl:5x2:aWh", "1111 1111  10001", True, id="one bend beside a white"),
        pytest.param("pearl:5x2:bWg", "1111 1111  10001", False, id="no bend beside a white"),
        pytest.param("pearl:4x2:h", "101 101  1111", False, id="two loops"),
        pytest.param("pearl:3x3:i", "00 00 00  000 000", False, id="no loop"),
        pytest.param("bridges:3x3:2a2c2a2", RING, True, id="a ring of bridges"),
        pytest.param("bridges:3x3:2a2c2a2", "22 00 22  000 000", False, id="two groups"),
        pytest.param("bridges:3x3:2a2c2a2", "11 00 00  101 101", False, id="too few"),
        pytest.param("bridges:3x3:2a2c2a?", "22 00 11  101 101", False, id="too many"),
        pytest.param("bridges:3x3:2a2c2a2", "10 00 11  101 101", False, id="half a bridge"),
        pytest.param("bridges:3x3:??a?a?a?a", "10 11 00  110 010", False, id="a crossing"),
        pytest.param("bridges:2x2:1?b", "1 0  00", True, id="islands side by side"),
        pytest.param("rect:3x2:2c4a", "10 10  000", True, id="two rectangles"),
        pytest.param("rect:3x2:2c?a", "1. 1.  ...", True, id="any area"),
        pytest.param("rect:3x2:2c4a", "10 10  001", False, id="a stray border"),
        pytest.param("rect:3x2:2c2a", "11 11  000", False, id="no number"),
        pytest.param("rect:3x2:6c6a", "00 00  000", False, id="two numbers"),
        pytest.param("rect:3x2:3c3a", "01 10  010", False, id="bent"),
        pytest.param("rect:3x2:3c3a", "10 10  000", False, id="wrong areas"),
    ],
)
def test_the_rules(text, entries, is_right):
    (found,) = read_puzzles(text)
    assert found.genre.check(found.puzzle, entries.replace(" ", "")) == is_right


def assert_solves_to(genre, puzzle, right):
    assert sorted(genre.solutions(puzzle, 9999)) == sorted(right), puzzle
    assert len(right) < 2 or genre.grade(puzzle) is None


def test_no_technique_loses_a_small_masyus_solution():
    rng, empty = Random(1), Clued(4, 4, "." * 16)
    loops = MASYU.solutions(empty, 9999)
    assert len(set(loops)) == 213  # the cycles of a 4×4 grid graph
    for _ in range(60):
        puzzle = Clued(4, 4, "".join(rng.choices(".WB", (20, 3, 1), k=16)))
        assert_solves_to(MASYU, puzzle, [loop for loop in loops if MASYU.check(puzzle, loop)])


def test_no_technique_loses_a_small_bridges_solution():
    rng, solvable = Random(1), 0
    for _ in range(80):
        puzzle = Clued(3, 3, "".join(rng.choices("........1223????", k=9)))
        fixed, followers = BRIDGES.fixed(puzzle), BRIDGES.followers(puzzle)
        lanes = [f"c{slot}" for slot in range(12) if slot not in {*fixed, *followers}]
        if len(lanes) <= 5:
            forms = (dict(zip(lanes, n, strict=True)) for n in product("012", repeat=len(lanes)))
            tries = (BRIDGES.enter(puzzle, "", form).entries.ljust(12, ".") for form in forms)
            right = [each.replace(".", "0") for each in tries if BRIDGES.check(puzzle, each)]
            assert_solves_to(BRIDGES, puzzle, right)
            solvable += bool(right)
    assert solvable > 10


def test_no_technique_loses_a_small_shikakus_solution():
    rng = Random(1)
    # A 3×3 grid can be cut into rectangles in 322 ways, and each has its own top left cells.
    corners = [Clued(3, 3, (-1, *cells)) for cells in product((None, -1), repeat=8)]
    cuts = {cut for puzzle in corners for cut in SHIKAKU.solutions(puzzle, 9999)}
    assert len(cuts) == 322
    for _ in range(60):
        puzzle = Clued(3, 3, tuple(rng.choices((None, -1, 2, 3, 4), (12, 4, 1, 1, 1), k=9)))
        assert_solves_to(SHIKAKU, puzzle, [cut for cut in cuts if SHIKAKU.check(puzzle, cut)])


def test_a_single_bridge_that_must_be_doubled_is_no_mistake():
    puzzle = BRIDGES.parse(BRIDGES.example)
    entries = BRIDGES.enter(puzzle, "", {"c1": "1"}).entries
    assert entries.startswith("111.") and not rule_breakers(BRIDGES, puzzle, entries)
    while given := hint(BRIDGES, puzzle, entries):
        assert not given.is_mistake
        entries = given.entries
    assert entries.startswith("222")


@pytest.mark.parametrize("genre", [BRIDGES, SHIKAKU])
def test_a_lesson_asks_only_for_lines(genre):
    for part in lesson(genre):
        solution, entries = genre.solution(part.puzzle), part.entries.replace("0", ".")
        while frame := guide(genre, part.puzzle, entries):
            asked = {at for at, mark in frame.marks.items() if mark == "decided"}
            assert asked and all(solution[at] not in ("0", entries[at]) for at in asked)
            entries = "".join(solution[at] if at in asked else e for at, e in enumerate(entries))


def test_a_wrong_bridge_is_marked_and_taken_back_whole():
    puzzle = BRIDGES.parse("4x3:1b3g2")
    entries = BRIDGES.enter(puzzle, "", {"c1": "2"}).entries
    assert rule_breakers(BRIDGES, puzzle, entries) == {0, 1, 2}
    assert set(hint(BRIDGES, puzzle, entries).entries) == {"."}


@pytest.mark.parametrize(
    ("link", "game_id"),
    [
        ("masyu/5/5/j000c0b10", "pearl:5x5dtn:BaWiWWdWaBbWa"),
        ("hashi/4/3/3h2j2g1g", "bridges:4x3i30e10m2d1:3b2d2a1a"),
        ("shikaku/3/2/2i4g", "rect:3x2e0.5a:2c4a"),
        ("shikaku/17/16/+110" + "z" * 13 + "q", "rect:17x16:272" + "z" * 10 + "k"),
    ],
)
def test_a_link_and_a_game_id_give_the_same_puzzle(link, game_id):
    first, second = read_puzzles(f"https://puzz.link/p?{link}\n{game_id}")
    assert first.puzzle == second.puzzle == first.genre.parse(first.genre.dump(first.puzzle))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("puzz.link/p?masyu/f/5/5/j000c0b10", "variant"),
        ("bridges:4x3m3:3b2d2a1a", "variant"),
        ("bridges:4x3m2L:3b2d2a1a", "variant"),
        ("puzz.link/p?masyu/5/5/j000c0b1", "missing"),
        ("puzz.link/p?hashi/4/3/3h2j2g1h", "missing"),
        ("rect:3x2:2c4", "missing"),
        ("rect:3x2:2c0a", "missing"),
        ("rect:51x2:2c4a", "from 2 to 50"),
    ],
)
def test_a_text_is_refused_with_its_reason(text, reason):
    (result,) = read_puzzles(text)
    assert isinstance(result, Refused) and reason in str(result.error)


def test_a_mistyped_island_is_seen_without_a_search():
    with pytest.raises(PuzzleError, match="no solution"):
        verify(BRIDGES, BRIDGES.parse("9x9:" + "3a3a3a3a3i" * 4 + "3a3a3a3a3"))


def test_a_shikaku_with_too_many_rectangles_is_refused(monkeypatch):
    monkeypatch.setattr("puzzleswiss.genres.shikaku.MOST_RECTANGLES", 100)
    with pytest.raises(PuzzleError, match="too long"):
        verify(SHIKAKU, SHIKAKU.parse("7x7:x?x"))


def test_a_masyu_too_small_for_tatham_is_written_as_a_link():
    assert MASYU.write_id(MASYU.parse("3x3:BWg")) == "https://puzz.link/p?masyu/3/3/l00"
