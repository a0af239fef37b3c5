"""Points, and their three spellings: numbers (15, 3), SGF ``pd`` and the players' ``Q16``."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from string import ascii_letters
from typing import NamedTuple

MAX_SIDE = len(ascii_letters)
_COLUMN_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
COLUMN_NAMES = [first + last for first in ("", "A", "B") for last in _COLUMN_LETTERS][:MAX_SIDE]


class Point(NamedTuple):
    """Counted from 0 at the top left."""

    column: int
    row: int

    @property
    def sgf(self) -> str:
        return ascii_letters[self.column] + ascii_letters[self.row]

    def label(self, board_height: int) -> str:
        return f"{COLUMN_NAMES[self.column]}{board_height - self.row}"


_ROWS = [[Point(column, row) for column in range(MAX_SIDE)] for row in range(MAX_SIDE)]
POINTS = {point.sgf: point for row in _ROWS for point in row}


class Area(NamedTuple):
    """A rectangle of points, its last column and row included."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def around(cls, points: Iterable[Point]) -> "Area":
        columns, rows = zip(*points, strict=True)
        return cls(min(columns), min(rows), max(columns), max(rows))

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def corners(self) -> tuple[Point, Point]:
        return Point(self.left, self.top), Point(self.right, self.bottom)

    def holds(self, point: Point) -> bool:
        return self.left <= point.column <= self.right and self.top <= point.row <= self.bottom

    def points(self) -> Iterator[Point]:
        columns = slice(self.left, self.right + 1)
        return chain.from_iterable(row[columns] for row in _ROWS[self.top : self.bottom + 1])


_SINGLE_POINTS = {name: Area(*point, *point) for name, point in POINTS.items()}


def from_label(label: str, width: int, height: int) -> Point | None:
    """The point that players call ``label``, if the board has it."""
    match = re.fullmatch(r"([A-Z]{1,2})([0-9]{1,2})", label.upper())
    if match and match[1] in COLUMN_NAMES[:width] and 1 <= int(match[2]) <= height:
        return Point(COLUMN_NAMES.index(match[1]), height - int(match[2]))
    return None


def areas(value: str) -> list[Area] | None:
    """What a value such as ``aa``, ``aa:cc`` or ``aa,bb`` covers. None if it is not points."""
    if value.count(",") > len(POINTS):
        return None
    found = []
    for part in filter(None, "".join(value.split()).split(",")):
        if part in _SINGLE_POINTS:
            found.append(_SINGLE_POINTS[part])
            continue
        first, _, last = part.partition(":")
        if first not in POINTS or last not in POINTS:
            return None
        found.append(Area.around((POINTS[first], POINTS[last])))
    return found
