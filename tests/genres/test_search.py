"""Loose or impossible imports are judged within a small budget, whatever their size."""

from random import Random

import pytest

from puzzleswiss.genres import GENRES, solver
from puzzleswiss.genres.clued import Clued
from puzzleswiss.genres.solver import EITHER, Budget, Contradiction


def all_different(slots):
    def sweep(cells):
        settled = [(at, cells[at]) for at in slots if cells[at].bit_count() == 1]
        return any(solver.narrow(cells, to, ~v) for at, v in settled for to in slots if to != at)

    return sweep


def test_a_failure_is_not_repeated_under_every_guess_elsewhere():
    start = [EITHER] * 40 + [0b111] * 4
    found = solver.search(start, [all_different(range(40, 44))], lambda _: True, Budget(2000))
    assert list(found) == []


def test_new_starts_neither_lose_nor_repeat_a_solution():
    def thirds(cells):
        if solver.is_settled(cells) and sum(solver.values_of(cells)) % 3:
            raise Contradiction

    found = [tuple(values) for values in solver.search([EITHER] * 8, [thirds], lambda _: True)]
    assert len(found) == len(set(found)) == 1 + 56 + 28


@pytest.mark.parametrize("seed", range(4))
def test_bridges_whose_ends_cannot_pair_up(seed):
    """On a lattice, each bridge joins a dark island to a light one, as on a chessboard."""
    counts = Random(seed).choices([2, 3], k=25)
    counts[0] += sum(counts) % 2
    assert sum(counts[::2]) != sum(counts[1::2])
    rows = (".".join(map(str, counts[at : at + 5])) for at in range(0, 25, 5))
    puzzle = Clued(9, 9, ("." * 9).join(rows))
    assert GENRES["bridges"].solutions(puzzle, 2, Budget(100)) == []
