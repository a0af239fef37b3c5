"""Play under the rules that bind a pupil: no taken points, no self-capture, no quick ko retake."""

from dataclasses import dataclass

from puzzleswiss.go.board import Board, Colour, opponent
from puzzleswiss.go.points import Point
from puzzleswiss.messages import N_, Message

OCCUPIED = N_("There is already a stone on %(point)s. Choose an empty point.")
SELF_CAPTURE = N_("You cannot play %(point)s: your own stone would have no liberties.")
KO = N_("You cannot take back at %(point)s straight away (this is a ko). Play elsewhere first.")


class IllegalMove(Exception):
    def __init__(self, template: str) -> None:
        self.template = template

    def explained(self, label: str) -> Message:
        return Message(self.template, point=label)


@dataclass(frozen=True)
class Position:
    board: Board
    to_move: Colour
    #: The board before the last move, which this move may not bring back.
    previous: Board | None = None

    def play(self, point: Point | None) -> "Position":
        """Raises IllegalMove. None is a pass."""
        board = self.board
        if point:
            if board.at(point):
                raise IllegalMove(OCCUPIED)
            board, _, lost = board.play(self.to_move, point)
            if lost:
                raise IllegalMove(SELF_CAPTURE)
            if board == self.previous:
                raise IllegalMove(KO)
        return Position(board, opponent(self.to_move), self.board)

    def allows(self, point: Point | None) -> bool:
        try:
            self.play(point)
        except IllegalMove:
            return False
        return True
