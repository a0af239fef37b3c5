"""One player's copy of a task, and their moves on it.

Entries are the moves of both sides as the player sees them, such as ``"D4 E5 C3 pass"``.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from puzzleswiss.genres.go.position import Position
from puzzleswiss.genres.go.task import Task
from puzzleswiss.go.board import Board, Colour, opponent
from puzzleswiss.go.conventions import Line
from puzzleswiss.go.points import Area, Point, from_label
from puzzleswiss.go.problems import MAX_LINE_MOVES

PASS = "pass"
MIRROR, FLIP, TRANSPOSE, SWAP_COLOURS = 1, 2, 4, 8
TRANSFORMS = 16


class Play(NamedTuple):
    """Moves in the task's own coordinates, and the position before each and after the last."""

    line: Line
    positions: list[Position]


@dataclass(frozen=True)
class GoPuzzle:
    """The task stays as it is and is seen through ``transform``, so all copies get one reply."""

    task: Task
    transform: int = 0

    @property
    def colours_swapped(self) -> bool:
        return bool(self.transform & SWAP_COLOURS)

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.task.board.width, self.task.board.height
        return (height, width) if self.transform & TRANSPOSE else (width, height)

    @property
    def player(self) -> Colour:
        return self.shown_colour(self.task.to_move)

    @property
    def view(self) -> Area:
        return Area.around(map(self.shown_point, self.task.view.corners))

    def shown_colour(self, colour: Colour) -> Colour:
        return opponent(colour) if self.colours_swapped else colour

    def shown_point(self, point: Point) -> Point:
        column, row = self._reflected(point)
        return Point(row, column) if self.transform & TRANSPOSE else Point(column, row)

    def shown_board(self, board: Board) -> Board:
        stones = board.stones().items()
        return Board.empty(*self.size).edited(
            (self.shown_colour(colour), self.shown_point(point)) for point, colour in stones
        )

    def label(self, point: Point | None) -> str:
        return self.shown_point(point).label(self.size[1]) if point else PASS

    def labels(self, line: Line) -> str:
        return " ".join(map(self.label, line))

    def answers(self, length: int | None = None) -> set[str]:
        """The player's own moves in each right line, or the first ``length`` of them."""
        return {self.labels(line[::2][:length]) for line in self.task.right_lines}

    def task_point(self, label: str) -> Point | None:
        """The point of the task that the player sees as ``label``, if it is in view."""
        point = from_label(label, *self.size)
        if point is None or not self.view.holds(point):
            return None
        transposed = Point(point.row, point.column)
        return self._reflected(transposed if self.transform & TRANSPOSE else point)

    def copies(self) -> "list[GoPuzzle]":
        """This copy, and then each that looks different."""
        found: dict[object, GoPuzzle] = {}
        # An aim may name a colour, so the colours then stay as they are.
        for change in range(SWAP_COLOURS if self.task.aim else TRANSFORMS):
            copy = replace(self, transform=self.transform ^ change)
            targets = frozenset(map(copy.shown_point, self.task.targets))
            found.setdefault((copy.shown_board(self.task.board), copy.player, targets), copy)
        return list(found.values())

    def replay(self, entries: str) -> Play:
        """The moves in ``entries``, as far as they are legal."""
        line: list[Point | None] = []
        positions = [self.task.start]
        for label in entries.split()[:MAX_LINE_MOVES]:
            point = self.task_point(label)
            if (point is None and label != PASS) or not positions[-1].allows(point):
                break
            line.append(point)
            positions.append(positions[-1].play(point))
        return Play(tuple(line), positions)

    def _reflected(self, point: Point) -> Point:
        board = self.task.board
        return Point(
            board.width - 1 - point.column if self.transform & MIRROR else point.column,
            board.height - 1 - point.row if self.transform & FLIP else point.row,
        )
