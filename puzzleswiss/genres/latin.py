"""Human techniques for grids in which every row, column and box holds each digit once."""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain, combinations
from random import Random

from puzzleswiss.genres.deduction import Finding, Technique, all_of, members
from puzzleswiss.genres.geometry import TURNS, Line, columns, rows
from puzzleswiss.genres.protocol import Level
from puzzleswiss.genres.solver import (
    Breaches,
    Cells,
    Contradiction,
    Values,
    bits,
    deduce,
    narrow,
    values_of,
)
from puzzleswiss.messages import N_

_ONLY_PLACE = (
    N_("This box needs its %(digit)d, and this is the only cell left for it."),
    N_("This row needs its %(digit)d, and this is the only cell left for it."),
    N_("This column needs its %(digit)d, and this is the only cell left for it."),
)
_LAST_GAP = (
    N_("This box has one empty cell, and only the %(digit)d is missing."),
    N_("This row has one empty cell, and only the %(digit)d is missing."),
    N_("This column has one empty cell, and only the %(digit)d is missing."),
)
LAST_GAP_IDEAS = {
    _LAST_GAP[1]: N_("Finish a row"),
    _LAST_GAP[2]: N_("Finish a column"),
    _LAST_GAP[0]: N_("Finish a box"),
}
_ONLY_NUMBER = N_("Every other number is ruled out for this cell, so it must be %(digit)d.")
_LOCKED_IN_BOX = N_(
    "This box must have its %(digit)d in this line, so the rest of the line has no %(digit)d."
)
_LOCKED_IN_LINE = N_(
    "This line must have its %(digit)d in this box, so the rest of the box has no %(digit)d."
)
_NAKED_SET = N_(
    "The marked cells must share %(digits)s between them, so these cells cannot have those numbers."
)
_HIDDEN_SET = N_("Only these cells have room for %(digits)s, so no other number can go in them.")
_X_WING = N_(
    "Two lines can have their %(digit)d only at the four marked corners, so the lines that cross"
    " there have no other %(digit)d."
)


class Units:
    """Groups of cells in which no digit comes twice."""

    def __init__(self, units: Sequence[Line]) -> None:
        self.units = units

    def peers(self, cell: int) -> list[int]:
        """The others of its units."""
        return sorted({peer for unit in self.units if cell in unit for peer in unit} - {cell})

    def cross_out(self, level: Level = "easy", effort: float = 1) -> Technique:
        return Technique(N_("Only number"), level, self._cross_out, effort, routine=True)

    def twins(self, values: Values) -> Breaches:
        for unit in self.units:
            for one, other in combinations(unit, 2):
                if values[one] == values[other] is not None:
                    yield one, other

    def _taken(self, cells: Cells) -> list[int]:
        """For each cell, the digits that are placed in its units."""
        taken = [0] * len(cells)
        for unit in self.units:
            placed = elsewhere = 0
            for cell in unit:
                mask = cells[cell]
                if mask & (mask - 1):
                    elsewhere |= mask
                elif placed & mask:
                    raise Contradiction
                else:
                    placed |= mask
            if placed & elsewhere:
                for cell in unit:
                    taken[cell] |= placed
        return taken

    def _cross_out(self, cells: Cells) -> Iterator[Finding]:
        taken = self._taken(cells)
        pending = [
            cell for cell, mask in enumerate(cells) if mask & taken[cell] and mask & (mask - 1)
        ]
        for cell in pending:
            left = cells[cell] & ~taken[cell]
            if left != cells[cell] and not left & (left - 1):
                placed = self._placed_peers(cells, cell)
                yield Finding(_ONLY_NUMBER, {cell: left}, placed, digit=left.bit_length() - 1)
                # If it was applied, following it up at once saves a generator many sweeps.
                for peer in self.peers(cell) if cells[cell] == left else ():
                    if cells[peer] & left & ~taken[peer]:
                        taken[peer] |= left
                        pending.append(peer)
        # This decides nothing, so it is never put into words.
        crossed = ((cell, cells[cell] & ~taken[cell]) for cell in pending)
        yield Finding("", {cell: left for cell, left in crossed if left & (left - 1)})

    def _placed_peers(self, cells: Cells, cell: int) -> Iterator[int]:
        yield from (peer for peer in self.peers(cell) if cells[peer].bit_count() == 1)


