from itertools import islice
from random import Random

import pytest

from puzzleswiss import go
from puzzleswiss.genres import GENRES
from puzzleswiss.genres.copies import copy_pairs, rival_copy
from puzzleswiss.genres.go import puzzle_from_problem
from puzzleswiss.genres.kinds import PuzzleKind

GO = GENRES["go"]


def go_problem(lines):
    (problem,) = go.find_problems(go.parse("(;SZ[5]AB[ba]AW[da])"))
    return puzzle_from_problem(problem, to_move="B", lines=lines)


def duels(genre, puzzle):
    for first in (1, 2):
        for pair in islice(copy_pairs(genre, puzzle, first), 8):
            yield [genre.copy_for(puzzle, number) for number in pair]


@pytest.mark.parametrize("key", GENRES)
def test_opponents_answers_differ(key):
    genre, rng = GENRES[key], Random(1)
    for _ in range(4):
        puzzle = genre.parse(PuzzleKind.nearest(key, 0, "easy").generate(rng))
        for one, other in duels(genre, puzzle):
            assert not genre.check(other, genre.solution(one))


@pytest.mark.parametrize("lines", ["C2", "B2", "B2\nD2", "C3 A1 C2"])
def test_a_go_answer_on_a_line_of_symmetry(lines):
    for one, other in duels(GO, go_problem(lines)):
        assert GO.solution(one).split()[::2] != GO.solution(other).split()[::2]
        assert one.answers().isdisjoint(other.answers())


def test_a_puzzle_whose_answer_cannot_differ_is_never_made(monkeypatch):
    centre, side = go_problem("C3"), go_problem("C2")
    assert rival_copy(GO, centre) is None
    made = iter([centre, side])
    monkeypatch.setattr(GO, "generate", lambda *_: next(made))
    assert PuzzleKind("go", 9, "easy").generate(Random()) == GO.dump(side)


@pytest.mark.parametrize("key", GENRES)
def test_answers_differ_wherever_the_dealing_starts(key):
    genre = GENRES[key]
    puzzle = genre.parse(PuzzleKind.nearest(key, 0, "easy").generate(Random(2)))
    for first in range(999_983, 1_000_000):
        one, other = (genre.copy_for(puzzle, n) for n in next(copy_pairs(genre, puzzle, first)))
        assert not genre.check(other, genre.solution(one))


def test_a_long_run_of_copies_with_one_answer_is_not_dealt(monkeypatch):
    left, right = go_problem("B2"), go_problem("D2")
    monkeypatch.setattr(GO, "copy_for", lambda _, number: right if number == 3 else left)
    assert set(islice(copy_pairs(GO, left, 50), 30)) == {(0, 3)}


def test_a_large_field_uses_pairs_again():
    sudoku = GENRES["sudoku"]
    pairs = list(islice(copy_pairs(sudoku, sudoku.parse(sudoku.example), 1), 1000))
    assert len(pairs) == 1000 and len(set(pairs)) <= 20
