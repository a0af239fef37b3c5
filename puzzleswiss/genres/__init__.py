"""Puzzle genres: generating, copying, playing and checking. See docs/puzzles.md."""

from importlib import import_module
from typing import Any

from puzzleswiss.genres.protocol import (
    AGE_GROUPS,
    LEVELS,
    AgeGroup,
    Entered,
    Genre,
    Level,
    PuzzleError,
)
from puzzleswiss.genres.question import QUESTION

__all__ = [
    "AGE_GROUPS",
    "ALL_GENRES",
    "GENRES",
    "LEVELS",
    "AgeGroup",
    "Entered",
    "Genre",
    "Level",
    "PuzzleError",
]

# One "module:class" line per genre, in the order that menus show them.
_REGISTRY = [
    "sudoku:Sudoku",
    "skyscrapers:Skyscrapers",
    "futoshiki:Futoshiki",
    "calcudoku:Calcudoku",
    "jigsaw:Jigsaw",
    "killer:Killer",
    "kakuro:Kakuro",
    "binary:Binary",
    "nonogram:Nonogram",
    "akari:Akari",
    "tents:Tents",
    "hitori:Hitori",
    "slitherlink:Slitherlink",
    "masyu:Masyu",
    "bridges:Bridges",
    "shikaku:Shikaku",
    "starbattle:StarBattle",
    "battleships:Battleships",
    "minesweeper:Minesweeper",
    "go:Go",
]


def _load(line: str) -> Genre[Any]:
    module, class_name = line.split(":")
    genre: Genre[Any] = getattr(import_module(f"{__name__}.{module}"), class_name)()
    return genre


GENRES: dict[str, Genre[Any]] = {genre.key: genre for genre in map(_load, _REGISTRY)}
#: What a round or a bank may hold. Nothing can make a question, so no menu offers one.
ALL_GENRES: dict[str, Genre[Any]] = GENRES | {QUESTION.key: QUESTION}
