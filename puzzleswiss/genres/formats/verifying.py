"""Deciding whether an imported puzzle is fit for a contest."""

from typing import TypeVar

from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import Level, PuzzleError
from puzzleswiss.genres.solver import Budget, OutOfBudget
from puzzleswiss.messages import N_

P = TypeVar("P")

DEFAULT_STEPS = 100_000


def verify(genre: GridGenre[P], puzzle: P, budget: Budget | None = None) -> Level | None:
    """The puzzle's level, or None if it has one solution that our techniques cannot reach.

    Raises PuzzleError if it has no solution, has several, is already solved or uses up the budget.
    For a time limit pass ``Budget(expired=...)``; one budget may be shared by a whole file.
    """
    budget = budget or Budget(DEFAULT_STEPS)
    try:
        solutions = genre.solutions(puzzle, 2, budget)
        if not solutions:
            raise PuzzleError(N_("This puzzle has no solution."))
        if len(solutions) > 1:
            raise PuzzleError(N_("This puzzle has several solutions."))
        if genre.check(puzzle, ""):
            raise PuzzleError(N_("This puzzle has nothing left to fill in."))
        return genre.grade(puzzle, budget)
    except OutOfBudget:
        raise PuzzleError(N_("Solving this puzzle took too long.")) from None
