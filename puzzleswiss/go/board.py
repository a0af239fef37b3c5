"""A position, and what a move does to it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from puzzleswiss.go.points import Area, Point

Colour = Literal["B", "W"]

EMPTY, BLACK, WHITE = b".XO"
CELL_OF = {"B": BLACK, "W": WHITE, "E": EMPTY}
_AS_LETTERS = str.maketrans(".XO", " BW")


def opponent(colour: Colour) -> Colour:
    return "W" if colour == "B" else "B"


@dataclass(frozen=True, slots=True, repr=False)
class Board:
    """An immutable position. ``board[row][column]`` is ``"B"``, ``"W"`` or ``" "``."""

    width: int
    height: int
    #: One byte a point, with a border byte after each row and a border row above and below,
    #: so that every point has four neighbours.
    cells: bytes

    @classmethod
    def from_rows(cls, rows: Sequence[str]) -> "Board":
        """From equally long rows of ``X``, ``O`` and ``.``."""
        border = "#" * len(rows[0])
        return cls(len(border), len(rows), "\n".join([border, *rows, border, ""]).encode())

    @classmethod
    def empty(cls, width: int, height: int) -> "Board":
        return cls.from_rows(["." * width] * height)

    @property
    def area(self) -> Area:
        return Area(0, 0, self.width - 1, self.height - 1)

    def __repr__(self) -> str:
        return f"Board.from_rows({self.rows()})"

    def __len__(self) -> int:
        return self.height

    def __iter__(self) -> Iterator[str]:
        return (row.translate(_AS_LETTERS) for row in self.rows())

    def __getitem__(self, row: int) -> str:
        return self.rows()[row].translate(_AS_LETTERS)

    def rows(self) -> list[str]:
        """From the top, as ``X`` for black, ``O`` for white and ``.``."""
        return self.cells.decode().split("\n")[1:-2]

    def as_text(self) -> str:
        return "".join(f" {' '.join(row)}\n" for row in self.rows())

    def at(self, point: Point) -> Colour | None:
        cell = self.cells[self._index(point)]
        return "B" if cell == BLACK else "W" if cell == WHITE else None

    def stones(self) -> dict[Point, Colour]:
        return {
            Point(column, row): "B" if cell == "X" else "W"
            for row, cells in enumerate(self.rows())
            for column, cell in enumerate(cells)
            if cell != "."
        }

    def edited(self, edits: Iterable[tuple[str, Point]]) -> "Board":
        """With each point set to ``B``, ``W`` or ``E`` (empty). Nothing is captured."""
        cells = bytearray(self.cells)
        for kind, point in edits:
            cells[self._index(point)] = CELL_OF[kind]
        return Board(self.width, self.height, bytes(cells))

    def play(self, colour: Colour, point: Point) -> "tuple[Board, int, int]":
        """The next position, the stones taken, and the mover's own stones lost to self-capture.

        Any recorded move is replayed: occupied points and ko are for the caller to refuse.
        """
        cells = bytearray(self.cells)
        taken, lost, _ = place(cells, self.width + 1, self._index(point), CELL_OF[colour])
        return Board(self.width, self.height, bytes(cells)), taken, lost

    def _index(self, point: Point) -> int:
        column, row = point
        if not (0 <= column < self.width and 0 <= row < self.height):
            raise IndexError(point)
        return (row + 1) * (self.width + 1) + column


def place(cells: bytearray, stride: int, index: int, stone: int) -> tuple[int, int, int]:
    """Play in place. Returns the numbers of stones taken, lost, and searched for a liberty."""
    cells[index] = stone
    enemy = BLACK + WHITE - stone
    taken = searched = 0
    breathes = False
    for near in (index - 1, index + 1, index - stride, index + stride):
        cell = cells[near]
        if cell == EMPTY:
            breathes = True
        elif (
            # Most stones have a liberty of their own, which saves searching their group.
            cell == enemy
            and cells[near - 1] != EMPTY
            and cells[near + 1] != EMPTY
            and cells[near - stride] != EMPTY
            and cells[near + stride] != EMPTY
        ):
            stones = _remove_if_dead(cells, stride, near)
            searched += stones
            if cells[near] == EMPTY:
                taken += stones
    if taken or breathes:
        return taken, 0, searched
    stones = _remove_if_dead(cells, stride, index)
    return 0, stones if cells[index] == EMPTY else 0, searched + stones


def _remove_if_dead(cells: bytearray, stride: int, start: int) -> int:
    """Returns how many stones were searched: the whole group, if it was dead."""
    stone = cells[start]
    group = {start}
    queue = [start]
    for index in queue:
        for near in (index - 1, index + 1, index - stride, index + stride):
            cell = cells[near]
            if cell == EMPTY:
                return len(queue)
            if cell == stone and near not in group:
                group.add(near)
                queue.append(near)
    for index in queue:
        cells[index] = EMPTY
    return len(queue)
