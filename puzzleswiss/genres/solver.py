"""Positions, and the search for solutions, for every grid genre.

A position is a list with one bit mask per slot: bit ``v`` is set while the slot may still hold the
value ``v``. Digit genres use the values 1 to N, and two-valued genres 0 and 1.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

Cells = list[int]
#: A board as the rules see it: one value per slot, and None while it is open.
Values = Sequence[int | None]
#: The slots of each rule that is broken.
Breaches = Iterator[Sequence[int]]
#: Removes candidates in place and says whether it removed any. It may raise Contradiction.
Sweep = Callable[[Cells], bool]

OFF, ON = 1 << 0, 1 << 1
EITHER = OFF | ON
#: The failed guesses after which a search first starts again.
FIRST_PATIENCE = 10

T = TypeVar("T")


class Contradiction(Exception):
    """The position has no solution."""


class OutOfBudget(Exception):
    """Solving took more work than the caller allowed."""


class Budget:
    """Bounds solving by steps (one is one use of a technique) and by the caller's own clock."""

    def __init__(self, steps: int | None = None, expired: Callable[[], bool] | None = None) -> None:
        self.steps = steps
        self.expired = expired

    def spend(self) -> None:
        if self.steps is not None:
            self.steps -= 1
            if self.steps < 0:
                raise OutOfBudget
        if self.expired is not None and self.expired():
            raise OutOfBudget


def narrow(cells: Cells, cell: int, keep: int) -> bool:
    """Keep only these candidates in a cell, and say whether it changed."""
    left = cells[cell] & keep
    if left == cells[cell]:
        return False
    if not left:
        raise Contradiction
    cells[cell] = left
    return True


def bits(mask: int) -> Iterator[int]:
    """Each set bit as a mask of its own, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


def is_settled(cells: Cells) -> bool:
    return not any(mask & (mask - 1) for mask in cells)


def values_of(cells: Cells) -> list[int]:
    """The values of a settled position."""
    return [mask.bit_length() - 1 for mask in cells]


def deduce(cells: Cells, techniques: Sequence[Sweep], budget: Budget | None = None) -> None:
    """Apply the techniques in place until none helps. May raise Contradiction or OutOfBudget."""
    while True:
        for technique in techniques:
            if budget is not None:
                budget.spend()
            if technique(cells):
                break
        else:
            return


def search(
    start: Sequence[int],
    pruning: Sequence[Sweep],
    obeys_rules: Callable[[list[int]], bool],
    budget: Budget | None = None,
) -> Iterator[list[int]]:
    """Every solution, one by one. The rules have the last word, so techniques may be partial.

    Guesses in a loose corner would repeat, under each of them, a failure somewhere else. So the
    slots where guesses fail are guessed first, and the search starts again, ever more patiently.
    """
    root, patience = list(start), FIRST_PATIENCE
    blame, liked = [0.0] * len(root), [0] * len(root)
    found: set[tuple[int, ...]] = set()
    stack, failures = [root] if all(root) else [], 0
    while stack:
        if failures > patience:
            stack, failures, patience = [root], 0, patience * 3 // 2
            blame = [each / 2 for each in blame]
        cells = stack.pop()
        before = list(cells)
        if budget is not None:
            budget.spend()
        try:
            deduce(cells, pruning, budget)
        except Contradiction:
            failures += 1
            changed = [slot for slot, mask in enumerate(cells) if mask != before[slot]]
            for slot in changed:
                blame[slot] += 1 / len(changed)
            continue
        liked = [old if mask & (mask - 1) else mask for old, mask in zip(liked, cells, strict=True)]
        if unsettled := [slot for slot, mask in enumerate(cells) if mask & (mask - 1)]:
            slot = min(unsettled, key=lambda at: cells[at].bit_count() / (blame[at] + 0.05))
            # The value that it last had is tried first, so that a new start loses little.
            guesses = sorted(bits(cells[slot]), key=liked[slot].__eq__)
            stack.extend([*cells[:slot], bit, *cells[slot + 1 :]] for bit in guesses)
        elif tuple(cells) not in found and obeys_rules(values := values_of(cells)):
            found.add(tuple(cells))
            yield values


def thin(clues: Iterable[T], can_drop: Callable[[list[T], T], bool], keep: int = 0) -> list[T]:
    """Drop each clue in turn if ``can_drop(the rest, clue)``, until only ``keep`` are left."""
    kept = list(clues)
    for clue in tuple(kept):
        if len(kept) <= keep:
            break
        rest = [other for other in kept if other != clue]
        if can_drop(rest, clue):
            kept = rest
    return kept
