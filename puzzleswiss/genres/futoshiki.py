"""Futoshiki: a Latin square with greater-than signs between neighbours."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from puzzleswiss.genres import codecs
from puzzleswiss.genres.board import Board, Clue, art
from puzzleswiss.genres.deduction import Finding, Logic, Technique
from puzzleswiss.genres.digits import DigitGenre, split_id, square_size
from puzzleswiss.genres.geometry import Spot, Turn, linked, neighbours
from puzzleswiss.genres.latin import square
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.solver import Breaches, Cells, Values
from puzzleswiss.messages import N_

# Easy puzzles keep spare givens, so that they are short as well as simple.
EASY_GIVENS = {3: 2, 4: 3, 5: 7, 6: 13, 7: 22}

#: The greater cell, then the smaller one.
Sign = tuple[int, int]

_ABOVE = N_("The sign says that this cell is larger than the %(digit)d beside it.")
_BELOW = N_("The sign says that this cell is smaller than the %(digit)d beside it.")
_NOT_LOWEST = N_("The larger side of a sign can never be %(digit)d.")
_NOT_HIGHEST = N_("The smaller side of a sign can never be %(digit)d.")
_ABOVE_AT_LEAST = N_("This cell is larger than its neighbour, which is at least %(digit)d.")
_BELOW_AT_MOST = N_("This cell is smaller than its neighbour, which is at most %(digit)d.")

#: A sign that points this way, its turn, and the words for a cell with a neighbour there.
_WAYS = {
    "U": ("^", 270, N_("Larger than the cell above."), N_("Smaller than the cell above.")),
    "R": (
        ">",
        0,
        N_("Larger than the cell on the right."),
        N_("Smaller than the cell on the right."),
    ),
    "D": ("v", 90, N_("Larger than the cell below."), N_("Smaller than the cell below.")),
    "L": (
        "<",
        180,
        N_("Larger than the cell on the left."),
        N_("Smaller than the cell on the left."),
    ),
}


@dataclass(frozen=True)
class FutoshikiPuzzle:
    size: int
    signs: frozenset[Sign]
    givens: tuple[int, ...]


class Futoshiki(DigitGenre[FutoshikiPuzzle]):
    key = "futoshiki"
    name = N_("Futoshiki")
    family = "numbers"
    rules = (
        N_("Fill each empty cell with a number, from 1 up to the width of the grid."),
        N_("No number may appear twice in a row or a column."),
        N_("A sign between two cells always points at the smaller number."),
    )
    example = "3:2R,0,0,0D,0,0,0,0R,0,"
    example_hint = N_("The sign beside the 2 points at a smaller number, so that number must be 1.")
    default_size = 5
    offers = {3: LEVELS[:1]} | dict.fromkeys((4, 5, 6, 7), LEVELS)
    presets = by_age((4, "easy"), (5, "easy"), (5, "medium"))
    tatham_name = "unequal"
    puzzlink_types = ("minarism",)

    def breaches(self, puzzle: FutoshikiPuzzle, values: Values) -> Breaches:
        yield from square(puzzle.size).breaches(values)
        for greater, smaller in puzzle.signs:
            if (values[greater] or puzzle.size) <= (values[smaller] or 1):
                yield greater, smaller

    def logic(self, puzzle: FutoshikiPuzzle) -> Logic:
        grid = square(puzzle.size)
        cross_out, only_place = grid.singles()
        signs = Technique(N_("Read a sign"), "easy", partial(_compare, puzzle, False))
        chains = Technique(N_("Chain of signs"), "medium", partial(_compare, puzzle, True))
        return Logic(
            grid.start(puzzle.givens),
            [cross_out, chains, signs, only_place, grid.last_gap, grid.sets, grid.x_wing],
            pruning=(cross_out, chains, only_place),
        )

    def attempt(self, size: int, level: Level, rng: Random) -> FutoshikiPuzzle | None:
        answer = square(size).lopsided_filling(rng)
        true_signs = [
            (cell, other)
            for cell, others in enumerate(neighbours(size, size))
            for other in others
            if answer[cell] > answer[other]
        ]
        # Givens go first, so that the signs are left with real work to do.
        signs = rng.sample(true_signs, len(true_signs) // (3 if level == "easy" else 2))
        full = FutoshikiPuzzle(size, frozenset(signs), tuple(answer))
        keep = EASY_GIVENS[size] if level == "easy" else 0
        puzzle = self.with_few_givens(full, rng.sample(range(size**2), size**2), level, keep)
        return self.hardened(lambda kept: replace(puzzle, signs=frozenset(kept)), signs, level)

    def draw(self, puzzle: FutoshikiPuzzle) -> Board:
        size, spots, clues = puzzle.size, self.spots(puzzle), self.given_clues(puzzle)
        ways = {step: _WAYS[way] for way, step in _steps(size).items()}
        labels: list[list[str]] = [[] for _ in spots]
        for greater, smaller in sorted(puzzle.signs):
            sign, degrees, larger_than, _ = ways[smaller - greater]
            between = Spot(
                *((a + b) // 2 for a, b in zip(spots[greater], spots[smaller], strict=True))
            )
            clues.append(
                Clue(between, sign, art.turned(art.stroke("M-1.3-2.6L1.4 0l-2.7 2.6"), degrees))
            )
            labels[greater].append(larger_than)
            labels[smaller].append(ways[greater - smaller][3])
        slots = self.digit_slots(puzzle, labels.__getitem__)
        return Board(size, size, self.name, slots, clues, ruling="tiles")

    def turned(self, puzzle: FutoshikiPuzzle, turn: Turn) -> FutoshikiPuzzle:
        size = puzzle.size
        signs = ((turn.cell(a, size, size), turn.cell(b, size, size)) for a, b in puzzle.signs)
        return replace(super().turned(puzzle, turn), signs=frozenset(signs))

    def copies(self, puzzle: FutoshikiPuzzle) -> Iterable[FutoshikiPuzzle]:
        upside_down = FutoshikiPuzzle(
            puzzle.size,
            frozenset((smaller, greater) for greater, smaller in puzzle.signs),
            tuple(digit and puzzle.size + 1 - digit for digit in puzzle.givens),
        )
        return (*super().copies(puzzle), *super().copies(upside_down))

    def read_id(self, game_id: str) -> FutoshikiPuzzle:
        size, options, description = split_id(game_id, "a?(?:d[tekxr])?")
        if "a" in options:
            raise codecs.unsupported_variant()
        givens: list[int] = []
        signs: set[Sign] = set()
        for field in description.removesuffix(",").split(","):
            match = re.fullmatch(r"([a-z]{0,9})([0-9])([URDL]{0,4})", field)
            if match is None:
                raise codecs.damaged()
            givens += [0] * sum(ord(skip) - ord("a") + 1 for skip in match[1])
            signs.update((len(givens), len(givens) + _steps(size)[way]) for way in match[3])
            givens.append(int(match[2]))
        if len(givens) != size * size or max(givens) > size:
            raise codecs.damaged()
        if any(other not in neighbours(size, size)[cell] for cell, other in signs):
            raise codecs.damaged()
        return FutoshikiPuzzle(size, frozenset(signs), tuple(givens))

    def write_id(self, puzzle: FutoshikiPuzzle) -> str:
        def ways(cell: int) -> str:
            steps = _steps(puzzle.size).items()
            return "".join(way for way, step in steps if (cell, cell + step) in puzzle.signs)

        fields = (f"{digit}{ways(cell)}," for cell, digit in enumerate(puzzle.givens))
        return f"{puzzle.size}:{''.join(fields)}"

    def read_puzzlink(self, width: int, height: int, body: str) -> FutoshikiPuzzle:
        size = square_size(width, height)
        if re.search(r"[0-9a-f.-]", body):  # Clues that give the difference of two cells.
            raise codecs.unsupported_variant()
        edges = [pair for pairs in linked(size, size) for pair in pairs]
        signs: set[Sign] = set()
        at = 0
        for char in body:
            if not "g" <= char <= "z" or at >= len(edges):
                raise codecs.damaged()
            first, second = edges[at]
            if char in "gh":
                signs.add((first, second) if char == "h" else (second, first))
            at += max(1, ord(char) - ord("h"))
        if at != len(edges):
            raise codecs.damaged()
        return FutoshikiPuzzle(size, frozenset(signs), (0,) * size**2)


def _steps(size: int) -> dict[str, int]:
    return {"U": -size, "R": 1, "D": size, "L": -1}


def _compare(puzzle: FutoshikiPuzzle, with_candidates: bool, cells: Cells) -> Iterator[Finding]:
    """Compare with a placed digit, or else just rule out 1 and the largest.

    Comparing with a neighbour's candidates too carries limits along a chain.
    """
    size, known = puzzle.size, cells
    if not with_candidates:
        anything = square(size).all_digits
        known = [anything if mask & (mask - 1) else mask for mask in cells]

    def finding(why: str, cell: int, keep: int, other: int, limit: int) -> Finding:
        (y, x), (other_y, other_x) = divmod(cell, size), divmod(other, size)
        sign = Spot(y + other_y + 1, x + other_x + 1)
        return Finding(why, {cell: keep}, [other], [sign], digit=limit.bit_length() - 1)

    for greater, smaller in puzzle.signs:
        lowest = known[smaller] & -known[smaller]
        if cells[greater] & (2 * lowest - 1):
            why = (
                _ABOVE
                if lowest == known[smaller]
                else _ABOVE_AT_LEAST
                if lowest > 2
                else _NOT_LOWEST
            )
            yield finding(why, greater, -2 * lowest, smaller, lowest)
        highest = 1 << known[greater].bit_length() - 1
        if cells[smaller] >= highest:
            unplaced = _NOT_HIGHEST if highest >> size else _BELOW_AT_MOST
            why = _BELOW if highest == known[greater] else unplaced
            yield finding(why, smaller, highest - 1, greater, highest)
