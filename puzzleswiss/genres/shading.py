"""The base of the genres whose cells have two values, and ways to write their techniques."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence, Sized
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeVar

from puzzleswiss.genres import codecs
from puzzleswiss.genres.bitgrid import union
from puzzleswiss.genres.board import Board, Clue, Slot
from puzzleswiss.genres.board.model import Gesture, Ruling
from puzzleswiss.genres.deduction import Finder, Finding, Logic, Technique
from puzzleswiss.genres.geometry import Spot, columns, rows
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import Level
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
    #: As in ``Board``.
    gesture: Gesture = "place"
    help: str
    drag_help = ""
    ruling: Ruling = "grid"
    colour = "#fff"

    def drawn(self, puzzle: P, slots: Sequence[Slot], clues: Sequence[Clue] = ()) -> Board:
        width, height = self.shape(puzzle)
        return Board(
            width,
            height,
            self.name,
            slots,
            clues,
            self.gesture,
            self.help,
            self.drag_help,
            self.ruling,
            colour=self.colour,
        )

    def symbols(self, puzzle: P) -> str:
        return "01"

    def start(self, puzzle: P) -> list[int]:
        """For ``logic``: the candidates before any step."""
        fixed, slots = self.fixed(puzzle), range(len(self.spots(puzzle)))
        return [1 << fixed[slot] if slot in fixed else EITHER for slot in slots]


def setting(slots: int, state: int) -> dict[int, int]:
    """For a finding: every slot of this bit set is ON, or OFF."""
    keep = {}
    while slots:
        slot = slots.bit_length() - 1
        keep[slot] = state
        slots ^= 1 << slot
    return keep


class Way(NamedTuple):
    """One way to satisfy a clue: the slots that it needs on and off, as bit sets."""

    on: int
    off: int

    def fits(self, on: int, off: int) -> bool:
        return not (self.on & off or self.off & on)


def any_fits(ways: Iterable[Way], on: int, off: int) -> bool:
    return any(not (way_on & off or way_off & on) for way_on, way_off in ways)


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


def unspoilt(ways: Sequence[Way], spoilt: Collection[Way], on: int, off: int) -> dict[int, int]:
    """For a look ahead: what the other ways agree on, if some are spoilt."""
    return agreed([way for way in ways if way not in spoilt], on, off) if spoilt else {}


def touched(ways: Iterable[Way]) -> int:
    return union(way.on | way.off for way in ways)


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


def technique(name: str, level: Level, rule: SetRule, effort: float = 1) -> Technique:
    """A technique that is written over bit sets."""

    def find(cells: Cells) -> Iterable[Finding]:
        position = bytes(cells)
        return rule(cells_that_are(ON, position), cells_that_are(OFF, position))

    return Technique(name, level, find, effort)


def line_rule(rule: LineRule) -> LineRule:
    """Keeps those of a rule's findings that have an effect. The same lines come up very often."""

    @lru_cache(maxsize=4096)
    def remembered(clue: tuple[int, ...], line: bytes) -> Iterable[Finding]:
        return [f for f in rule(clue, line) if any(line[at] & ~to for at, to in f.keep.items())]

    return remembered


def on_lines(rule: LineRule, shape: Rectangle, clues: Sequence[tuple[int, ...]] = ()) -> Finder:
    """Apply a rule to every column and row. ``clues`` are in that order, in the margins."""
    parts = line_slices(shape)
    lines = list(zip(clues or [()] * len(parts), cell_lines(shape), strict=True))
    # How each line last looked when it had nothing to give. Most have not changed since.
    quiet = [b""] * len(parts)

    def find(cells: Cells) -> Iterator[Finding]:
        position = bytes(cells)
        for index, part in enumerate(parts):
            if (states := position[part]) == quiet[index]:
                continue
            clue, line = lines[index]
            if not (findings := rule(clue, states)):
                quiet[index] = states
            for found in findings:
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
