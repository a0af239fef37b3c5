"""The base of the genres that are played by writing digits in a square."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from math import factorial
from random import Random
from typing import Any, Protocol, TypeVar

from puzzleswiss.genres import codecs
from puzzleswiss.genres.board import Choice, Clue, Slot
from puzzleswiss.genres.grid import GridGenre, changed
from puzzleswiss.messages import N_, Message

SMALLEST, LARGEST = 3, 9
# Shares no factor with any factorial up to 9!, so stepping by it reaches every relabelling.
RELABELLING_STRIDE = 224_267

NEEDS_A_DIGIT = N_("Row %(row)d, column %(column)d needs one number from 1 to %(size)d.")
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

    def digit_slots(
        self, puzzle: P, clues: Callable[[int], Iterable[Message | str]] = lambda cell: ()
    ) -> list[Slot]:
        return self.slots(puzzle, [Choice(digit, digit) for digit in self.symbols(puzzle)], clues)

    def given_clues(self, puzzle: P) -> list[Clue]:
        spots = self.spots(puzzle)
        return [
            Clue(spots[at], str(given), kind="given") for at, given in self.fixed(puzzle).items()
        ]

    def head_start(self, puzzle: P, rng: Random) -> P:
        """With two fifths of its empty cells given too. The puzzle must store its givens."""
        gaps = [cell for cell, digit in enumerate(puzzle.givens) if not digit]
        left = set(rng.sample(gaps, len(gaps) * 3 // 5))
        answer = enumerate(self.solution(puzzle))
        givens = tuple(0 if cell in left else int(digit) for cell, digit in answer)
        return changed(puzzle, givens=givens)

    def unusable_notice(self, puzzle: P, row: int, column: int) -> Message:
        return Message(NEEDS_A_DIGIT, row=row, column=column, size=puzzle.size)


def square_size(width: int, height: int) -> int:
    """The side of an imported grid. Raises PuzzleError unless it can be played."""
    codecs.require_size(width, height, SMALLEST, LARGEST)
    if width != height:
        raise codecs.unsupported_variant()
    return width


def puzzlink_digits(numbers: Sequence[int | None], size: int) -> tuple[int, ...]:
    """A number list as digits, with 0 for an empty slot. A question mark says no more than that."""
    blank = (None, codecs.QUESTION_MARK)
    if any(number not in blank and number not in range(1, size + 1) for number in numbers):
        raise codecs.damaged()
    return tuple(max(number or 0, 0) for number in numbers)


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
