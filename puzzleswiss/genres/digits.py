"""The base of the genres that are played by writing digits in a square."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from math import factorial, inf
from random import Random
from typing import Any, Protocol, TypeVar

from puzzleswiss.genres import codecs, solver
from puzzleswiss.genres.board import Clue
from puzzleswiss.genres.deduction import needs, solves
from puzzleswiss.genres.geometry import Turn
from puzzleswiss.genres.grid import GridGenre, changed
from puzzleswiss.genres.protocol import Level
from puzzleswiss.messages import N_, Message

SMALLEST, LARGEST = 3, 9
# Shares no factor with any factorial up to 9!, so stepping by it reaches every relabelling.
RELABELLING_STRIDE = 224_267

#: Rules for any size, and the same for one puzzle.
_SIZED_RULES = {
    N_("Fill each empty cell with a number, from 1 up to the width of the grid."): N_(
        "Fill each empty cell with a number from 1 to %(size)d."
    ),
    N_("Fill each row and column with the numbers from 1 up, using each number once."): N_(
        "Fill each row and column with the numbers 1 to %(size)d, using each number once."
    ),
}


class DigitPuzzle(Protocol):
    @property
    def size(self) -> int: ...

    @property
    def givens(self) -> tuple[int, ...]:
        """One per cell, with 0 for an empty cell."""


P = TypeVar("P", bound=DigitPuzzle)
T = TypeVar("T")


class DigitGenre(GridGenre[P]):
    smallest_lesson = 4

    def shape(self, puzzle: P) -> tuple[int, int]:
        return puzzle.size, puzzle.size

    def symbols(self, puzzle: P) -> str:
        return "123456789"[: puzzle.size]

    def fixed(self, puzzle: P) -> Mapping[int, int]:
        return {cell: digit for cell, digit in enumerate(puzzle.givens) if digit}

    def rules_for(self, puzzle: P) -> tuple[Message | str, ...]:
        return tuple(
            Message(_SIZED_RULES[rule], size=puzzle.size) if rule in _SIZED_RULES else rule
            for rule in self.rules
        )

    def given_clues(self, puzzle: P) -> list[Clue]:
        spots = self.spots(puzzle)
        return [
            Clue(spots[at], str(given), kind="given") for at, given in self.fixed(puzzle).items()
        ]

    def turned(self, puzzle: P, turn: Turn) -> P:
        """To be extended for any other clues."""
        return changed(puzzle, givens=turn.grid(puzzle.givens, puzzle.size, puzzle.size))

    def with_few_givens(self, full: P, order: list[int], level: Level, keep: int = 0) -> P:
        """With every digit given, drop in this order each that the level can spare."""

        def can_drop(rest: list[int], cell: int) -> bool:
            return solves(self.logic(showing(full, rest)), level, cell)

        return showing(full, solver.thin(order, can_drop, keep))

    def with_spare_givens(
        self, puzzle: P, full: P, order: list[int], level: Level, wanted: int
    ) -> P | None:
        """Give digits back while the level is still needed. None if it is not needed at all."""
        if not needs(self.logic(puzzle), level):
            return None
        shown = set(self.fixed(puzzle))
        for cell in (cell for cell in order if cell not in shown and len(shown) < wanted):
            if needs(self.logic(showing(full, [*shown, cell])), level):
                shown.add(cell)
        return showing(full, shown)

    def hardened(
        self, having: Callable[[list[T]], P], clues: list[T], level: Level, most: float = inf
    ) -> P:
        """Drop other clues only until the level is needed, and at ``most`` so many are left."""
        for spare in tuple(clues):
            if len(clues) <= most and needs(self.logic(having(clues)), level):
                break
            if solves(self.logic(having(rest := [c for c in clues if c != spare])), level):
                clues = rest
        return having(clues)

    def head_start(self, puzzle: P, rng: Random) -> P:
        """With two fifths of its empty cells given too. The puzzle must store its givens."""
        gaps = [cell for cell, digit in enumerate(puzzle.givens) if not digit]
        left = set(rng.sample(gaps, len(gaps) * 3 // 5))
        answer = enumerate(self.solution(puzzle))
        givens = tuple(0 if cell in left else int(digit) for cell, digit in answer)
        return changed(puzzle, givens=givens)


def showing(full: P, cells: Iterable[int]) -> P:
    """With the givens of only these cells."""
    answer, givens = full.givens, [0] * full.size**2
    for cell in cells:
        givens[cell] = answer[cell]
    return changed(full, givens=tuple(givens))


def split_id(game_id: str, options_pattern: str) -> tuple[int, str, str]:
    """The size, further parameters and description of a Tatham game ID."""
    params, description = codecs.split_id(game_id, rf"(\d+)({options_pattern})")
    return square_size(int(params[1]), int(params[1])), params[2], description


def square_size(width: int, height: int) -> int:
    """The side of an imported grid. Raises PuzzleError unless it can be played."""
    codecs.require_size(width, height, SMALLEST, LARGEST)
    if width != height:
        raise codecs.unsupported_variant()
    return width


def puzzlink_digits(body: str, count: int, size: int) -> tuple[tuple[int, ...], str]:
    """A number list as digits, with 0 for a gap or a question mark, and the rest of the body."""
    numbers, rest = codecs.read_counts(body, count)
    if any(number is not None and not 1 <= number <= size for number in numbers):
        raise codecs.damaged()
    return tuple(number or 0 for number in numbers), rest


def relabelled(turns: Iterable[P], number: int) -> P:
    """One of a puzzle's turns with its digits swapped about, where only the givens name digits."""
    # Turns that relabelling could undo are left out, so no two copies can coincide.
    layouts: dict[object, Any] = {}
    turn: Any
    for turn in turns:
        pattern = tuple(turn.givens.index(digit) if digit else -1 for digit in turn.givens)
        layouts.setdefault(replace(turn, givens=pattern), turn)
    lap, layout = divmod(number, len(layouts))
    turn = list(layouts.values())[layout]
    labels = _relabelling(turn.size, (lap + 7 * layout) * RELABELLING_STRIDE)
    copy: P = replace(turn, givens=tuple(labels[digit] for digit in turn.givens))
    return copy


def _relabelling(size: int, index: int) -> list[int]:
    """The new label of each digit in the permutation with this index. 0 stays 0."""
    unused = list(range(1, size + 1))
    index %= factorial(size)
    labels = [0]
    while unused:
        index, place = divmod(index, len(unused))
        labels.append(unused.pop(place))
    return labels
