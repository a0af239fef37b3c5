"""One model of a board for every genre, and its one renderer. See docs/adding-a-genre.md."""

from puzzleswiss.genres.board.model import BLANK, Board, Choice, Clue, Mark, Marks, Piece, Slot
from puzzleswiss.genres.board.render import render

__all__ = ["BLANK", "Board", "Choice", "Clue", "Mark", "Marks", "Piece", "Slot", "render"]
