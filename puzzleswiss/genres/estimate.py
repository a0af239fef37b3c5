"""Seconds to solve one puzzle, or a typical one of its kind. ``effort`` has the model."""

import json
import time
from collections.abc import Iterable
from functools import cache
from math import log
from pathlib import Path
from random import Random
from statistics import median
from typing import Any

from puzzleswiss.genres import GENRES, LEVELS, AgeGroup, Genre, Level
from puzzleswiss.genres.effort import Model, looks
from puzzleswiss.genres.go import steps as go_steps
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.kinds import KINDS, PuzzleKind
from puzzleswiss.genres.solver import Budget, OutOfBudget
from puzzleswiss.messages import Message, Nn_

TYPICAL_FILE = Path(__file__).with_name("typical_seconds.json")
#: How much longer pupils take than the practised solvers whom the model was fitted to. A guess.
PACE: dict[AgeGroup, float] = {"7-9": 3, "10-12": 2, "13+": 1.4}
#: A typical pupil should need this share of a round, so that the slower ones finish too.
SHARE_OF_ROUND = 0.6
#: A grid larger than the age's preset is chosen only with this much room. A guess.
DAUNTING = 2


def seconds(genre: Genre[Any], puzzle: Any, budget: Budget | None = None) -> float:
    """For a practised solver and a sound puzzle. May raise OutOfBudget."""
    if isinstance(genre, GridGenre):
        solution = cache(lambda: genre.solutions(puzzle, 1, budget)[0])
        return Model().seconds(looks(genre.logic(puzzle), solution, budget))
    return Model().seconds(go_steps.looks(puzzle))


def within(patience: float, genre_key: str, text: str) -> tuple[float | None, float]:
    """``seconds``, or None once that has taken so much processor time; and the time it took."""
    began, genre = time.thread_time(), GENRES[genre_key]
    budget = Budget(expired=lambda: time.thread_time() > began + patience)
    try:
        found = seconds(genre, genre.parse(text), budget)
    except OutOfBudget:
        found = None
    return found, time.thread_time() - began


def measure(kind: PuzzleKind, count: int) -> int:
    genre, rng = GENRES[kind.genre], Random(kind.key)
    drawn = [genre.parse(text) for text in kind.pictures(rng)]
    puzzles = drawn or (kind.puzzle(rng) for _ in range(count))
    return round(median(seconds(genre, puzzle) for puzzle in puzzles))


@cache
def typical_seconds(kind: PuzzleKind) -> int:
    """From a table, since hard puzzles are slow to make. A kind that is not in it is measured."""
    return _table().get(kind.key) or measure(kind, 3)


@cache
def _table() -> dict[str, int]:
    return dict(json.loads(TYPICAL_FILE.read_text("utf-8")))


def suited(
    genre_key: str,
    age: AgeGroup,
    round_seconds: float,
    size: int | None = None,
    level: Level | None = None,
) -> PuzzleKind:
    """The kind that best fills a round. Unless told, it is no harder than the age's preset."""
    genre = GENRES[genre_key]
    usual_size, usual_level = genre.presets[age]
    levels = [level] if level else LEVELS[: LEVELS.index(usual_level) + 1]
    kinds = [PuzzleKind(genre_key, each, at) for each in genre.offers for at in levels]

    def misfit(kind: PuzzleKind) -> float:
        daunting = DAUNTING if kind.size > usual_size else 1
        return _misfit(daunting * typical_seconds(kind), age, round_seconds)

    fitting = [kind for kind in kinds if kind.key in KINDS and size in (None, kind.size)]
    nearest = PuzzleKind.nearest(genre_key, size or usual_size, level or usual_level)
    return min(fitting, key=misfit, default=nearest)


def best_fit(genre_key: str, texts: Iterable[str], age: AgeGroup, round_seconds: float) -> str:
    """Of some stored puzzles, the one that best fills a round. Those of one kind differ widely."""
    genre = GENRES[genre_key]
    return min(
        texts, key=lambda text: _misfit(seconds(genre, genre.parse(text)), age, round_seconds)
    )


def _misfit(estimate: float, age: AgeGroup, round_seconds: float) -> float:
    return abs(log(estimate * PACE[age] / (SHARE_OF_ROUND * round_seconds)))


def about(estimate: float, age: AgeGroup) -> Message:
    """An estimate in words, for pupils of this age."""
    minutes = max(1, round(estimate * PACE[age] / 60))
    rounded = minutes if minutes <= 10 else 5 * round(minutes / 5)
    return Message(Nn_("about %(num)d minute", "about %(num)d minutes"), num=rounded)
