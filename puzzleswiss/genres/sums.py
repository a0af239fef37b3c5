"""Different digits that add up to a total: killer sudoku's cages and kakuro's runs."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import combinations
from operator import and_, or_
from typing import NamedTuple

from puzzleswiss.genres.bitgrid import bit_set
from puzzleswiss.genres.deduction import Finding, Technique, all_of, fitted, one_of
from puzzleswiss.genres.geometry import Line, Spot
from puzzleswiss.genres.latin import Units
from puzzleswiss.genres.solver import Breaches, Cells, Contradiction, Values, bits
from puzzleswiss.messages import N_

ONE_TO_NINE = 0b1111111110

_ALONE = N_("This sum has only one cell, so that cell is %(digit)d.")
_LAST = N_("This sum is %(total)d. Its other cells make %(known)d, so this cell is %(digit)d.")
_ONE_WAY = N_(
    "The empty cells of this sum must make %(rest)d, with no number twice."
    " Only %(digits)s can do that."
)
_WAYS = N_(
    "The empty cells of this sum must make %(rest)d, with no number twice."
    " No way of doing that uses %(digits)s."
)
_FIT = N_(
    "Look at what the other cells of this sum can still be."
    " It only makes %(total)d with %(digits)s in this cell."
)


class Sum(NamedTuple):
    cells: Line
    total: int
    #: Where the total is printed.
    spot: Spot

    def split(self, cells: Cells) -> tuple[list[int], int, int]:
        """Its empty cells, what they must make, and the digits that it has already."""
        gaps, rest, used = [], self.total, 0
        for cell in self.cells:
            mask = cells[cell]
            if mask & (mask - 1):
                gaps.append(cell)
            else:
                rest -= mask.bit_length() - 1
                used |= mask
        return gaps, rest, used


class Sums:
    """All the sums of one puzzle. ``units`` are all its groups in which no digit comes twice."""

    def __init__(self, sums: Sequence[Sum], largest: int, units: Sequence[Line]) -> None:
        self.units = Units(units)
        self.sums, self.digits = sums, (2 << largest) - 2
        self.last_cell = Technique(N_("Finish a sum"), "easy", self._last_cell, 0.7)
        self.one_way = Technique(N_("Only one way"), "easy", lambda c: self._ways(c, True), 1.5)
        self.ways = Technique(N_("Too big or too small"), "medium", self._ways)
        self.fit_few = Technique(N_("Make it fit"), "medium", lambda c: self._fit(c, 2), 1.5)
        self.fit = Technique(self.fit_few.name, "hard", self._fit, 1.5)

    def breaches(self, values: Values) -> Breaches:
        yield from self.units.twins(values)
        for cells, total, _ in self.sums:
            digits = [digit for cell in cells if (digit := values[cell]) is not None]
            if sum(digits) != total if len(digits) == len(cells) else sum(digits) >= total:
                yield cells

    def needed(self, own: Sum, cells: Cells) -> int:
        """The digits that it holds however it is filled."""
        return _study(own.total, self.digits, tuple([cells[cell] for cell in own.cells]))[1]

    def _last_cell(self, cells: Cells) -> Iterator[Finding]:
        for own in self.sums:
            gaps, rest, _ = own.split(cells)
            if len(gaps) == 1:
                why = _LAST if len(own.cells) > 1 else _ALONE
                values = {"total": own.total, "known": own.total - rest, "digit": rest}
                yield Finding(why, {gaps[0]: only(rest)}, own.cells, [own.spot], **values)

    def choices(self, cells: Cells) -> Iterator[tuple[Sum, list[int], int, tuple[int, ...]]]:
        """Each sum with several empty cells: those, what they must make, and the ways to."""
        for own in self.sums:
            gaps, rest, used = own.split(cells)
            if not (found := ways(rest, len(gaps), self.digits & ~used)):
                raise Contradiction
            if len(gaps) > 1:
                yield own, gaps, rest, found

    def _ways(self, cells: Cells, just_one: bool = False) -> Iterator[Finding]:
        """With no pencil marks: the digits that can make up the rest of a sum."""
        for own, gaps, rest, found in self.choices(cells):
            if (len(found) == 1) == just_one:
                keep = reduce(or_, found)
                if spare := reduce(or_, [cells[cell] for cell in gaps]) & ~keep:
                    why, digits = (_ONE_WAY, all_of(keep)) if just_one else (_WAYS, one_of(spare))
                    kept = dict.fromkeys(gaps, keep)
                    yield Finding(why, kept, own.cells, [own.spot], rest=rest, digits=digits)

    def _fit(self, cells: Cells, most_gaps: int = 9) -> Iterator[Finding]:
        for own in self.sums:
            masks = tuple([cells[cell] for cell in own.cells])
            if most_gaps < len(masks) and most_gaps < len(own.split(cells)[0]):
                continue
            if (fitting := _study(own.total, self.digits, masks)[0]) != masks:
                yield from fitted(_FIT, cells, own.cells, fitting, [own.spot], total=own.total)


def only(digit: int) -> int:
    """The candidates of a cell that arithmetic has decided: none, if it gave no digit."""
    return 1 << digit if 0 < digit < 10 else 0


@lru_cache(maxsize=16384)
def ways(total: int, count: int, digits: int = ONE_TO_NINE) -> tuple[int, ...]:
    """The sets of so many of these digits that make the total."""
    return tuple(way for way in _all_ways(count).get(total, ()) if not way & ~digits)


@cache
def _all_ways(count: int) -> dict[int, list[int]]:
    by_total: dict[int, list[int]] = {}
    for way in combinations(range(1, 10), count):
        by_total.setdefault(sum(way), []).append(bit_set(way))
    return by_total


@lru_cache(maxsize=8192)
def _study(total: int, digits: int, masks: tuple[int, ...]) -> tuple[tuple[int, ...], int]:
    """The digits that each cell can hold, and those that are in every filling."""
    # Backwards: the sets that the cells so far could hold, if the later cells are to finish.
    finishable = [set(ways(total, len(masks), digits))]
    for mask in masks[:0:-1]:
        finishable.append({way ^ bit for way in finishable[-1] for bit in bits(way & mask)})
    fitting, held = [], {0}
    for mask, wanted in zip(masks, reversed(finishable), strict=True):
        steps = [(way, bit) for way in held for bit in bits(mask & ~way) if way | bit in wanted]
        fitting.append(sum({bit for _, bit in steps}))
        held = {way | bit for way, bit in steps}
    return tuple(fitting), reduce(and_, held, digits)
