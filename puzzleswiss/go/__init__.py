"""Read, replay, draw and write SGF records of Go games and problems. See docs/go.md."""

from puzzleswiss.go.board import Board
from puzzleswiss.go.collection import Collection, parse, read
from puzzleswiss.go.errors import SgfError
from puzzleswiss.go.points import Area, Point
from puzzleswiss.go.problems import Problem, find_problems, problem_after
from puzzleswiss.go.problems import looks_like_problem as looks_like_problem
from puzzleswiss.go.svg import board_svg as board_svg
from puzzleswiss.go.tree import Game, Node
from puzzleswiss.go.values import Edit, Mark, Move

# The names imported "as" themselves are for the app, and are not promised.
__all__ = [
    "Area",
    "Board",
    "Collection",
    "Edit",
    "Game",
    "Mark",
    "Move",
    "Node",
    "Point",
    "Problem",
    "SgfError",
    "find_problems",
    "parse",
    "problem_after",
    "read",
]
