"""Human techniques. Grading, generating, hints and the estimate of time all read their findings.

A slot may be a cell, a side or a link: here it is only an index into a position (see ``solver``).
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.protocol import LEVELS, Level
from puzzleswiss.genres.solver import Budget, Cells, Contradiction, bits, deduce, is_settled
from puzzleswiss.messages import N_, Message


class Finding:
    """One use of a technique.

    ``why`` is a marked sentence, with ``values`` for its places. In it, "this cell" is a slot of
    ``keep``, which gives the candidates that each may keep. It rests on ``slots`` and ``clues``.
    Only an explanation reads those two, so a generator expression there costs grading nothing.
    """

    __slots__ = ("clues", "keep", "slots", "values", "why")

    def __init__(
        self,
        why: str,
        keep: Mapping[int, int],
        slots: Iterable[int] = (),
        clues: Iterable[Spot] = (),
        **values: object,
    ) -> None:
        self.why, self.keep, self.slots, self.clues, self.values = why, keep, slots, clues, values


#: Yields all that a technique sees in a position, and may raise Contradiction. It changes nothing
#: itself, but the position may be narrowed between two findings. One with no effect is ignored.
#: It must favour no direction or digit, and must not lose a deduction when more is known: then
#: the order of deductions cannot matter, and every copy of a puzzle gets the same grade.
Finder = Callable[[Cells], Iterable[Finding]]


@dataclass(slots=True)
class Technique:
    name: str
    level: Level
    find: Finder
    #: Beside others of its level: 1 is usual, and 0.3 is seen at a glance. The least comes first.
    effort: float = 1
    #: Goes without saying, like crossing out a placed digit, unless it decides a slot.
    routine: bool = False

    def __call__(self, cells: Cells) -> bool:
        """Apply every finding in place, and say whether any had an effect."""
        changed = False
        for finding in self.find(cells):
            for slot, keep in finding.keep.items():
                if cells[slot] & ~keep:
                    cells[slot] &= keep
                    if not cells[slot]:
                        raise Contradiction
                    changed = True
        return changed


@dataclass(frozen=True)
class Logic:
    """One puzzle as the solver sees it."""

    start: Sequence[int]
    #: Grading tries them in this order, from the top after each success. Put the cheapest first.
    techniques: Sequence[Technique]
    #: What the search applies between guesses, if not all of the techniques.
    pruning: Sequence[Technique] | None = None

    def up_to(self, level: Level) -> list[Technique]:
        allowed = LEVELS[: LEVELS.index(level) + 1]
        return [technique for technique in self.techniques if technique.level in allowed]


def solves(logic: Logic, level: Level, only_cell: int | None = None) -> bool:
    """Whether techniques up to this level settle a puzzle that is known to have a solution.

    A generator that has taken one given from a solvable puzzle passes ``only_cell``: getting
    that cell back is proof enough, and much quicker.
    """
    cells = list(logic.start)
    techniques = logic.up_to(level)
    while not (is_settled(cells) if only_cell is None else cells[only_cell].bit_count() == 1):
        if not any(technique(cells) for technique in techniques):
            return False
    return True


def open_slots(logic: Logic, level: Level) -> list[int]:
    """What techniques up to this level leave open, in a puzzle that is known to have a solution."""
    cells = list(logic.start)
    deduce(cells, logic.up_to(level))
    return [slot for slot, mask in enumerate(cells) if mask & (mask - 1)]


def needs(logic: Logic, level: Level) -> bool:
    """Whether the techniques below this level fall short, on a puzzle that has a solution."""
    return level == LEVELS[0] or not solves(logic, LEVELS[LEVELS.index(level) - 1])


def grade(logic: Logic, budget: Budget | None = None) -> Level | None:
    """The lowest level whose techniques settle every slot, or None if none does."""
    cells = list(logic.start)
    try:
        for level in LEVELS:
            deduce(cells, logic.up_to(level), budget)
            if is_settled(cells):
                return level
    except Contradiction:
        pass
    return None


def fitted(
    why: str,
    cells: Cells,
    slots: Sequence[int],
    fitting: Sequence[int],
    clues: Sequence[Spot],
    **values: object,
) -> Iterator[Finding]:
    """For each slot that has more than its ``fitting`` candidates. They are named as ``digits``."""
    for slot, keep in zip(slots, fitting, strict=True):
        if not keep:
            raise Contradiction
        if cells[slot] & ~keep:
            yield Finding(why, {slot: keep}, slots, clues, digits=one_of(keep), **values)


def members(mask: int) -> Iterator[int]:
    """The slots of a bit set, or the values among some candidates."""
    for bit in bits(mask):
        yield bit.bit_length() - 1


@cache
def one_of(candidates: int) -> Message | str:
    """For a sentence: "1, 2 or 3"."""
    return _listed(N_("%(others)s or %(last)s"), candidates)


@cache
def all_of(candidates: int) -> Message | str:
    return _listed(N_("%(others)s and %(last)s"), candidates)


def _listed(template: str, candidates: int) -> Message | str:
    *others, last = map(str, members(candidates))
    return Message(template, others=", ".join(others), last=last) if others else last
