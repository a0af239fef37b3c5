"""Reading other people's puzzles. See docs/puzzles.md for the formats."""

from puzzleswiss.genres.formats.links import grid_genres as grid_genres
from puzzleswiss.genres.formats.reader import MAX_BYTES as MAX_BYTES
from puzzleswiss.genres.formats.reader import read_puzzles
from puzzleswiss.genres.formats.results import Found, Refused
from puzzleswiss.genres.formats.verifying import verify
from puzzleswiss.genres.solver import Budget

# The names imported "as" themselves are for the app, and are not promised.
__all__ = ["Budget", "Found", "Refused", "read_puzzles", "verify"]
