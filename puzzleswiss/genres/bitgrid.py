"""Sets of cells as the bits of one number, so that a technique can treat all cells at once."""

from collections.abc import Iterable
from functools import cached_property, lru_cache, reduce
from operator import or_
from random import Random
from typing import NamedTuple

from puzzleswiss.genres import geometry
from puzzleswiss.genres.solver import bits


def bit_set(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def any_of(cells: int, rng: Random) -> int:
    """One of the cells, as a set of its own."""
    return rng.choice(list(bits(cells)))


def at_least_two(sets: Iterable[int]) -> int:
    """The cells that are in two or more of the sets."""
    once = twice = 0
    for cells in sets:
        twice |= once & cells
        once |= cells
    return twice


class BitGrid:
    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.all = (1 << width * height) - 1
        self.rows = [bit_set(line) for line in geometry.rows(width, height)]
        self.columns = [bit_set(line) for line in geometry.columns(width, height)]
        self.edge = self.rows[0] | self.rows[-1] | self.columns[0] | self.columns[-1]
        self._not_left = self.all & ~self.columns[0]
        self._not_right = self.all & ~self.columns[-1]

    def side_steps(self, cells: int) -> tuple[int, int, int, int]:
        """The cells moved one step left, right, up and down."""
        return (
            cells >> 1 & self._not_right,
            cells << 1 & self._not_left,
            cells >> self.width,
            cells << self.width & self.all,
        )

    def corner_steps(self, cells: int) -> tuple[int, int, int, int]:
        """The cells moved one step along each diagonal."""
        left, right, _, _ = self.side_steps(cells)
        width = self.width
        return left >> width, right >> width, left << width & self.all, right << width & self.all

    def beside(self, cells: int) -> int:
        left, right, up, down = self.side_steps(cells)
        return left | right | up | down

    def diagonal_to(self, cells: int) -> int:
        first, second, third, fourth = self.corner_steps(cells)
        return first | second | third | fourth

    def touching(self, cells: int) -> int:
        return self.beside(cells) | self.diagonal_to(cells)

    @cached_property
    def rings(self) -> list[int]:
        """For each cell, the cells that touch it."""
        return [self.touching(1 << cell) for cell in range(self.all.bit_length())]

    def flood(self, seeds: int, within: int, *, diagonally: bool = False) -> int:
        """The cells of ``within`` that steps inside it can reach from the seeds."""
        step = self.diagonal_to if diagonally else self.beside
        while (grown := seeds | step(seeds) & within) != seeds:
            seeds = grown
        return seeds

    def is_connected(self, cells: int) -> bool:
        return self.flood(cells & -cells, cells) == cells


bit_grid = lru_cache(maxsize=64)(BitGrid)


class Bar(NamedTuple):
    """Cells side by side, the cells that touch them, and the line that they are in."""

    body: int
    halo: int
    line: int


@lru_cache(maxsize=64)
def bars(grid: BitGrid, length: int) -> list[Bar]:
    """All of this length, each once."""
    found = []
    for line in grid.columns + grid.rows * (length > 1):
        cells = list(bits(line))
        for body in (sum(cells[at : at + length]) for at in range(len(cells) - length + 1)):
            found.append(Bar(body, grid.touching(body) & ~body, line))
    return found
