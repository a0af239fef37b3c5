"""A solution told one step at a time, easiest first, from the findings of a puzzle's techniques."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from puzzleswiss.genres.deduction import Finding, Logic, Technique, members
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.protocol import LEVELS, Level
from puzzleswiss.genres.solver import EITHER, Budget, Cells, Contradiction
from puzzleswiss.messages import N_, Message

ANY_VALUE = -1
_LEAVES = N_("%(reason)s That leaves only %(digit)d.")


@dataclass(frozen=True)
class Step:
    #: The technique's name, marked for translation.
    technique: str
    text: Message
    #: None for a step that no technique of ours finds.
    level: Level | None = None
    #: What it rests on. The slots that it changes may be among them.
    slots: tuple[int, ...] = ()
    clues: tuple[Spot, ...] = ()
    #: The character that each slot gets, and the characters that others can no longer get.
    decides: Mapping[int, str] = field(default_factory=dict)
    rules_out: Mapping[int, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Hint:
    """To be shown in three stages: ``slots`` and ``clues``, the steps' texts, and ``entries``."""

    #: The last makes the move, and those before it rule out what it needs ruled out.
    steps: tuple[Step, ...]
    #: The pupil's entries with the move made, or the mistake taken back.
    entries: str
    is_mistake: bool = False

    @property
    def slots(self) -> frozenset[int]:
        return frozenset(self.steps[-1].slots or self.steps[-1].decides)

    @property
    def clues(self) -> frozenset[Spot]:
        return frozenset(self.steps[-1].clues)


@dataclass(frozen=True)
class Walkthrough:
    #: What was wrong in the pupil's entries. It rules out each wrong one.
    mistake: Step | None
    steps: tuple[Step, ...]
    #: The entries before each step, and after the last.
    boards: tuple[str, ...]


@dataclass(frozen=True)
class Use:
    """A finding that has an effect on a position."""

    technique: Technique
    finding: Finding
    slots: tuple[int, ...]
    clues: tuple[Spot, ...]
    #: The candidates that are left in each slot that it changes.
    left: Mapping[int, int]

    def decides(self, wanted: int = ANY_VALUE) -> bool:
        return any(mask & wanted and mask.bit_count() == 1 for mask in self.left.values())

    def is_like(self, other: "Use") -> bool:
        same = (self.finding.why, self.clues) == (other.finding.why, other.clues)
        return same and not self.left.keys().isdisjoint(other.left)


class Reasoner:
    """Takes single steps in one puzzle. Its methods may raise Contradiction or OutOfBudget."""

    def __init__(self, logic: Logic, budget: Budget | None = None) -> None:
        self.budget = budget or Budget()
        self.routines = [technique for technique in logic.techniques if technique.routine]
        ranked = sorted(logic.techniques, key=lambda each: (LEVELS.index(each.level), each.effort))
        self.by_level = [list(group) for _, group in groupby(ranked, lambda each: each.level)]

    def uses(self, technique: Technique, cells: Cells) -> Iterator[Use]:
        self.budget.spend()
        for found in technique.find(cells):
            left = {at: cells[at] & keep for at, keep in found.keep.items() if cells[at] & ~keep}
            if not all(left.values()):
                raise Contradiction
            if left:
                yield Use(technique, found, tuple(found.slots), tuple(found.clues), left)

    def after(self, cells: Sequence[int], *changes: Mapping[int, int]) -> Cells:
        """A new position with these candidates kept, and with what goes without saying."""
        new = list(cells)
        for keep in changes:
            for slot, mask in keep.items():
                new[slot] &= mask
        for technique in self.routines:
            for found in technique.find(new):
                for slot, mask in found.keep.items():
                    if (new[slot] & mask).bit_count() > 1:
                        new[slot] &= mask
        return new

    def steps(self, start: Sequence[int]) -> Iterator[Step]:
        """Every step, until the puzzle is solved or the techniques find no more."""
        cells = self.after(start)
        while move := self.next_move(cells):
            yield from (step for step, _ in move)
            cells = move[-1][1]

    def next_move(self, cells: Cells, wanted: int = ANY_VALUE) -> list[tuple[Step, Cells]]:
        """The steps up to the first that decides a ``wanted`` value, each with its result.

        Steps on the way that the last one does not need are left out.
        """
        tried: list[tuple[Cells, Use]] = []
        while not (tried and tried[-1][1].decides(wanted)):
            position = self.after(tried[-1][0], tried[-1][1].left) if tried else cells
            if (use := self._easiest(position, wanted)) is None:
                return []
            tried.append((position, use))
        needed = [tried.pop()[1]]
        for position, use in reversed(tried):
            needed = self._again(needed, position, wanted) or [use, *needed]
        move = []
        for use in needed:
            move.append((_told(use, cells), cells := self.after(cells, use.left)))
        return move

    def _easiest(self, cells: Cells, wanted: int) -> Use | None:
        """In the lowest level that has a step, one that decides comes before one that does not."""
        for techniques in self.by_level:
            first = None
            for technique in techniques:
                for use in self.uses(technique, cells):
                    if use.decides(wanted):
                        return use
                    first = first or use
            if first:
                return first
        return None

    def _again(self, uses: list[Use], cells: Cells, wanted: int) -> list[Use]:
        """The same steps from a position in which less is known, if they still get there."""
        found: list[Use] = []
        for old in uses:
            if new := next(filter(old.is_like, self.uses(old.technique, cells)), None):
                found.append(new)
                if new.decides(wanted):
                    return found
                cells = self.after(cells, new.left)
        return []


def _told(use: Use, before: Cells) -> Step:
    text = Message(use.finding.why, **use.finding.values)
    decides = {at: _symbols(mask) for at, mask in sorted(use.left.items()) if mask.bit_count() == 1}
    rules_out = {
        at: _symbols(before[at] & ~mask) for at, mask in use.left.items() if at not in decides
    }
    if len(use.left) == len(decides) == 1:
        ((slot, symbol),) = decides.items()
        # The sentence may only have set a limit, which one candidate was left to meet.
        if use.finding.keep[slot] != use.left[slot] and before[slot] != EITHER:
            text = Message(_LEAVES, reason=text, digit=int(symbol))
    technique = use.technique
    slots = tuple(sorted(set(use.slots)))
    return Step(technique.name, text, technique.level, slots, use.clues, decides, rules_out)


def _symbols(candidates: int) -> str:
    return "".join(map(str, members(candidates)))
