"""Nonogram: the numbers of a line are the lengths of its shaded blocks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import accumulate, groupby
from random import Random

from puzzleswiss.genres import codecs, shading
from puzzleswiss.genres.board import Board, art
from puzzleswiss.genres.deduction import Finding, Logic, Technique, members
from puzzleswiss.genres.geometry import TURNS, Turn, columns, rows
from puzzleswiss.genres.look_ahead import LookAhead
from puzzleswiss.genres.nonogram_drawings import DRAWINGS
from puzzleswiss.genres.protocol import LEVELS, Level, Picture, PuzzleError, by_age
from puzzleswiss.genres.solver import (
    EITHER,
    OFF,
    ON,
    Breaches,
    Budget,
    Contradiction,
    Sweep,
    Values,
)
from puzzleswiss.messages import N_

Blocks = tuple[int, ...]

# Sparse pictures need the harder techniques more often. This only saves attempts.
SHADED_SHARE: dict[Level, float] = {"easy": 0.64, "medium": 0.56, "hard": 0.5}
# With more numbers beside a row, the cells of a phone-sized board get too small to tap.
MOST_BLOCKS = 4
# A mirror image is a copy only if this share of its cells differs. Else a glance gives it away.
LOPSIDED = 0.2
_MIRROR, _QUARTER = Turn(True, False, False), Turn(True, False, True)

_FINISHED = N_("This line has all its blocks, so the rest of it is empty.")
_ALL_NEEDED = N_("This line needs every cell that is left, so shade them all.")
_FROM_END = N_("The block of %(length)d starts here. The cell after that block stays empty.")
_JUST_FITS = N_("With one gap between blocks, these numbers fill the space exactly.")
_OVERLAP = N_("Slide the block of %(length)d as far as it can go each way: it always covers this.")
_UNREACHED = N_("No block of this line can reach here, so it stays empty.")
_ALWAYS = N_("Try every way to fit this line’s blocks: this part is always shaded.")
_NEVER = N_("Try every way to fit this line’s blocks: this part is always empty.")


@dataclass(frozen=True)
class NonogramPuzzle(shading.CluedLines):
    columns: tuple[Blocks, ...]
    rows: tuple[Blocks, ...]


class Nonogram(shading.ShadingGenre[NonogramPuzzle]):
    key = "nonogram"
    name = N_("Nonogram")
    family = "shading"
    rules = (
        N_("Shade cells to make blocks in each row and column."),
        N_("The numbers give the lengths of that line’s blocks, in order."),
        N_("Leave at least one empty cell between two blocks."),
    )
    example = "5x5:2/4/4/4/2/1.1/5/5/3/1"
    example_hint = N_("The second row has a block of 5 and only five cells, so shade them all.")
    ideas: Mapping[str, str] = {_ALL_NEEDED: N_("Just enough room"), _FINISHED: N_("All found")}
    gesture = "paint"
    help = N_("Tap to shade, and again to mark a cell empty.")
    drag_help = N_("Or drag. Tap a number to cross it off.")
    default_size = 10
    offers = {3: LEVELS[:1], 4: LEVELS[:1], 5: LEVELS[:2]} | dict.fromkeys((6, 8, 10), LEVELS)
    presets = by_age((5, "easy"), (8, "easy"), (8, "medium"))
    tatham_name = "pattern"
    puzzlink_types = ("nonogram",)

    def breaches(self, puzzle: NonogramPuzzle, values: Values) -> Breaches:
        for blocks, line in zip(
            puzzle.columns + puzzle.rows, shading.cell_lines(puzzle), strict=True
        ):
            marks = [values[cell] for cell in line]
            if None not in marks:
                fits = _blocks(marks) == blocks
            else:
                fits = _can_fit(blocks, bytes(EITHER if m is None else 1 << m for m in marks))
            if not fits:
                yield line

    def logic(self, puzzle: NonogramPuzzle) -> Logic:
        if sum(map(sum, puzzle.columns)) != sum(map(sum, puzzle.rows)):
            return shading.unsolvable(puzzle)
        lines = partial(shading.on_lines, shape=puzzle, clues=puzzle.columns + puzzle.rows)
        every_way = Technique(N_("Try every way"), "hard", lines(_try_every_way))
        return Logic(
            [EITHER] * (puzzle.width * puzzle.height),
            [
                Technique(N_("Count"), "easy", lines(_count_from_ends)),
                Technique(N_("Slide the blocks"), "medium", lines(_slide_blocks)),
                every_way,
            ],
            pruning=[every_way],
        )

    def pruning(self, logic: Logic, budget: Budget | None) -> Sequence[Sweep]:
        techniques = super().pruning(logic, budget)
        return [*techniques, LookAhead(techniques, budget)]

    def attempt(self, size: int, level: Level, rng: Random) -> NonogramPuzzle | None:
        shaded = set(rng.sample(range(size * size), round(size * size * SHADED_SHARE[level])))
        puzzle = _describing([cell in shaded for cell in range(size * size)], size, size)
        tidy = all(1 <= len(blocks) <= MOST_BLOCKS for blocks in puzzle.columns + puzzle.rows)
        return puzzle if tidy else None

    def pictures(self, size: int, level: Level) -> Sequence[NonogramPuzzle]:
        return _graded(size).get(level, ())

    def picture(self, puzzle: NonogramPuzzle) -> Picture | None:
        return _by_clues().get(puzzle)

    def copies(self, puzzle: NonogramPuzzle) -> Iterable[NonogramPuzzle]:
        """A picture stays upright, unless it takes a turn to give opponents different answers."""
        if (picture := self.picture(puzzle)) is None:
            return super().copies(puzzle)
        differing = sum(a != b for row in picture.rows for a, b in zip(row, row[::-1], strict=True))
        if differing >= LOPSIDED * puzzle.width * puzzle.height:
            return puzzle, self.turned(puzzle, _MIRROR)
        return accumulate([_QUARTER] * 3, self.turned, initial=puzzle)

    def draw(self, puzzle: NonogramPuzzle) -> Board:
        width = puzzle.width
        texts = [" ".join(map(str, blocks)) or "0" for blocks in puzzle.columns + puzzle.rows]
        slots = self.slots(
            puzzle, (art.SHADED, art.CROSS), lambda cell: [shading.margins_of(cell, width, texts)]
        )
        board = self.drawn(puzzle, slots, shading.margin_clues(width, texts))
        return replace(board, boxes=(5, 5) if width > 9 else None)

    def turned(self, puzzle: NonogramPuzzle, turn: Turn) -> NonogramPuzzle:
        x_step, y_step = -1 if turn.flip_x else 1, -1 if turn.flip_y else 1
        down = [blocks[::y_step] for blocks in puzzle.columns]
        return NonogramPuzzle(*turn.margins(down, [blocks[::x_step] for blocks in puzzle.rows]))

    def read_id(self, game_id: str) -> NonogramPuzzle:
        width, height, _, description = shading.split_id(game_id, "")
        if "," in description:
            raise PuzzleError(N_("Nonograms with cells already filled are not supported."))
        fields = description.split("/")
        if len(fields) != width + height or len(description) > 4 * width * height + len(fields):
            raise codecs.damaged()
        lines = [tuple(map(codecs.read_number, f.split("."))) if f else () for f in fields]
        if any(0 in blocks for blocks in lines):
            raise codecs.damaged()
        return NonogramPuzzle(tuple(lines[:width]), tuple(lines[width:]))

    def write_id(self, puzzle: NonogramPuzzle) -> str:
        fields = (".".join(map(str, blocks)) for blocks in puzzle.columns + puzzle.rows)
        return f"{puzzle.width}x{puzzle.height}:{'/'.join(fields)}"

    def read_puzzlink(self, width: int, height: int, body: str) -> NonogramPuzzle:
        shading.require_size(width, height)
        slots = [(height + 1) // 2] * width + [(width + 1) // 2] * height
        numbers, rest = codecs.read_number_list(body, sum(slots))
        if rest:
            raise codecs.damaged()
        if codecs.QUESTION_MARK in numbers:
            raise codecs.unsupported_variant()
        lines = []
        for count in slots:
            lines.append(tuple(number for number in reversed(numbers[:count]) if number))
            del numbers[:count]
        return NonogramPuzzle(tuple(lines[:width]), tuple(lines[width:]))


def _blocks(marks: Iterable[int | None]) -> Blocks:
    return tuple(len(list(run)) for shaded, run in groupby(marks) if shaded)


def _describing(values: Sequence[int], width: int, height: int) -> NonogramPuzzle:
    def clues(lines: Iterable[Sequence[int]]) -> tuple[Blocks, ...]:
        return tuple(_blocks(map(values.__getitem__, line)) for line in lines)

    return NonogramPuzzle(clues(columns(width, height)), clues(rows(width, height)))


@cache
def _upright() -> dict[NonogramPuzzle, Picture]:
    found = {}
    for name, drawings in DRAWINGS.items():
        for lines in map(str.split, drawings):
            shaded = [cell == "#" for cell in "".join(lines)]
            found[_describing(shaded, len(lines), len(lines))] = Picture(name, tuple(lines))
    return found


@cache
def _by_clues() -> dict[NonogramPuzzle, Picture]:
    turned = Nonogram().turned
    return {turned(each, turn): picture for each, picture in _upright().items() for turn in TURNS}


@cache
def _graded(size: int) -> dict[Level | None, list[NonogramPuzzle]]:
    levels: dict[Level | None, list[NonogramPuzzle]] = {}
    for puzzle in _upright():
        if puzzle.width == size:
            levels.setdefault(Nonogram().grade(puzzle), []).append(puzzle)
    return levels


def _can_fit(blocks: Blocks, line: bytes) -> bool:
    try:
        _arrangements(blocks, line)
    except Contradiction:
        return False
    return True


@shading.line_rule
def _count_from_ends(blocks: Blocks, line: bytes) -> Iterator[Finding]:
    """Finish the blocks that start at either end, then overlap the rest by counting alone."""
    _arrangements(blocks, line)  # Raises unless the blocks fit, which the rest relies on.
    gaps = [at for at, state in enumerate(line) if state == EITHER]
    if line.count(ON) == sum(blocks):
        yield Finding(_FINISHED, dict.fromkeys(gaps, OFF))
        return
    if line.count(ON) + len(gaps) == sum(blocks):
        yield Finding(_ALL_NEEDED, dict.fromkeys(gaps, ON))
        return
    places, left = list(range(len(line))), list(blocks)
    for _end in range(2):
        while places and line[places[0]] != EITHER:
            length = left.pop(0) if line[places[0]] == ON else 0
            keep = dict(zip(places, [ON] * length + [OFF], strict=False))
            if any(line[at] == EITHER for at in keep):
                yield Finding(_FROM_END, keep, length=length)
                return
            del places[: length + 1]
        places.reverse()
        left.reverse()
    slack = len(places) - (sum(left) + len(left) - 1)
    if not slack:
        states = [state for length in left for state in [ON] * length + [OFF]]
        yield Finding(_JUST_FITS, dict(zip(places, states, strict=False)))
        return
    for length in left:
        yield Finding(_OVERLAP, dict.fromkeys(places[slack:length], ON), length=length)
        del places[: length + 1]


@shading.line_rule
def _slide_blocks(blocks: Blocks, line: bytes) -> Iterator[Finding]:
    """Slide each block as far as the marks allow, both ways."""
    unreached = set(range(len(line)))
    for length, starts in zip(blocks, _arrangements(blocks, line)[0], strict=True):
        first, last = next(members(starts)), starts.bit_length() - 1
        unreached -= set(range(first, last + length))
        yield Finding(_OVERLAP, dict.fromkeys(range(last, first + length), ON), length=length)
    yield Finding(_UNREACHED, dict.fromkeys(unreached, OFF))


@shading.line_rule
def _try_every_way(blocks: Blocks, line: bytes) -> Iterator[Finding]:
    """Keep what all arrangements agree on, even where it is unclear which block is which."""
    starts, may_be_empty = _arrangements(blocks, line)
    may_be_shaded, whole = 0, (1 << len(line)) - 1
    for length, mask in zip(blocks, starts, strict=True):
        for offset in range(length):
            may_be_shaded |= mask << offset
    yield Finding(_ALWAYS, shading.setting(whole & ~may_be_empty, ON))
    yield Finding(_NEVER, shading.setting(whole & ~may_be_shaded, OFF))


@lru_cache(maxsize=1024)
def _arrangements(blocks: Blocks, line: bytes) -> tuple[list[int], int]:
    """As bit sets: the cells where each block can start, and the cells that can be empty."""
    if sum(blocks) > len(line):
        raise Contradiction
    padded = bytes([OFF, *line, OFF])

    def mirrored(mask: int) -> int:
        return int(f"{mask:0{len(padded)}b}"[::-1], 2)

    starts, gaps = _reachable(blocks, padded)
    if not gaps[-1] >> len(line) + 1:
        raise Contradiction
    ends, back_gaps = _reachable(blocks[::-1], padded[::-1])
    empty = 0
    for gap, back_gap in zip(gaps, reversed(back_gaps), strict=True):
        empty |= gap & mirrored(back_gap)
    both_ways = zip(blocks, starts, reversed(ends), strict=True)
    return [(at & mirrored(end) >> length - 1) >> 1 for length, at, end in both_ways], empty >> 1


def _reachable(blocks: Blocks, line: bytes) -> tuple[list[int], list[int]]:
    """Where each block can start and each gap can lie, judged only by the cells up to there."""
    whole = (1 << len(line)) - 1
    may_shade = whole & ~shading.cells_that_are(OFF, line)
    may_skip = whole & ~shading.cells_that_are(ON, line)

    def gap_from(first: int) -> int:
        # The carry of the addition runs on through every cell that may be skipped.
        first &= may_skip
        return ((may_skip + first) ^ may_skip | first) & may_skip

    starts, gaps = [], [gap_from(1)]
    for length in blocks:
        start = gaps[-1] << 1
        for offset in range(length):
            start &= may_shade >> offset
        starts.append(start)
        gaps.append(gap_from(start << length))
    return starts, gaps