class Square(Units):
    """A Latin square, perhaps with boxes of any shape. A *unit* is a row, column or box."""

    def __init__(self, size: int, boxes: tuple[Line, ...] = ()) -> None:
        self.size = size
        self.all_digits = (1 << size + 1) - 2
        self.rows, self.columns = rows(size, size), columns(size, size)
        self.lines = self.rows + self.columns
        self.boxes = boxes
        super().__init__(self.boxes + self.lines)
        kinds = enumerate((self.boxes, self.rows, self.columns))
        self._kind = {unit: kind for kind, units in kinds for unit in units}
        self.crossings = [
            (tuple(box & line), tuple(box - line), tuple(line - box))
            for box in map(set, self.boxes)
            for line in map(set, self.lines)
            if box & line
        ]
        self.last_gap = Technique(N_("Last gap"), "easy", self._last_gap, 0.6)
        self.scan = Technique(N_("Only place"), "easy", partial(self._scan, boxes), 0.7)
        self.scan_lines = Technique(
            N_("Only place"), "medium", partial(self._scan, self.lines), 0.5
        )
        self.locked = Technique(N_("Locked number"), "hard", self._locked)
        self.sets = Technique(N_("Sets"), "hard", self._sets, 1.5)
        self.x_wing = Technique(N_("X-wing"), "hard", self._x_wing, 2)

    def singles(self, level: Level = "easy") -> list[Technique]:
        """A cell's only digit, and a digit's only place in a unit."""
        return [self.cross_out(level), Technique(N_("Only place"), level, self._only_place, 0.8)]

    def start(self, givens: Sequence[int]) -> Cells:
        return [1 << digit if digit else self.all_digits for digit in givens]

    def strays(self, values: Values) -> Breaches:
        """Numbers that do not belong in the grid."""
        return ((at,) for at, n in enumerate(values) if n is not None and not 1 <= n <= self.size)

    def breaches(self, values: Values) -> Breaches:
        return chain(self.strays(values), self.twins(values))

    def random_filling(self, rng: Random) -> list[int]:
        singles = self.singles()
        while True:
            cells = [self.all_digits] * self.size**2
            try:
                for cell in range(len(cells)):
                    if narrow(cells, cell, rng.choice(list(bits(cells[cell])))):
                        deduce(cells, singles)
            except Contradiction:
                continue
            return values_of(cells)

    def lopsided_filling(self, rng: Random) -> list[int]:
        """A filling that turns change, so that turned copies have different answers."""
        # Below size 4, every filling is its own mirror image in a diagonal.
        wanted = len(TURNS) if self.size > 3 else 1
        while True:
            values = self.random_filling(rng)
            if len({turn.grid(values, self.size, self.size) for turn in TURNS}) >= wanted:
                return values

    def _last_gap(self, cells: Cells) -> Iterator[Finding]:
        for unit in self.units:
            gaps = [cell for cell in unit if cells[cell] & (cells[cell] - 1)]
            if len(gaps) == 1:
                left = self.all_digits & ~union_of(
                    cells, [cell for cell in unit if cell != gaps[0]]
                )
                why = _LAST_GAP[self._kind[unit]]
                yield Finding(why, {gaps[0]: left}, unit, digit=left.bit_length() - 1)

    def _scan(self, units: Sequence[Line], cells: Cells) -> Iterator[Finding]:
        """With no pencil marks: a digit's only place in one of these units."""
        pairs = zip(cells, self._taken(cells), strict=True)
        seen = [mask & ~taken if mask & (mask - 1) else mask for mask, taken in pairs]
        return self._lone_digits(cells, seen, units)

    def _only_place(self, cells: Cells) -> Iterator[Finding]:
        return self._lone_digits(cells, cells, self.units)

    def _lone_digits(self, cells: Cells, seen: Cells, units: Sequence[Line]) -> Iterator[Finding]:
        for unit in units:
            once = twice = 0
            for cell in unit:
                twice |= once & seen[cell]
                once |= seen[cell]
            if once != self.all_digits:
                raise Contradiction
            lone = once & ~twice
            for cell in unit:
                digit = seen[cell] & lone
                if digit and digit != cells[cell]:
                    if digit & (digit - 1):
                        raise Contradiction
                    why = _ONLY_PLACE[self._kind[unit]]
                    slots = self._with_blockers(cells, unit, digit)
                    yield Finding(why, {cell: digit}, slots, digit=digit.bit_length() - 1)

    def _with_blockers(self, cells: Cells, unit: Line, digit: int) -> Iterator[int]:
        """The unit, and the placed digits that keep this one out of its empty cells."""
        yield from unit
        for cell in unit:
            if cells[cell].bit_count() > 1:
                yield from [peer for peer in self.peers(cell) if cells[peer] == digit][:1]

    def _locked(self, cells: Cells) -> Iterator[Finding]:
        for shared, box_rest, line_rest in self.crossings:
            in_box, in_line = union_of(cells, box_rest), union_of(cells, line_rest)
            if trapped := union_of(cells, shared) & (in_box ^ in_line):
                for digit in members(trapped):
                    why, source, rest = _LOCKED_IN_BOX, box_rest, line_rest
                    if in_box >> digit & 1:
                        why, source, rest = _LOCKED_IN_LINE, line_rest, box_rest
                    keep = dict.fromkeys(rest, ~(1 << digit))
                    yield Finding(why, keep, shared + source, digit=digit)

    def _sets(self, cells: Cells) -> Iterator[Finding]:
        """Naked and hidden pairs, triples and quads: the one is the rest of the other's unit."""
        for unit in self.units:
            unsettled = [cell for cell in unit if cells[cell] & (cells[cell] - 1)]
            for digits in _closed_sets([cells[cell] for cell in unsettled], len(unsettled) - 2):
                others = [cell for cell in unsettled if cells[cell] & ~digits]
                inside = [cell for cell in unit if not cells[cell] & ~digits]
                if len(inside) > digits.bit_count():
                    raise Contradiction
                if (theirs := union_of(cells, others)) & digits:
                    keep = dict.fromkeys(others, ~digits)
                    if len(others) < len(inside):
                        yield Finding(_HIDDEN_SET, keep, unit, digits=all_of(theirs & ~digits))
                    else:
                        yield Finding(_NAKED_SET, keep, inside, digits=all_of(digits))

    def _x_wing(self, cells: Cells) -> Iterator[Finding]:
        for digit in members(self.all_digits):
            bit = 1 << digit
            for lines in (self.rows, self.columns):
                spots = [[at for at, c in enumerate(line) if cells[c] & bit] for line in lines]
                for pair in spots:
                    if len(pair) == 2 and spots.count(pair) == 2:
                        wings = [n for n, others in enumerate(spots) if others == pair]
                        corners = [lines[n][at] for n in wings for at in pair]
                        crossing = (line[at] for line in lines for at in pair)
                        keep = {cell: ~bit for cell in crossing if cell not in corners}
                        yield Finding(_X_WING, keep, corners, digit=digit)


@cache
def square(size: int, box_width: int = 0) -> Square:
    return Square(size, _boxes(size, box_width) if box_width else ())


def _boxes(size: int, width: int) -> tuple[Line, ...]:
    height = size // width
    return tuple(
        tuple((top + y) * size + left + x for y in range(height) for x in range(width))
        for top in range(0, size, height)
        for left in range(0, size, width)
    )


def union_of(cells: Cells, group: Sequence[int]) -> int:
    mask = 0
    for cell in group:
        mask |= cells[cell]
    return mask


def _closed_sets(masks: list[int], largest: int) -> list[int]:
    """The sets of up to ``largest`` digits that hold all the candidates of as many cells."""
    unions = {0}
    for mask in masks:
        unions.update([union | mask for union in unions if (union | mask).bit_count() <= largest])
    return [
        union
        for union in sorted(unions, key=int.bit_count)
        if union and len([mask for mask in masks if not mask & ~union]) >= union.bit_count()
    ]
