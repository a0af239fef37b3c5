"""Reading other people's puzzles. See docs/puzzles.md for the formats and the limits."""

from puzzleswiss.genres.formats.links import grid_genres
from puzzleswiss.genres.formats.reader import MAX_BYTES, read_puzzles
from puzzleswiss.genres.formats.results import Found, Refused
from puzzleswiss.genres.formats.verifying import verify
from puzzleswiss.genres.solver import Budget

__all__ = ["MAX_BYTES", "Budget", "Found", "Refused", "grid_genres", "read_puzzles", "verify"]
