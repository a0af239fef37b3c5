"""Minesweeper, battleships and Star Battle, beside solvers that try everything."""

import re
from itertools import permutations, product
from random import Random

import pytest

from puzzleswiss.genres import GENRES, regions, solver
from puzzleswiss.genres.battleships import BattleshipsPuzzle
from puzzleswiss.genres.board import render
from puzzleswiss.genres.clued import Clued
from puzzleswiss.genres.formats import Refused, read_puzzles
from puzzleswiss.genres.geometry import neighbours
from puzzleswiss.genres.hints import rule_breakers
from puzzleswiss.genres.starbattle import StarBattlePuzzle
from tests.genres.samples import sample

MINES, SHIPS, STARS = (GENRES[key] for key in ("minesweeper", "battleships", "starbattle"))


def read(text):
    (result,) = read_puzzles(f"https://puzz.link/p?{text}")
    return result


def grown(size, rng):
    """Regions of all sizes, as many as the grid is wide."""
    owner = {cell: cell for cell in rng.sample(range(size**2), size)}
    while len(owner) < size**2:
        rim = [(at, new) for at in owner for new in neighbours(size, size)[at] if new not in owner]
        cell, new = rng.choice(rim)
        owner[new] = owner[cell]
    return regions.numbered([owner[cell] for cell in range(size**2)])


def agrees(genre, puzzle, right):
    """The search finds just these solutions, and no technique rules one out."""
    assert sorted(genre.solutions(puzzle, 9999)) == sorted(right)
    if right:
        logic = genre.logic(puzzle)
        solver.deduce(cells := list(logic.start), logic.techniques)
        for answer in right:
            assert all(mask >> int(value) & 1 for mask, value in zip(cells, answer, strict=True))
    return min(len(right), 2)


def test_minesweeper_finds_every_solution_and_no_other():
    rng, seen = Random(1), set()
    for _ in range(60):
        clues = list(MINES.generate(4, "medium", rng).cells[:12])
        for cell in range(12):  # The last row is gone, so some numbers are now too large.
            if rng.random() < 0.2:
                clues[cell] = rng.choice([-1, -1, 1, 2])
        right = [
            "".join(map(str, mines))
            for mines in product(*((0, 1) if clue is None else (0,) for clue in clues))
            if all(
                clue == sum(mines[b] for b in range(12) if touch(a, b, 4))
                for a, clue in enumerate(clues)
                if clue not in (None, -1)
            )
        ]
        seen.add(agrees(MINES, Clued(4, 3, tuple(clues)), right))
    assert seen == {0, 1, 2}


