"""Akari: light every white cell with lamps that do not shine on each other."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import combinations, groupby
from operator import and_
from random import Random

from puzzleswiss.genres import codecs, geometry, shading, solver
from puzzleswiss.genres.bitgrid import bit_set
from puzzleswiss.genres.geometry import Turn
from puzzleswiss.genres.protocol import LEVELS, AgeGroup, Level
from puzzleswiss.genres.solver import EITHER, OFF, Contradiction
from puzzleswiss.messages import N_

WHITE, WALL = ".", "B"
WALL_SHARE = 0.22
# Techniques decide the level. Spare numbers only give a beginner more places to start.
NUMBERED_SHARE: dict[Level, float] = {"easy": 0.75, "medium": 0, "hard": 0}


@dataclass(frozen=True)
class AkariPuzzle:
    width: int
    height: int
    #: One character per cell: WHITE, WALL or a numbered wall's digit.
    cells: str

    def clues_beside(self, cell: int) -> list[str]:
        beside = geometry.neighbours(self.width, self.height)[cell]
        return [self.cells[other] for other in beside if self.cells[other].isdigit()]

    def reach(self, cell: int) -> list[int]:
        """How many cells a lamp here lights to the left, to the right, above and below."""
        y, x = divmod(cell, self.width)
        row, column = self.cells[cell - x : cell - x + self.width], self.cells[x :: self.width]
        rays = (row[:x][::-1], row[x + 1 :], column[:y][::-1], column[y + 1 :])
        return [len(ray) - len(ray.lstrip(WHITE)) for ray in rays]


class Akari(shading.ShadingGenre[AkariPuzzle]):
    key = "akari"
    name = N_("Akari")
    rules = (
        N_("Place lamps to light every white cell: a lamp shines across and down until a wall."),
        N_("No lamp may shine on another lamp."),
        N_("A number tells how many lamps share a side with that wall."),
    )
    example = "4x4:2e1b0f"
    example_hint = N_("The 2 in the corner has only two cells beside it, so both hold a lamp.")
    default_size = 7
    offers = dict.fromkeys((5, 6, 7, 8, 10), LEVELS)
    presets: Mapping[AgeGroup, tuple[int, Level]] = {
        "7-9": (6, "easy"),
        "10-12": (7, "medium"),
        "13+": (10, "medium"),
    }
    tatham_name = "lightup"
    puzzlink_types = ("akari", "lightup")

    def fixed(self, puzzle: AkariPuzzle) -> dict[int, int]:
        return {cell: 0 for cell, kind in enumerate(puzzle.cells) if kind != WHITE}

    def obeys_rules(self, puzzle: AkariPuzzle, values: Sequence[int]) -> bool:
        lit: set[int] = set()
        for corridor in _corridors(puzzle):
            lamps = sum(values[cell] for cell in corridor)
            if lamps > 1:
                return False
            if lamps:
                lit.update(corridor)
        beside = geometry.neighbours(puzzle.width, puzzle.height)
        return len(lit) == puzzle.cells.count(WHITE) and all(
            sum(values[other] for other in beside[cell]) == int(kind)
            for cell, kind in enumerate(puzzle.cells)
            if kind.isdigit()
        )

    def logic(self, puzzle: AkariPuzzle) -> solver.Logic:
        room = _Room(puzzle)
        easy = [shading.on_sets(room.count_and_shine), shading.on_sets(room.only_source)]
        return solver.Logic(
            [EITHER if kind == WHITE else OFF for kind in puzzle.cells],
            [
                *(("easy", technique) for technique in easy),
                ("medium", shading.on_sets(room.spoil_by_shining)),
                ("hard", shading.on_sets(room.spoil_by_finishing)),
            ],
            pruning=easy,
        )

    def attempt(self, size: int, level: Level, rng: Random) -> AkariPuzzle | None:
        area = size * size
        half = rng.sample(range((area + 1) // 2), round(area * WALL_SHARE / 2))
        walls = sorted({*half, *(area - 1 - cell for cell in half)})
        bare = "".join(WALL if cell in walls else WHITE for cell in range(area))
        sight = _sight(AkariPuzzle(size, size, bare))
        beside = geometry.neighbours(size, size)
        # Lamps beside walls are placed first, since the numbers can pin those down.
        order = rng.sample(list(sight), len(sight))
        order.sort(key=lambda bit: all(bare[c] == WHITE for c in beside[bit.bit_length() - 1]))
        lamps = 0
        for bit in order:
            if not sight[bit] & lamps:
                lamps |= bit

        def numbering(numbered: list[int]) -> AkariPuzzle:
            cells = list(bare)
            for wall in numbered:
                cells[wall] = str((bit_set(beside[wall]) & lamps).bit_count())
            return AkariPuzzle(size, size, "".join(cells))

        def is_enough(numbered: list[int]) -> bool:
            return solver.solves(self.logic(numbering(numbered)), level)

        if not is_enough(walls):
            return None
        rng.shuffle(walls)
        keep = round(len(walls) * NUMBERED_SHARE[level])
        return numbering(solver.thin(walls, lambda rest, _: is_enough(rest), keep))

    def turned(self, puzzle: AkariPuzzle, turn: Turn) -> AkariPuzzle:
        shape = self.shape(puzzle)
        return AkariPuzzle(*turn.shape(*shape), "".join(turn.grid(puzzle.cells, *shape)))

    def read_id(self, game_id: str) -> AkariPuzzle:
        width, height, _, description = shading.split_id(game_id, r"(?:[bsd]\d+|r)*")
        if len(description) > width * height or not re.fullmatch("[a-zB0-4]+", description):
            raise codecs.damaged()
        cells = re.sub("[a-z]", lambda gap: WHITE * (ord(gap[0]) - ord("a") + 1), description)
        if len(cells) != width * height:
            raise codecs.damaged()
        return AkariPuzzle(width, height, cells)

    def write_id(self, puzzle: AkariPuzzle) -> str:
        return f"{puzzle.width}x{puzzle.height}:{codecs.write_gaps(puzzle.cells)}"

    def read_puzzlink(self, width: int, height: int, body: str) -> AkariPuzzle:
        shading.require_size(width, height)
        area = width * height
        cells = ""
        for symbol in body:
            if len(cells) >= area or not re.fullmatch("[0-9a-eg-z.]", symbol):
                raise codecs.damaged()
            if symbol == ".":
                cells += WALL
            elif symbol >= "g":
                cells += WHITE * (ord(symbol) - ord("f"))
            else:
                whites, number = divmod(int(symbol, 16), 5)
                cells += str(number) + WHITE * whites
        # A last numbered wall takes two white cells with it, even past the end.
        if not area <= len(cells) <= area + 2:
            raise codecs.damaged()
        return AkariPuzzle(width, height, cells[:area])


def _corridors(puzzle: AkariPuzzle) -> Iterator[list[int]]:
    """Each unbroken stretch of white cells, across or down."""
    for line in shading.cell_lines(puzzle):
        for kind, cells in groupby(line, puzzle.cells.__getitem__):
            if kind == WHITE:
                yield list(cells)


@lru_cache(maxsize=4)
def _sight(puzzle: AkariPuzzle) -> dict[int, int]:
    """For each white cell's bit, the other cells that a lamp there would light."""
    sight: dict[int, int] = {}
    for corridor in map(bit_set, _corridors(puzzle)):
        for bit in solver.bits(corridor):
            sight[bit] = sight.get(bit, 0) | corridor ^ bit
    return sight


