"""What reading gives for each puzzle. Lines count from 1; a grid has that of its first row."""

from dataclasses import dataclass, field
from typing import Any

from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import PuzzleError


@dataclass(frozen=True)
class Found:
    line: int
    genre: GridGenre[Any]
    puzzle: Any
    #: The words written before it.
    title: str = field(default="", compare=False)


@dataclass(frozen=True)
class Refused:
    line: int
    error: PuzzleError
