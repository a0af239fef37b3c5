"""Go problems as a genre: generated capture problems, and teachers' own. It is not a library."""

from puzzleswiss.genres.go.genre import Go
from puzzleswiss.genres.go.puzzle import GoPuzzle
from puzzleswiss.genres.go.review import review_sgf
from puzzleswiss.genres.go.uploads import puzzle_from_problem, right_lines, suggested_lines

__all__ = ["Go", "GoPuzzle", "puzzle_from_problem", "review_sgf", "right_lines", "suggested_lines"]