class _Room:
    """The techniques, over bit sets. A demand is some open cells and the lamps they still need."""

    def __init__(self, puzzle: AkariPuzzle) -> None:
        bare = AkariPuzzle(puzzle.width, puzzle.height, re.sub(r"\d", WALL, puzzle.cells))
        self.sight = _sight(bare)
        self.whites = sum(self.sight)
        beside = geometry.neighbours(puzzle.width, puzzle.height)
        self.numbers = [
            (bit_set(beside[cell]), int(kind))
            for cell, kind in enumerate(puzzle.cells)
            if kind.isdigit()
        ]

    def lit_by(self, lamps: int) -> int:
        lit = 0
        for lamp in solver.bits(lamps):
            lit |= self.sight[lamp]
        return lit

    def wall_demands(self, on: int, off: int) -> list[tuple[int, int]]:
        unknown = ~(on | off)
        return [
            (cells & unknown, count - (cells & on).bit_count()) for cells, count in self.numbers
        ]

    def dark_demands(self, on: int, off: int) -> list[tuple[int, int]]:
        dark, usable = self.whites & ~(on | self.lit_by(on)), ~off
        return [((self.sight[bit] | bit) & usable, 1) for bit in solver.bits(dark)]

    def count_and_shine(self, on: int, off: int) -> tuple[int, int]:
        """Lit cells hold no lamp. A number may have all its lamps, or need every cell left."""
        off |= self.lit_by(on)
        lamps, empty = shading.fill_demands(self.wall_demands(on, off))
        return lamps, off | empty

    def only_source(self, on: int, off: int) -> tuple[int, int]:
        """A dark cell can be lit from just one place."""
        lamps = 0
        for sources, _ in self.dark_demands(on, off):
            if not sources:
                raise Contradiction
            if sources.bit_count() == 1:
                lamps |= sources
        return lamps, 0

    def spoil_by_shining(self, on: int, off: int) -> tuple[int, int]:
        """No lamp goes where its light would leave a number or a dark cell too few places."""
        return 0, self._spoilers(on, off, self.sight)

    def spoil_by_finishing(self, on: int, off: int) -> tuple[int, int]:
        """The same, where a number's last lamp also takes away that number's other places."""
        rivals = dict(self.sight)
        for cells, needed in self.wall_demands(on, off):
            if needed == 1:
                for bit in solver.bits(cells):
                    rivals[bit] |= cells ^ bit
        return 0, self._spoilers(on, off, rivals)

    def _spoilers(self, on: int, off: int, rivals: dict[int, int]) -> int:
        spoilers = 0
        for cells, needed in {*self.wall_demands(on, off), *self.dark_demands(on, off)}:
            if 0 < needed <= cells.bit_count():
                threats = [rivals[bit] for bit in solver.bits(cells)]
                for too_many in combinations(threats, len(threats) - needed + 1):
                    spoilers |= reduce(and_, too_many)
        return spoilers