def touch(one, other, width):
    return abs(one // width - other // width) < 2 and abs(one % width - other % width) < 2


def test_star_battle_finds_every_solution_and_no_other():
    rng, seen = Random(1), set()
    skies = [
        [6 * row + column for row, column in enumerate(order)]
        for order in permutations(range(6))
        if all(abs(order[row] - order[row + 1]) > 1 for row in range(5))
    ]
    for _ in range(60):
        own = grown(6, rng)
        fitting = [stars for stars in skies if len({own[cell] for cell in stars}) == 6]
        right = ["".join("01"[cell in stars] for cell in range(36)) for stars in fitting]
        seen.add(agrees(STARS, StarBattlePuzzle(6, 1, own), right))
    assert seen == {0, 1, 2}


def fleets(lengths, placed=()):
    """Every way to lay them in four rows of four, as each ship cell's part."""
    if not lengths:
        yield dict(placed)
        return
    length = lengths[0]
    for cell, (step, first, last) in product(range(16), ((4, 1, 2), (1, 3, 4))):
        body = range(cell, cell + step * length, step)
        fits = (cell % 4 if step == 1 else cell // 4) + length <= 4
        if fits and not any(touch(own, other, 4) for own in body for other, _ in placed):
            parts = [first, *[5] * (length - 2), last] if length > 1 else [6]
            yield from fleets(lengths[1:], (*placed, *zip(body, parts, strict=True)))


@pytest.mark.parametrize("lengths", [(3, 2, 1), (2, 2, 1), (3, 1, 1)])
def test_battleships_finds_every_solution_and_no_other(lengths):
    def facts(parts):
        lines = [range(at, 16, 4) for at in range(4)] + [range(at, at + 4) for at in (0, 4, 8, 12)]
        counts = [sum(cell in parts for cell in line) for line in lines]
        return (*counts, *(parts.get(cell, 0) for cell in range(16)))

    def text(layout):
        return "".join("01"[part > 0] for part in layout[8:])

    rng, seen, layouts = Random(1), set(), sorted(set(map(facts, fleets(lengths))))
    for _ in range(40):
        one, other = rng.sample(layouts, 2)
        clues = [count if rng.random() < 0.5 else None for count in one[:8]]
        clues += [
            rng.choice([own, own, theirs, -1]) if rng.random() < 0.1 else None
            for own, theirs in zip(one[8:], other[8:], strict=True)
        ]
        right = [
            text(layout)
            for layout in layouts
            if all(c in (None, f) or (c == -1 and f) for c, f in zip(clues, layout, strict=True))
        ]
        puzzle = BattleshipsPuzzle(tuple(clues[:4]), tuple(clues[4:8]), tuple(clues[8:]), lengths)
        seen.add(agrees(SHIPS, puzzle, right))
        for tried in (text(one), text(other), f"{rng.getrandbits(16) & rng.getrandbits(16):016b}"):
            values = list(map(int, tried))
            if all(values[cell] == value for cell, value in SHIPS.fixed(puzzle).items()):
                assert SHIPS.check(puzzle, tried) == (tried in right)
    assert seen == {0, 1, 2}


@pytest.mark.parametrize(
    ("text", "entries", "marked"),
    [
        ("mines/3/2/1k", ".1.1..", {1, 3}),
        ("mines/3/2/1k", ".11...", set()),
        ("starbattle/4/4/1/he08mo", "......1..1......", {6, 9}),
        ("battleship/4/4/nv/2/21o/11g", "1....1..........", {0, 5}),
        ("battleship/4/4/nv/2/21o/11g", "111.............", {0, 1, 2}),
        ("battleship/4/4/nv/2/21o/11g", "1.1.............", set()),
    ],
)
def test_clashes(text, entries, marked):
    found = read(text)
    assert rule_breakers(found.genre, found.puzzle, entries) == marked


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("mines/3/2/9k", "mistyped"),
        ("mines/3/2/1k1", "mistyped"),
        ("starbattle/4/4/1/he08m", "mistyped"),
        ("starbattle/4/4/4/he08mo", "variant"),
        ("starbattle/4/3/1/0000", "variant"),
        ("battleship/4/4/nv", "mistyped"),
        ("battleship/4/4/nv/2/21o", "mistyped"),
        ("battleship/4/4/nv//p", "variant"),
        ("battleship/4/4/nv/1/22u", "variant"),
        ("battleship/4/4/nv/1/31k", "variant"),
        ("battleship/4/4/nv/1/b1vvg", "variant"),
        ("battleship/4/4/nv/100" + "/11g" * 100, "variant"),
    ],
)
def test_a_link_that_cannot_be_played_is_refused(text, reason):
    assert isinstance(result := read(text), Refused) and reason in str(result.error)


def test_an_upright_ship_in_a_fleet_is_the_same_ship():
    assert read("battleship/4/4/nv/2/11g/12o").puzzle == read("battleship/4/4/nv/2/21o/11g").puzzle


def test_a_question_mark_is_explained_only_where_there_is_one():
    said = [MINES.rules_for(read(f"mines/3/2/{body}").puzzle)[2] for body in ("1.j", "1k")]
    assert ["question mark" in rule for rule in said] == [True, False]


def test_too_few_regions_leave_no_solution():
    assert STARS.solutions(read("starbattle/4/4/1/000000").puzzle) == []


def test_a_board_with_two_stars_says_so():
    puzzle = sample("starbattle", 9, "medium")
    assert STARS.solution(puzzle).count("1") == 18
    assert "2 stars" in str(STARS.rules_for(puzzle)[0]) and "2 stars" in render(STARS.board(puzzle))


def test_ships_take_their_shapes_only_where_the_board_cannot_change():
    puzzle = SHIPS.parse(SHIPS.example)
    solved, empty = SHIPS.board(puzzle, SHIPS.solution(puzzle)), SHIPS.board(puzzle)
    assert render(solved).count("<circle") == 5 and "<circle" not in render(empty)
    assert render(solved).count("V0h-15z") == 5  # Each of its cells reaches out to the next.
    live = (re.sub(" checked", "", render(board, playable=True)) for board in (solved, empty))
    assert len(set(live)) == 1
