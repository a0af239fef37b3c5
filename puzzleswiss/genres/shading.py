"""The base of the genres whose cells have two values, and ways to write their techniques."""

from collections.abc import Callable, Iterable, Sequence, Sized
from typing import Protocol, TypeVar

from puzzleswiss.genres import codecs, solver
from puzzleswiss.genres.geometry import columns, rows
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.solver import EITHER, OFF, ON, Budget, Cells, Contradiction, Technique

SMALLEST, LARGEST = 2, 50

#: Takes the cells known to be on and off, as bit sets, and gives cells that must be on and off.
SetRule = Callable[[int, int], tuple[int, int]]
#: Takes a line's clue and its candidates, one byte a cell, and gives the candidates to keep.
LineRule = Callable[[tuple[int, ...], bytes], bytes]

_DIGITS = {
    state: bytes.maketrans(bytes((OFF, ON, EITHER)), digits)
    for state, digits in ((OFF, b"100"), (ON, b"010"))
}


class Rectangle(Protocol):
    @property
    def width(self) -> int: ...

    @property
    def height(self) -> int: ...


class CluedLines:
    """The shape of a puzzle that has a clue for each column and each row."""

    columns: Sized
    rows: Sized

    @property
    def width(self) -> int:
        return len(self.columns)

    @property
    def height(self) -> int:
        return len(self.rows)


P = TypeVar("P", bound=Rectangle)


class ShadingGenre(GridGenre[P]):
    def shape(self, puzzle: P) -> tuple[int, int]:
        return puzzle.width, puzzle.height

    def symbols(self, puzzle: P) -> str:
        return "01"

    def pruning(self, logic: solver.Logic, budget: Budget | None) -> Sequence[Technique]:
        techniques = super().pruning(logic, budget)
        return [*techniques, _LookAhead(techniques, budget)]


class _LookAhead:
    """Rules out each value that soon fails, which keeps a search of a large grid shallow.

    A loose puzzle gains nothing from it, so it rests for longer after each fruitless sweep.
    """

    def __init__(self, techniques: Sequence[Technique], budget: Budget | None) -> None:
        self.techniques = techniques
        self.budget = budget
        self.rest = self.rested = 0

    def __call__(self, cells: Cells) -> bool:
        if self.rested < self.rest:
            self.rested += 1
            return False
        changed = self._sweep(cells)
        self.rest, self.rested = 0 if changed else 2 * self.rest + 1, 0
        return changed

    def _sweep(self, cells: Cells) -> bool:
        changed = False
        # A value that followed harmlessly from another cannot fail by itself.
        harmless: set[tuple[int, int]] = set()
        for cell in range(len(cells)):
            for value in (ON, OFF):
                if cells[cell] != EITHER or (cell, value) in harmless:
                    continue
                trial = [*cells[:cell], value, *cells[cell + 1 :]]
                try:
                    solver.deduce(trial, self.techniques, self.budget)
                except Contradiction:
                    changed, self.rest = True, 0
                    cells[cell] ^= value
                    solver.deduce(cells, self.techniques, self.budget)
                else:
                    harmless.update(enumerate(trial))
        return changed


def fill_demands(demands: Iterable[tuple[int, int]]) -> tuple[int, int]:
    """The cells that must be on and off, given open cells and how many of each set must be on."""
    on = off = 0
    for cells, needed in demands:
        if not 0 <= needed <= cells.bit_count():
            raise Contradiction
        if needed == 0:
            off |= cells
        elif needed == cells.bit_count():
            on |= cells
    return on, off


def unsolvable(shape: Rectangle) -> solver.Logic:
    """The logic of a puzzle whose clues disagree in a way that a search would be slow to find."""

    def give_up(_cells: Cells) -> bool:
        raise Contradiction

    return solver.Logic([EITHER] * (shape.width * shape.height), [("easy", give_up)])


def cells_that_are(state: int, cells: Iterable[int]) -> int:
    """The cells that are settled as ON, or as OFF, as a bit set."""
    return int(bytes(cells).translate(_DIGITS[state])[::-1], 2)


def on_sets(rule: SetRule) -> Technique:
    def technique(cells: Cells) -> bool:
        position = bytes(cells)
        on, off = cells_that_are(ON, position), cells_that_are(OFF, position)
        new_on, new_off = rule(on, off)
        if (on | new_on) & (off | new_off):
            raise Contradiction
        new = (new_on | new_off) & ~(on | off)
        for bit in solver.bits(new):
            cells[bit.bit_length() - 1] = ON if bit & new_on else OFF
        return bool(new)

    return technique


def on_lines(rule: LineRule, clues: Sequence[tuple[int, ...]], shape: Rectangle) -> Technique:
    """Apply a rule to every column and row at once. ``clues`` are in that order."""
    lines = list(zip(clues, line_slices(shape), cell_lines(shape), strict=True))

    def technique(cells: Cells) -> bool:
        position = bytes(cells)
        changed = False
        for clue, part, line in lines:
            before = position[part]
            after = rule(clue, before)
            if after != before:
                for cell, old, keep in zip(line, before, after, strict=True):
                    if keep != old:
                        changed |= solver.narrow(cells, cell, keep)
        return changed

    return technique


def cell_lines(shape: Rectangle) -> tuple[tuple[int, ...], ...]:
    """The cells of each column, then of each row."""
    return columns(shape.width, shape.height) + rows(shape.width, shape.height)


def line_slices(shape: Rectangle) -> list[slice]:
    """The same lines as ``cell_lines``, as slices of a list in reading order."""
    width = shape.width
    return [slice(x, None, width) for x in range(width)] + [
        slice(y * width, (y + 1) * width) for y in range(shape.height)
    ]


def split_id(game_id: str, options_pattern: str) -> tuple[int, int, str, str]:
    """The width, height, further parameters and description of a Tatham game ID."""
    params, description = codecs.split_id(game_id, rf"(\d+)(?:x(\d+))?({options_pattern})")
    width, height = int(params[1]), int(params[2] or params[1])
    require_size(width, height)
    return width, height, params[3], description


def require_size(width: int, height: int) -> None:
    codecs.require_size(width, height, SMALLEST, LARGEST)
