"""A Go problem as it was made or uploaded, before it is turned or recoloured for a player."""

from dataclasses import dataclass

from puzzleswiss.genres.go.position import IllegalMove, Position
from puzzleswiss.go.board import Board, Colour
from puzzleswiss.go.conventions import Line
from puzzleswiss.go.points import Area, Point
from puzzleswiss.go.values import Mark


@dataclass(frozen=True)
class Note:
    """What the uploaded file shows after the moves of ``line``. It is only for the review."""

    line: Line
    comment: str
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class Task:
    board: Board
    to_move: Colour
    #: The part of the board that is shown, and can be played on.
    view: Area
    right_lines: tuple[Line, ...]
    #: Taking any of these stones also wins, by whatever moves.
    targets: tuple[Point, ...] = ()
    #: The file's other lines, which supply the replies to wrong moves.
    other_lines: tuple[Line, ...] = ()
    notes: tuple[Note, ...] = ()
    #: The teacher's words for the pupil, such as "Black to live".
    aim: str = ""

    @property
    def start(self) -> Position:
        return Position(self.board, self.to_move)

    def has_lost_a_target(self, board: Board) -> bool:
        return any(board.at(target) != self.board.at(target) for target in self.targets)


def first_fault(start: Position, line: Line) -> tuple[int, str | None]:
    """How many of the line's moves are legal, and what is wrong with the next, if there is one."""
    position = start
    for played, point in enumerate(line):
        try:
            position = position.play(point)
        except IllegalMove as illegal:
            return played, illegal.template
    return len(line), None
