"""Trials between the guesses of a search, for two-valued techniques that see only one line."""

from collections.abc import Sequence

from puzzleswiss.genres import solver
from puzzleswiss.genres.shading import cells_that_are
from puzzleswiss.genres.solver import EITHER, OFF, ON, Budget, Cells, Contradiction, Sweep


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
        harmless = {OFF: 0, ON: 0}
        for cell in range(len(cells)):
            for value in (ON, OFF):
                if cells[cell] != EITHER or harmless[value] >> cell & 1:
                    continue
                trial = [*cells[:cell], value, *cells[cell + 1 :]]
                try:
                    solver.deduce(trial, self.techniques, self.budget)
                except Contradiction:
                    changed, self.rest = True, 0
                    cells[cell] ^= value
                    solver.deduce(cells, self.techniques, self.budget)
                else:
                    position = bytes(trial)
                    for state in harmless:
                        harmless[state] |= cells_that_are(state, position)
        return changed
