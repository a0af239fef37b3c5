"""The base of the genres whose cells have two values, and ways to write their techniques."""

from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple, Protocol, TypeVar

from puzzleswiss.genres import codecs
from puzzleswiss.genres.board import Clue
from puzzleswiss.genres.deduction import Finder, Finding, Logic, Technique, members
from puzzleswiss.genres.geometry import Spot, columns, rows
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.solver import EITHER, OFF, ON, Cells, Contradiction
from puzzleswiss.messages import N_, Message

SMALLEST, LARGEST = 2, 50

#: Takes the slots known to be on and off, as bit sets.
SetRule = Callable[[int, int], Iterable[Finding]]
#: Takes a line's clue and its candidates, one byte a cell. Its findings count along the line.
LineRule = Callable[[tuple[int, ...], bytes], Iterable[Finding]]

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


def miscounted(
    slots: Sequence[int], values: Sequence[int | None], count: int
) -> Iterator[list[int]]:
    """A breach if more than ``count`` of these slots are on, or too many are off to reach it."""
    for value, most in ((1, count), (0, len(slots) - count)):
        if len(alike := [slot for slot in slots if values[slot] == value]) > most:
            yield alike


def setting(slots: int, state: int) -> dict[int, int]:
    """For a finding: every slot of this bit set is ON, or OFF."""
    keep = {}
    while slots:
        slot = slots.bit_length() - 1
        keep[slot] = state
        slots ^= 1 << slot
    return keep


def counted(
    slots: int, count: int, on: int, off: int, clue: Spot, full: str, tight: str
) -> Finding | None:
    """``count`` of these slots are on: say if the clue is ``full``, or needs every slot left."""
    unknown, needed = slots & ~(on | off), count - (slots & on).bit_count()
    if not 0 <= needed <= unknown.bit_count():
        raise Contradiction
    if not unknown or 0 < needed < unknown.bit_count():
        return None
    why, state = (tight, ON) if needed else (full, OFF)
    return Finding(why, setting(unknown, state), members(slots), [clue], count=count)


class Way(NamedTuple):
    """One way to satisfy a clue: the slots that it needs on and off, as bit sets."""

    on: int
    off: int

    def fits(self, on: int, off: int) -> bool:
        return not (self.on & off or self.off & on)


def possible(ways: Iterable[Way], on: int, off: int) -> list[Way]:
    if left := [way for way in ways if not (way[0] & off or way[1] & on)]:
        return left
    raise Contradiction


def agreed(ways: Sequence[Way], on: int, off: int) -> dict[int, int]:
    """For a finding: the open slots that all these ways set alike. One of them must be taken."""
    if not ways:
        raise Contradiction
    ons, offs = ~on, ~off
    for way_on, way_off in ways:
        ons, offs = ons & way_on, offs & way_off
    return setting(ons, ON) | setting(offs, OFF) if ons or offs else {}


def touched(ways: Iterable[Way]) -> int:
    return reduce(or_, (way.on | way.off for way in ways), 0)


def on_and_off(values: Sequence[int | None]) -> tuple[int, int]:
    """A board's values as two bit sets."""
    cells = [EITHER if value is None else ON if value else OFF for value in values]
    return cells_that_are(ON, cells), cells_that_are(OFF, cells)


def unsolvable(shape: Rectangle) -> Logic:
    """The logic of a puzzle whose clues disagree in a way that a search would be slow to find."""

    def give_up(_cells: Cells) -> Iterable[Finding]:
        raise Contradiction

    return Logic([EITHER] * (shape.width * shape.height), [Technique("", "easy", give_up)])


def cells_that_are(state: int, cells: Iterable[int]) -> int:
    """The cells that are settled as ON, or as OFF, as a bit set."""
    return int(bytes(cells).translate(_DIGITS[state])[::-1], 2)


def on_sets(rule: SetRule) -> Finder:
    def find(cells: Cells) -> Iterable[Finding]:
        position = bytes(cells)
        return rule(cells_that_are(ON, position), cells_that_are(OFF, position))

    return find


def line_rule(rule: LineRule) -> LineRule:
    """Keeps those of a rule's findings that have an effect. The same lines come up very often."""

    @lru_cache(maxsize=4096)
    def remembered(clue: tuple[int, ...], line: bytes) -> Iterable[Finding]:
        return [f for f in rule(clue, line) if any(line[at] & ~to for at, to in f.keep.items())]

    return remembered


def on_lines(rule: LineRule, shape: Rectangle, clues: Sequence[tuple[int, ...]] = ()) -> Finder:
    """Apply a rule to every column and row. ``clues`` are in that order, in the margins."""
    parts = line_slices(shape)
    lines = list(zip(clues or [()] * len(parts), parts, cell_lines(shape), strict=True))

    def find(cells: Cells) -> Iterator[Finding]:
        position = bytes(cells)
        for index, (clue, part, line) in enumerate(lines):
            for found in rule(clue, position[part]):
                keep = {line[at]: state for at, state in found.keep.items()}
                slots = map(line.__getitem__, found.slots) if found.slots else line
                spots = [margin_spot(shape.width, index)] if clues else []
                yield Finding(found.why, keep, slots, spots, **found.values)

    return find


@lru_cache(maxsize=256)
def margin_spot(width: int, line: int) -> Spot:
    """Above a column or before a row, numbered as in ``cell_lines``."""
    return Spot.of_cell(-1, line) if line < width else Spot.of_cell(line - width, -1)


def margin_clues(width: int, texts: Sequence[str]) -> list[Clue]:
    """``texts`` are numbered as in ``cell_lines``. An empty one is no clue."""
    return [Clue(margin_spot(width, line), text) for line, text in enumerate(texts) if text]


def margins_of(cell: int, width: int, texts: Sequence[str]) -> Message:
    """The same clues, for a cell's label."""
    across, down = (
        texts[at] or Message(N_("unknown")) for at in (width + cell // width, cell % width)
    )
    return Message(N_("Row clue %(across)s. Column clue %(down)s."), across=across, down=down)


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
