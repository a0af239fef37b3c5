"""Human techniques for grids in which every row, column and box holds each digit once."""

from collections.abc import Sequence
from functools import cache
from random import Random

from puzzleswiss.genres.geometry import TURNS, Line, columns, rows
from puzzleswiss.genres.solver import Cells, Contradiction, bits, deduce, narrow, values_of


class Square:
    """A Latin square, with boxes if a box width is given. A *unit* is a row, column or box."""

    def __init__(self, size: int, box_width: int = 0) -> None:
        self.size = size
        self.all_digits = (1 << size + 1) - 2
        self.rows, self.columns = rows(size, size), columns(size, size)
        self.lines = self.rows + self.columns
        self.boxes = _boxes(size, box_width) if box_width else ()
        self.units = self.boxes + self.lines
        self.crossings = [
            (tuple(box & line), tuple(box - line), tuple(line - box))
            for box in map(set, self.boxes)
            for line in map(set, self.lines)
            if box & line
        ]

    def start(self, givens: Sequence[int]) -> Cells:
        return [1 << digit if digit else self.all_digits for digit in givens]

    def is_filled_by(self, values: Sequence[int]) -> bool:
        digits = set(range(1, self.size + 1))
        return all({values[cell] for cell in unit} == digits for unit in self.units)

    def random_filling(self, rng: Random) -> list[int]:
        while True:
            cells = [self.all_digits] * self.size**2
            try:
                for cell in range(len(cells)):
                    if narrow(cells, cell, rng.choice(list(bits(cells[cell])))):
                        deduce(cells, (self.cross_out, self.only_place))
            except Contradiction:
                continue
            return values_of(cells)

    def lopsided_filling(self, rng: Random) -> list[int]:
        """A filling that every turn changes, so that turned copies have different answers."""
        while True:
            values = self.random_filling(rng)
            if len({turn.grid(values, self.size, self.size) for turn in TURNS}) == len(TURNS):
                return values

    def cross_out(self, cells: Cells) -> bool:
        """A placed digit is ruled out in the rest of its units, which may leave a cell just one."""
        changed = False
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
                changed = True
                for cell in unit:
                    mask = cells[cell]
                    if mask & placed and mask & (mask - 1):
                        if not mask & ~placed:
                            raise Contradiction
                        cells[cell] = mask & ~placed
        return changed

    def only_place(self, cells: Cells) -> bool:
        """A digit has one place left in a unit (a hidden single)."""
        return self._place_lone_digits(cells, cells, self.units)

    def scan(self, cells: Cells) -> bool:
        """With no pencil marks: a digit's only place in a box, or the last gap in a line."""
        seen = list(cells)
        nearly_full = [
            line for line in self.lines if sum(cells[cell].bit_count() > 1 for cell in line) == 1
        ]
        for unit in self.units:
            placed = 0
            for cell in unit:
                if not cells[cell] & (cells[cell] - 1):
                    placed |= cells[cell]
            for cell in unit:
                if cells[cell] & (cells[cell] - 1):
                    seen[cell] &= ~placed
        return self._place_lone_digits(cells, seen, (*self.boxes, *nearly_full))

    def _place_lone_digits(self, cells: Cells, seen: Cells, units: Sequence[Line]) -> bool:
        changed = False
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
                    changed |= narrow(cells, cell, digit)
        return changed

    def locked(self, cells: Cells) -> bool:
        """A digit that must lie where a box and a line cross is ruled out in the rest of both."""
        changed = False
        for shared, box_rest, line_rest in self.crossings:
            in_box, in_line = _union(cells, box_rest), _union(cells, line_rest)
            if trapped := _union(cells, shared) & (in_box ^ in_line):
                for cell in box_rest + line_rest:
                    changed |= narrow(cells, cell, ~trapped)
        return changed

    def subsets(self, cells: Cells) -> bool:
        """Some cells of a unit share as many digits, which the others then cannot hold.

        This covers naked and hidden pairs, triples and quads.
        """
        changed = False
        for unit in self.units:
            unsettled = [cell for cell in unit if cells[cell] & (cells[cell] - 1)]
            for digits in _closed_sets([cells[cell] for cell in unsettled], len(unsettled) - 2):
                others = [cell for cell in unsettled if cells[cell] & ~digits]
                if len(unsettled) - len(others) > digits.bit_count():
                    raise Contradiction
                for cell in others:
                    changed |= narrow(cells, cell, ~digits)
        return changed

    def x_wing(self, cells: Cells) -> bool:
        """Two lines have a digit in the same two places, so the crossing lines have it there."""
        changed = False
        for digit in bits(self.all_digits):
            for lines in (self.rows, self.columns):
                spots = [[at for at, c in enumerate(line) if cells[c] & digit] for line in lines]
                for pair in spots:
                    if len(pair) == 2 and spots.count(pair) == 2:
                        for line, others in zip(lines, spots, strict=True):
                            for at in pair if others != pair else ():
                                changed |= narrow(cells, line[at], ~digit)
        return changed


@cache
def square(size: int, box_width: int = 0) -> Square:
    return Square(size, box_width)


def _boxes(size: int, width: int) -> tuple[Line, ...]:
    height = size // width
    return tuple(
        tuple((top + y) * size + left + x for y in range(height) for x in range(width))
        for top in range(0, size, height)
        for left in range(0, size, width)
    )


def _union(cells: Cells, group: Line) -> int:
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
        for union in unions
        if union and len([mask for mask in masks if not mask & ~union]) >= union.bit_count()
    ]
