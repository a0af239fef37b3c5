"""Rectangular grids, whose cells are numbered from 0 in reading order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import groupby, pairwise
from typing import NamedTuple, TypeVar

T = TypeVar("T")
Line = tuple[int, ...]


@cache
def rows(width: int, height: int) -> tuple[Line, ...]:
    return tuple(tuple(range(y * width, (y + 1) * width)) for y in range(height))


@cache
def columns(width: int, height: int) -> tuple[Line, ...]:
    return tuple(tuple(range(x, width * height, width)) for x in range(width))


@cache
def neighbours(width: int, height: int) -> tuple[Line, ...]:
    """For each cell, the cells that share a side with it."""
    return tuple(
        tuple(
            (y + dy) * width + x + dx
            for dx, dy in ((0, -1), (-1, 0), (1, 0), (0, 1))
            if 0 <= x + dx < width and 0 <= y + dy < height
        )
        for y in range(height)
        for x in range(width)
    )


@cache
def linked(width: int, height: int) -> tuple[list[tuple[int, int]], list[tuple[int, int]]]:
    """The pairs of cells side by side, and those one above the other, each in reading order."""
    across = [pair for row in rows(width, height) for pair in pairwise(row)]
    return across, [(cell, cell + width) for cell in range(width * (height - 1))]


def stretches(lines: Sequence[Line], is_white: Sequence[bool]) -> list[Line]:
    """Each unbroken run of white cells in these lines."""
    runs = (run for line in lines for run in groupby(line, is_white.__getitem__))
    return [tuple(cells) for white, cells in runs if white]


@dataclass(frozen=True)
class Turn:
    """A way to turn or mirror a grid: flip it, then perhaps swap its rows with its columns.

    Methods take the width and height from before the turn.
    """

    flip_x: bool
    flip_y: bool
    transpose: bool

    def shape(self, width: int, height: int) -> tuple[int, int]:
        return (height, width) if self.transpose else (width, height)

    def cell(self, cell: int, width: int, height: int) -> int:
        """Where a cell ends up."""
        y, x = divmod(cell, width)
        if self.flip_x:
            x = width - 1 - x
        if self.flip_y:
            y = height - 1 - y
        return x * height + y if self.transpose else y * width + x

    def grid(self, values: Sequence[T], width: int, height: int) -> tuple[T, ...]:
        """One value per cell, moved along with the cells."""
        moved = list(values)
        for cell, value in enumerate(values):
            moved[self.cell(cell, width, height)] = value
        return tuple(moved)

    def margins(self, columns: Sequence[T], rows: Sequence[T]) -> list[tuple[T, ...]]:
        """One value per column and one per row, moved along with the lines."""
        both = [
            tuple(columns[:: -1 if self.flip_x else 1]),
            tuple(rows[:: -1 if self.flip_y else 1]),
        ]
        return both[::-1] if self.transpose else both


#: The first changes nothing, and the first four keep rows as rows.
TURNS = tuple(
    Turn(flip_x, flip_y, transpose)
    for transpose in (False, True)
    for flip_x, flip_y in ((False, False), (True, True), (True, False), (False, True))
)


class Spot(NamedTuple):
    """A place on a board, in half cells. Boards draw clues at spots, and steps name them so.

    The first cell is at (1, 1), its right side at (1, 2) and the corner below that at (2, 2).
    Margins are at -1 and at twice the height or width, plus 1. A cage is at its first cell.
    """

    row: int
    column: int

    @classmethod
    def of_cell(cls, row: int, column: int) -> "Spot":
        """Counted from 0. A margin is row or column -1, or one past the last."""
        return cls(2 * row + 1, 2 * column + 1)
