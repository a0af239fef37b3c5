"""How long a solver takes: longer the more there is to search, and the less there is to find.

The puzzle is played out in *looks*. In each, the solver searches the open slots and takes all the
easiest steps on offer, so no order of steps is favoured.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from puzzleswiss.genres.deduction import Logic
from puzzleswiss.genres.protocol import LEVELS
from puzzleswiss.genres.solver import Budget, Cells
from puzzleswiss.genres.steps import Reasoner, Use


class Look(NamedTuple):
    open_slots: int
    #: How many different values those slots may still take.
    open_values: int
    #: The steps that are taken, and the slots that they decide.
    taken: int = 1
    written: int = 1
    #: The steps on offer at each level, where one of twice the effort counts as half.
    easy: float = 0
    medium: float = 0
    hard: float = 0
    #: 1 if there is none, so that the solver must try a value out.
    trial: float = 0
    #: Under 1 where the steps only follow up the last ones, and take next to no thought.
    thought: float = 1


class Model(NamedTuple):
    """Fitted to people's times for 9x9 sudoku, by ``python -m benchmarks.estimate``."""

    write_seconds: float = 3.0
    search_seconds: float = 0.32
    #: How readily a step of this kind is found, beside an easy one.
    medium: float = 0.52
    hard: float = 0.165
    trial: float = 0.063
    #: Twice as many steps on offer do not halve the search.
    power: float = 0.8

    def seconds(self, looks: Iterable[Look]) -> float:
        write, search, per_medium, per_hard, per_trial, power = self
        total = 0.0
        for slots, values, taken, written, easy, medium, hard, trial, thought in looks:
            offer = easy + per_medium * medium + per_hard * hard + per_trial * trial
            # Filling in a run of slots for one reason is quicker than one at a time.
            writing = write * (taken * written) ** 0.5
            total += thought * (writing + search * slots * values**0.5 * (taken / offer) ** power)
        return total


def looks(
    logic: Logic, solution: Callable[[], str], budget: Budget | None = None
) -> Iterator[Look]:
    """For a puzzle that has one solution, which is asked for only when the techniques fail."""
    reasoner = Reasoner(logic, budget)
    cells = reasoner.after(logic.start)
    while unsettled := [mask for mask in cells if mask & (mask - 1)]:
        look = Look(len(unsettled), reduce(or_, unsettled).bit_count())
        if offered := _on_offer(reasoner, cells):
            easiest = offered[0].technique
            taken = {
                tuple(use.left.items()): use.left
                for use in offered
                if use.technique.level == easiest.level
                and use.technique.effort <= 2 * easiest.effort
            }
            easy, medium, hard = (
                sum(1 / use.technique.effort for use in offered if use.technique.level == level)
                for level in LEVELS
            )
            cells = reasoner.after(cells, *taken.values())
            written = len(unsettled) - sum(mask.bit_count() > 1 for mask in cells)
            thought = min(1, 2 * easiest.effort)
            yield Look(*look[:2], len(taken), written, easy, medium, hard, thought=thought)
        else:
            yield look._replace(trial=1)
            slot = cells.index(min(unsettled, key=int.bit_count))
            cells = reasoner.after(cells, {slot: 1 << int(solution()[slot])})


def _on_offer(reasoner: Reasoner, cells: Cells) -> list[Use]:
    """Easiest first. People rule out candidates, or try anything hard, only when they must."""
    uses: list[Use] = []
    for techniques in reasoner.by_level:
        for technique in techniques:
            if technique.level != "hard" or not uses:
                uses += reasoner.uses(technique, cells)
    return [use for use in uses if use.decides()] or uses
