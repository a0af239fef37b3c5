"""Calcudoku's cages: their arithmetic, and the techniques that use it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import prod

from puzzleswiss.genres.board import places
from puzzleswiss.genres.deduction import Finding, fitted, members
from puzzleswiss.genres.geometry import Line, Spot
from puzzleswiss.genres.latin import square
from puzzleswiss.genres.solver import Cells, bits
from puzzleswiss.messages import N_, Message, Nn_

ADD, SUBTRACT, MULTIPLY, DIVIDE = "asmd"

# A huge imported cage is left alone until few enough ways to fill it remain, so that one step of
# the solver stays short.
MOST_COMBINATIONS = 9**5

_ALONE = N_("A cage with one cell holds its own target, %(target)d.")
_FILL = N_("This cage can only make %(target)d with %(digits)s in this cell.")
_CLAIM = N_(
    "However you fill this cage, it holds this line’s %(digit)d, so no other cell there can."
)


@dataclass(frozen=True, order=True)
class Cage:
    #: In reading order.
    cells: tuple[int, ...]
    operation: str
    target: int

    def spot(self, size: int) -> Spot:
        return Spot.of_cell(*divmod(self.cells[0], size))

    def is_broken(self, values: Sequence[int | None]) -> bool:
        digits = [digit for cell in self.cells if (digit := values[cell])]
        if len(digits) == len(self.cells):
            return result(self.operation, digits) != self.target
        if self.operation == MULTIPLY:
            return self.target % prod(digits) != 0
        return self.operation == ADD and sum(digits) >= self.target


def described(cage: Cage, number: int) -> Message:
    """For the labels of its cells. Borders mean nothing to a screen reader, so it has a letter."""
    if len(cage.cells) == 1:
        words = N_("Cage %(name)s: this cell alone is %(target)d.")
    elif cage.operation == ADD:
        words = Nn_(
            "Cage %(name)s: %(num)d cell adds up to %(target)d.",
            "Cage %(name)s: %(num)d cells add up to %(target)d.",
        )
    elif cage.operation == MULTIPLY:
        words = Nn_(
            "Cage %(name)s: %(num)d cell multiplies to make %(target)d.",
            "Cage %(name)s: %(num)d cells multiply to make %(target)d.",
        )
    elif cage.operation == SUBTRACT:
        words = N_("Cage %(name)s: one cell minus the other is %(target)d.")
    else:
        words = N_("Cage %(name)s: one cell divided by the other is %(target)d.")
    return Message(words, name=places.letter(number), num=len(cage.cells), target=cage.target)


def result(operation: str, digits: Sequence[int]) -> int | None:
    """What the digits make, or None for a division that leaves a remainder."""
    if operation == ADD:
        return sum(digits)
    if operation == MULTIPLY:
        return prod(digits)
    if operation == SUBTRACT:
        return max(digits) - min(digits)
    quotient, remainder = divmod(max(digits), min(digits))
    return None if remainder else quotient


def fill_cages(size: int, cages: Sequence[Cage], most_gaps: int, cells: Cells) -> Iterator[Finding]:
    """In cages with few enough empty cells, keep the digits that can make the target."""
    for cage in cages:
        masks = tuple([cells[cell] for cell in cage.cells])
        gaps = len([mask for mask in masks if mask & (mask - 1)])
        if gaps <= most_gaps and (fitting := _study(size, cage, masks)[0]) != masks:
            why, clues = _FILL if len(masks) > 1 else _ALONE, [cage.spot(size)]
            yield from fitted(why, cells, cage.cells, fitting, clues, target=cage.target)


def claim_digits(size: int, cages: Sequence[Cage], cells: Cells) -> Iterator[Finding]:
    """A digit that a cage always has in some row or column is ruled out in the rest of it."""
    for cage in cages:
        for line, digits in _study(size, cage, tuple([cells[cell] for cell in cage.cells]))[1]:
            for digit in members(digits):
                bit = 1 << digit
                if keep := {c: ~bit for c in line if cells[c] & bit and c not in cage.cells}:
                    yield Finding(_CLAIM, keep, cage.cells, [cage.spot(size)], digit=digit)


@lru_cache(maxsize=1024)
def _study(
    size: int, cage: Cage, masks: tuple[int, ...]
) -> tuple[Sequence[int], Sequence[tuple[Line, int]]]:
    """The digits that each cell can hold, and those that the cage must have in each line."""
    if prod(mask.bit_count() for mask in masks) > MOST_COMBINATIONS:
        return masks, ()
    fillings = _fillings(size, cage, masks)
    possible = [sum({1 << filling[at] for filling in fillings}) for at in range(len(cage.cells))]
    claims = []
    for line in square(size).lines:
        inside = [at for at, cell in enumerate(cage.cells) if cell in line]
        if len(inside) > 1:
            always = square(size).all_digits
            for filling in fillings:
                always &= sum(1 << filling[at] for at in inside)
            claims.append((line, always))
    return tuple(possible), claims


def _fillings(size: int, cage: Cage, masks: tuple[int, ...]) -> list[tuple[int, ...]]:
    fillings: list[tuple[int, ...]] = [()]
    for at, cell in enumerate(cage.cells):
        in_line = [
            earlier
            for earlier, other in enumerate(cage.cells[:at])
            if other // size == cell // size or other % size == cell % size
        ]
        digits = [bit.bit_length() - 1 for bit in bits(masks[at])]
        fillings = [
            (*filling, digit)
            for filling in fillings
            for digit in digits
            if all(filling[earlier] != digit for earlier in in_line)
        ]
        if cage.operation == MULTIPLY:
            fillings = [filling for filling in fillings if cage.target % prod(filling) == 0]
        elif cage.operation == ADD:
            fillings = [filling for filling in fillings if sum(filling) <= cage.target]
    return [filling for filling in fillings if result(cage.operation, filling) == cage.target]
