"""Where slots are, in the order of the entries, and what those places are called."""

from collections.abc import Container, Iterator
from functools import cache
from itertools import pairwise

from puzzleswiss.genres.geometry import Spot
from puzzleswiss.messages import N_, Message


@cache
def cells(width: int, height: int) -> tuple[Spot, ...]:
    return _spots(range(1, 2 * height, 2), range(1, 2 * width, 2))


@cache
def sides(width: int, height: int) -> tuple[Spot, ...]:
    """Every side of a cell, the rim included: the level ones, then the upright ones."""
    level = _spots(range(0, 2 * height + 1, 2), range(1, 2 * width, 2))
    return level + _spots(range(1, 2 * height, 2), range(0, 2 * width + 1, 2))


@cache
def links(width: int, height: int) -> tuple[Spot, ...]:
    """Between neighbouring cells: those side by side, then those one above the other."""
    across = _spots(range(1, 2 * height, 2), range(2, 2 * width, 2))
    return across + _spots(range(2, 2 * height, 2), range(1, 2 * width, 2))


def sight_lines(width: int, height: int, marked: Container[Spot]) -> Iterator[list[Spot]]:
    """From each marked cell to the next one across or down: all the cells and links, in turn."""
    ys, xs = range(1, 2 * height), range(1, 2 * width)
    across = [[Spot(y, x) for x in xs] for y in ys[::2]]
    for line in across + [[Spot(y, x) for y in ys] for x in xs[::2]]:
        stops = (at for at, spot in enumerate(line) if spot in marked)
        yield from (line[start : end + 1] for start, end in pairwise(stops))


def around(spot: Spot) -> list[Spot]:
    """Half a cell up, right, down and left."""
    y, x = spot
    return [Spot(y - 1, x), Spot(y, x + 1), Spot(y + 1, x), Spot(y, x - 1)]


def named(spot: Spot) -> Message:
    if spot.row % 2 and spot.column % 2:
        words = N_("Row %(row)d, column %(column)d.")
    elif spot.row == 0:
        words = N_("Above row %(row)d, column %(column)d.")
    elif spot.column == 0:
        words = N_("Left of row %(row)d, column %(column)d.")
    elif spot.row % 2:
        words = N_("Right of row %(row)d, column %(column)d.")
    else:
        words = N_("Below row %(row)d, column %(column)d.")
    return Message(words, **numbers(spot))


def numbers(spot: Spot) -> dict[str, int]:
    """For a sentence: its ``row`` and ``column``, counted from 1."""
    return {"row": (spot.row + 1) // 2 or 1, "column": (spot.column + 1) // 2 or 1}


def letter(region: int) -> str:
    """A region's or cage's name, for those who cannot see its border."""
    return chr(ord("A") + region % 26) * (region // 26 + 1)


def _spots(rows: range, columns: range) -> tuple[Spot, ...]:
    return tuple(Spot(row, column) for row in rows for column in columns)
