"""Nonogram: the numbers of a line are the lengths of its shaded blocks."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from random import Random

from puzzleswiss.genres import codecs, shading, solver
from puzzleswiss.genres.geometry import Turn, columns, rows
from puzzleswiss.genres.protocol import LEVELS, AgeGroup, Level, PuzzleError
from puzzleswiss.genres.solver import EITHER, OFF, ON, Contradiction
from puzzleswiss.messages import N_

Blocks = tuple[int, ...]

# Sparse pictures need the harder techniques more often. This only saves attempts.
SHADED_SHARE: dict[Level, float] = {"easy": 0.64, "medium": 0.56, "hard": 0.5}
# With more numbers beside a row, the cells of a phone-sized board get too small to tap.
MOST_BLOCKS = 4


@dataclass(frozen=True)
class NonogramPuzzle(shading.CluedLines):
    columns: tuple[Blocks, ...]
    rows: tuple[Blocks, ...]


class Nonogram(shading.ShadingGenre[NonogramPuzzle]):
    key = "nonogram"
    name = N_("Nonogram")
    rules = (
        N_("Shade cells to make blocks in each row and column."),
        N_("The numbers give the lengths of that line’s blocks, in order."),
        N_("Leave at least one empty cell between two blocks."),
    )
    example = "5x5:2/4/4/4/2/1.1/5/5/3/1"
    example_hint = N_("The second row has a block of 5 and only five cells, so shade them all.")
    default_size = 10
    offers: Mapping[int, tuple[Level, ...]] = {5: LEVELS[:2], 6: LEVELS, 8: LEVELS, 10: LEVELS}
    presets: Mapping[AgeGroup, tuple[int, Level]] = {
        "7-9": (5, "easy"),
        "10-12": (8, "easy"),
        "13+": (8, "medium"),
    }
    tatham_name = "pattern"
    puzzlink_types = ("nonogram",)

    def obeys_rules(self, puzzle: NonogramPuzzle, values: Sequence[int]) -> bool:
        return _describing(values, puzzle.width, puzzle.height) == puzzle

    def logic(self, puzzle: NonogramPuzzle) -> solver.Logic:
        if sum(map(sum, puzzle.columns)) != sum(map(sum, puzzle.rows)):
            return shading.unsolvable(puzzle)
        from_ends, slide, every_way = (
            shading.on_lines(rule, puzzle.columns + puzzle.rows, puzzle)
            for rule in (_count_from_ends, _slide_blocks, _try_every_way)
        )
        return solver.Logic(
            [EITHER] * (puzzle.width * puzzle.height),
            [("easy", from_ends), ("medium", slide), ("hard", every_way)],
            pruning=[every_way],
        )

    def attempt(self, size: int, level: Level, rng: Random) -> NonogramPuzzle | None:
        shaded = set(rng.sample(range(size * size), round(size * size * SHADED_SHARE[level])))
        puzzle = _describing([cell in shaded for cell in range(size * size)], size, size)
        tidy = all(1 <= len(blocks) <= MOST_BLOCKS for blocks in puzzle.columns + puzzle.rows)
        return puzzle if tidy else None

    def turned(self, puzzle: NonogramPuzzle, turn: Turn) -> NonogramPuzzle:
        x_step, y_step = -1 if turn.flip_x else 1, -1 if turn.flip_y else 1
        down = tuple(blocks[::y_step] for blocks in puzzle.columns[::x_step])
        across = tuple(blocks[::x_step] for blocks in puzzle.rows[::y_step])
        return NonogramPuzzle(across, down) if turn.transpose else NonogramPuzzle(down, across)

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


def _describing(values: Sequence[int], width: int, height: int) -> NonogramPuzzle:
    def clues(lines: Iterable[Sequence[int]]) -> tuple[Blocks, ...]:
        return tuple(
            tuple(len(list(run)) for shaded, run in groupby(line, values.__getitem__) if shaded)
            for line in lines
        )

    return NonogramPuzzle(clues(columns(width, height)), clues(rows(width, height)))


@lru_cache(maxsize=4096)
def _count_from_ends(blocks: Blocks, line: bytes) -> bytes:
    """Finish the blocks that start at either end, then overlap the rest by counting alone."""
    _arrangements(blocks, line)  # Raises unless the blocks fit, which the rest relies on.
    if line.count(ON) == sum(blocks):
        return line.replace(bytes([EITHER]), bytes([OFF]))
    if len(line) - line.count(OFF) == sum(blocks):
        return line.replace(bytes([EITHER]), bytes([ON]))
    keep = bytearray(line)
    places, left = list(range(len(line))), list(blocks)
    for _end in range(2):
        while places and line[places[0]] != EITHER:
            length = left.pop(0) if line[places[0]] == ON else 0
            for at, value in zip(places, [ON] * length + [OFF], strict=False):
                keep[at] = value
            del places[: length + 1]
        places.reverse()
        left.reverse()
    slack = len(places) - (sum(left) + len(left) - 1)
    for length in left:
        for at in places[slack:length]:
            keep[at] = ON
        del places[: length + 1]
    return bytes(keep)


@lru_cache(maxsize=4096)
def _slide_blocks(blocks: Blocks, line: bytes) -> bytes:
    """Slide each block as far as the marks allow, both ways.

    It covers the cells common to both places, and cells that no block reaches are empty.
    """
    keep = bytearray([OFF] * len(line))
    starts, _ = _arrangements(blocks, line)
    ranges = [((mask & -mask).bit_length() - 1, mask.bit_length() - 1) for mask in starts]
    for length, (first, last) in zip(blocks, ranges, strict=True):
        keep[first : last + length] = line[first : last + length]
    for length, (first, last) in zip(blocks, ranges, strict=True):
        for at in range(last, first + length):
            keep[at] = ON
    return bytes(keep)


@lru_cache(maxsize=4096)
def _try_every_way(blocks: Blocks, line: bytes) -> bytes:
    """Keep what all arrangements agree on, even where it is unclear which block is which."""
    starts, may_be_empty = _arrangements(blocks, line)
    may_be_shaded = 0
    for length, mask in zip(blocks, starts, strict=True):
        for offset in range(length):
            may_be_shaded |= mask << offset
    return bytes(
        OFF * (may_be_empty >> at & 1) | ON * (may_be_shaded >> at & 1) for at in range(len(line))
    )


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
