"""Trials between the guesses of a search, for a genre whose techniques see only one line."""

from collections.abc import Sequence

from puzzleswiss.genres import solver
from puzzleswiss.genres.solver import Budget, Cells, Contradiction, Sweep


class LookAhead:
    """Rules out each value that soon fails, which keeps a search of a large grid shallow.

    A loose puzzle gains nothing from it, so it rests for longer after each fruitless sweep.
    """

    def __init__(self, techniques: Sequence[Sweep], budget: Budget | None) -> None:
        self.techniques = techniques
        self.budget = budget
        self.rest = self.rested = 0

    def __call__(self, cells: Cells) -> bool:
        if self.rested < self.rest:
            self.rested += 1
            return False
        changed = self._sweep(cells)
        self.rest, self.rested = 0 if changed else 2 * self.rest + 1, 0
        return changed

    def _sweep(self, cells: Cells) -> bool:
        changed = False
        # A value that followed harmlessly from another cannot fail by itself.
        harmless: set[tuple[int, int]] = set()
        for cell in range(len(cells)):
            for value in reversed(list(solver.bits(cells[cell]))):
                if not value & cells[cell] or value == cells[cell] or (cell, value) in harmless:
                    continue
                trial = [*cells[:cell], value, *cells[cell + 1 :]]
                try:
                    solver.deduce(trial, self.techniques, self.budget)
                except Contradiction:
                    changed, self.rest = True, 0
                    cells[cell] ^= value
                    solver.deduce(cells, self.techniques, self.budget)
                else:
                    harmless.update(enumerate(trial))
        return changed
