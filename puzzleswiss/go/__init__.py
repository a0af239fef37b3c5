"""Read, replay, draw and write SGF records of Go games and problems. See docs/go.md."""

from puzzleswiss.go.board import Board
from puzzleswiss.go.collection import Collection, parse, read
from puzzleswiss.go.encoding import ENCODINGS
from puzzleswiss.go.errors import SgfError
from puzzleswiss.go.points import Area, Point
from puzzleswiss.go.problems import Problem, find_problems, looks_like_problem, problem_after
from puzzleswiss.go.svg import board_svg
from puzzleswiss.go.tree import Game, Node
from puzzleswiss.go.values import Edit, Mark, Move

__all__ = [
    "ENCODINGS",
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
    "board_svg",
    "find_problems",
    "looks_like_problem",
    "parse",
    "problem_after",
    "read",
]
