"""A battleships puzzle, and the places where its ships may lie."""

from collections import Counter
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from puzzleswiss.genres import codecs, shading
from puzzleswiss.genres.bitgrid import bit_grid, bit_set
from puzzleswiss.genres.geometry import columns, rows

#: The givens, by puzz.link's numbers.
WATER, TOP, BOTTOM, LEFT, RIGHT, MIDDLE, SINGLE = range(7)
ANY_PART = codecs.QUESTION_MARK


@dataclass(frozen=True)
class BattleshipsPuzzle(shading.CluedLines):
    columns: tuple[int | None, ...]
    rows: tuple[int | None, ...]
    givens: tuple[int | None, ...]
    #: The ships' lengths, longest first.
    fleet: tuple[int, ...]


class Berth(NamedTuple):
    """A place for a ship. All but ``parts`` are bit sets."""

    body: int
    #: The cells that must then be water.
    halo: int
    line: int
    #: For each of its cells, the given that would show it.
    parts: dict[int, int]


@lru_cache(maxsize=64)
def berths(width: int, height: int, length: int) -> list[Berth]:
    grid = bit_grid(width, height)
    found = []
    for at, line in enumerate(columns(width, height) + rows(width, height)):
        if length > 1 or at < width:
            first, last = (TOP, BOTTOM) if at < width else (LEFT, RIGHT)
            parts = [first, *[MIDDLE] * (length - 2), last] if length > 1 else [SINGLE]
            for start in range(len(line) - length + 1):
                body = bit_set(cells := line[start : start + length])
                shown = dict(zip(cells, parts, strict=True))
                found.append(Berth(body, grid.touching(body) & ~body, bit_set(line), shown))
    return found


class Harbour:
    """The berths that a puzzle's clues allow, by length, longest first."""

    def __init__(self, puzzle: BattleshipsPuzzle) -> None:
        self.grid = grid = bit_grid(puzzle.width, puzzle.height)
        self.wanted = Counter(puzzle.fleet)
        lines = zip(grid.columns + grid.rows, puzzle.columns + puzzle.rows, strict=True)
        self.counts = {line: count for line, count in lines if count is not None}
        shaped = {at: part for at, part in enumerate(puzzle.givens) if part not in (None, ANY_PART)}
        shown = bit_set(shaped)
        self.berths = {
            length: [
                berth
                for berth in berths(puzzle.width, puzzle.height, length)
                if length <= self.counts.get(berth.line, length)
                and not (
                    berth.body & shown
                    and any(shaped.get(at, part) != part for at, part in berth.parts.items())
                )
            ]
            for length in self.wanted
        }

    def still(self, berths: list[Berth], on: int, off: int) -> list[Berth]:
        """Those with no water in them, no ship beside them and no line overfull."""
        counts = self.counts
        return [
            berth
            for berth in berths
            if not (berth.body & off or berth.halo & on)
            and (berth.line & on | berth.body).bit_count()
            <= counts.get(berth.line, shading.LARGEST)
        ]


def found(places: list[Berth], on: int, off: int) -> list[Berth]:
    """Those that hold a whole ship, with water all round."""
    return [berth for berth in places if not (berth.body & ~on or berth.halo & ~off)]


harbour = lru_cache(maxsize=64)(Harbour)
