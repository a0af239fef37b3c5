"""Akari: light every white cell with lamps that do not shine on each other."""

import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from itertools import combinations
from operator import and_
from random import Random

from puzzleswiss.genres import codecs, counting, geometry, shading, solver
from puzzleswiss.genres.bitgrid import bit_set
from puzzleswiss.genres.board import Board, Choice, Clue, art, places
from puzzleswiss.genres.clued import Clued, SignGenre, Signs
from puzzleswiss.genres.counting import Tally
from puzzleswiss.genres.deduction import Finding, Logic, members
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.shading import technique
from puzzleswiss.genres.solver import EITHER, OFF, ON, Breaches, Contradiction, Values
from puzzleswiss.messages import N_, Message

WHITE, WALL = ".", "B"
WALL_SHARE = 0.22
# Techniques decide the level. Spare numbers only give a beginner more places to start.
NUMBERED_SHARE: dict[Level, float] = {"easy": 0.75, "medium": 0, "hard": 0}

_LIT = N_("The marked lamp shines here, so no other lamp can stand here.")
_ZERO = N_("No lamp stands beside a 0.")
_FULL = N_("This %(count)d has all its lamps, so no more go beside it.")
_TIGHT = N_("This %(count)d needs a lamp in every free cell beside it.")
_OWN_LAMP = N_("No other lamp could light this cell, so it needs its own.")
_ONLY_SOURCE = N_("The marked cell is dark, and only a lamp here can light it.")
_STARVES_NUMBER = N_("A lamp here would leave this %(count)d too few places for its lamps.")
_STARVES_CELL = N_("A lamp here would leave no way to light the marked cell.")
_FINISHES_NUMBER = N_(
    "A lamp here would finish the number beside it, and then the marked %(count)d would have too"
    " few places."
)
_FINISHES_CELL = N_(
    "A lamp here would finish the number beside it, and then nothing could light the marked cell."
)

_LAMP = (
    '<path d="M-2.5 4c0-2.5-2.5-3-2.5-6a5 5 0 0 1 10 0c0 3-2.5 3.5-2.5 6zv2.5'
    f'l1.5 1h2l1.5-1V4m-5 1.7h5" fill="{art.SUN}" stroke="{art.INK}"/>'
)


class Akari(SignGenre):
    key = "akari"
    name = N_("Akari")
    family = "placing"
    rules = (
        N_("Place lamps to light every white cell: a lamp shines across and down until a wall."),
        N_("No lamp may shine on another lamp."),
        N_("A number tells how many lamps share a side with that wall."),
    )
    example = "4x4:2e1b0f"
    example_hint = N_("The 2 in the corner has only two cells beside it, so both hold a lamp.")
    help = N_("Tap a cell for a lamp, again to mark it empty, and again to clear it.")
    default_size = 7
    offers = {4: LEVELS[:1]} | dict.fromkeys((5, 6, 7, 8, 10), LEVELS)
    presets = by_age((6, "easy"), (7, "medium"), (10, "medium"))
    tatham_name = "lightup"
    id_signs, id_options = "B0-4", r"(?:[bsd]\d+|r)*"
    puzzlink_types = ("akari", "lightup")

    def fixed(self, puzzle: Signs) -> dict[int, int]:
        return {cell: 0 for cell, kind in enumerate(puzzle.cells) if kind != WHITE}

    def breaches(self, puzzle: Signs, values: Values) -> Breaches:
        may_be_lit: set[int] = set()
        for corridor in _corridors(puzzle):
            if len(lamps := [cell for cell in corridor if values[cell]]) > 1:
                yield lamps
            if any(values[cell] != 0 for cell in corridor):
                may_be_lit.update(corridor)
        yield from counting.miscounts(_Room(puzzle).numbers, values)
        whites = (cell for cell, kind in enumerate(puzzle.cells) if kind == WHITE)
        yield from ((cell,) for cell in whites if cell not in may_be_lit)

    def logic(self, puzzle: Signs) -> Logic:
        room = _Room(puzzle)
        easy = [
            technique(N_("Follow up"), "easy", room.shine, 0.1),
            technique(N_("Count"), "easy", counting.count(room.numbers), 0.7),
            technique(N_("Only place"), "easy", room.only_source, 1.5),
        ]
        return Logic(
            [EITHER if kind == WHITE else OFF for kind in puzzle.cells],
            [
                *easy,
                technique(N_("Look ahead"), "medium", room.spoil_by_shining, 1.5),
                technique(N_("Look ahead"), "hard", room.spoil_by_finishing),
            ],
            pruning=easy,
        )

    def attempt(self, size: int, level: Level, rng: Random) -> Signs | None:
        area = size * size
        half = rng.sample(range((area + 1) // 2), round(area * WALL_SHARE / 2))
        walls = sorted({*half, *(area - 1 - cell for cell in half)})
        bare = "".join(WALL if cell in walls else WHITE for cell in range(area))
        sight = _sight(Clued(size, size, bare))
        beside = geometry.neighbours(size, size)
        # Lamps beside walls are placed first, since the numbers can pin those down.
        order = rng.sample(list(sight), len(sight))
        order.sort(key=lambda bit: all(bare[c] == WHITE for c in beside[bit.bit_length() - 1]))
        lamps = 0
        for bit in order:
            if not sight[bit] & lamps:
                lamps |= bit

        def numbering(numbered: list[int]) -> Signs:
            cells = list(bare)
            for wall in numbered:
                cells[wall] = str((bit_set(beside[wall]) & lamps).bit_count())
            return Clued(size, size, "".join(cells))

        rng.shuffle(walls)
        return self.thinned(numbering, walls, level, len(walls) * NUMBERED_SHARE[level])

    def draw(self, puzzle: Signs) -> Board:
        def choices(spot: Spot) -> tuple[Choice, Choice]:
            # Each cell holds the beams that a lamp there would cast, so lighting needs no script.
            cell = spot.row // 2 * puzzle.width + spot.column // 2
            left, right, up, down = (20 * cells + 10 for cells in _reach(puzzle, cell))
            beams = f"M-{left}-10H{right}v20H-{left}zM-10-{up}h20V{down}h-20z"
            light = f'<path d="{beams}" fill="{art.SUN}" opacity=".3"/>'
            return Choice("1", N_("lamp"), light + _LAMP), art.CROSS

        def beside(cell: int) -> Iterator[Message]:
            near = geometry.neighbours(puzzle.width, puzzle.height)[cell]
            if clues := [puzzle.cells[other] for other in near if puzzle.cells[other].isdigit()]:
                yield Message(N_("Walls beside it: %(clues)s."), clues=", ".join(clues))

        walls = [Clue(spot, "", art.fill(art.INK), N_("wall"), "plain") for spot in puzzle.clues]
        numbers = [
            Clue(at, n, art.number(n, "#fff")) for at, n in puzzle.clues.items() if n != WALL
        ]
        slots = self.slots(puzzle, choices, beside)
        return self.drawn(puzzle, slots, walls + numbers)

    def read_puzzlink(self, width: int, height: int, body: str) -> Signs:
        shading.require_size(width, height)
        return Clued(width, height, codecs.read_small_numbers(body, width * height, WALL))


def _reach(puzzle: Signs, cell: int) -> list[int]:
    """How many cells a lamp here lights to the left, to the right, above and below."""
    y, x = divmod(cell, puzzle.width)
    row, column = puzzle.cells[cell - x : cell - x + puzzle.width], puzzle.cells[x :: puzzle.width]
    rays = (row[:x][::-1], row[x + 1 :], column[:y][::-1], column[y + 1 :])
    return [len(ray) - len(ray.lstrip(WHITE)) for ray in rays]


def _corridors(puzzle: Signs) -> list[geometry.Line]:
    return geometry.stretches(shading.cell_lines(puzzle), [kind == WHITE for kind in puzzle.cells])


@lru_cache(maxsize=4)
def _sight(puzzle: Signs) -> dict[int, int]:
    """For each white cell's bit, the other cells that a lamp there would light."""
    sight: dict[int, int] = {}
    for corridor in map(bit_set, _corridors(puzzle)):
        for bit in solver.bits(corridor):
            sight[bit] = sight.get(bit, 0) | corridor ^ bit
    return sight


class _Room:
    """The techniques, over bit sets."""

    def __init__(self, puzzle: Signs) -> None:
        bare = Clued(puzzle.width, puzzle.height, re.sub(r"\d", WALL, puzzle.cells))
        self.sight = _sight(bare)
        self.whites = sum(self.sight)
        beside = geometry.neighbours(puzzle.width, puzzle.height)
        spots = places.cells(puzzle.width, puzzle.height)
        self.numbers = [
            Tally(free, int(n), [spots[at]], _ZERO if n == "0" else _FULL, _TIGHT)
            for at, n in enumerate(puzzle.cells)
            if n.isdigit()
            for free in [bit_set(beside[at]) & self.whites]
        ]

    def dark_cells(self, on: int, off: int) -> list[tuple[int, int]]:
        """Each dark cell, and the places that could light it."""
        dark = self.whites & ~on
        for lamp in solver.bits(on):
            dark &= ~self.sight[lamp]
        return [(bit, (self.sight[bit] | bit) & ~off) for bit in solver.bits(dark)]

    def shine(self, on: int, off: int) -> Iterator[Finding]:
        for lamp in solver.bits(on):
            if lit := self.sight[lamp] & ~off:
                yield Finding(_LIT, shading.setting(lit, OFF), members(lamp))

    def only_source(self, on: int, off: int) -> Iterator[Finding]:
        for dark, sources in self.dark_cells(on, off):
            if not sources:
                raise Contradiction
            if sources.bit_count() == 1:
                why = _OWN_LAMP if sources == dark else _ONLY_SOURCE
                yield Finding(why, shading.setting(sources, ON), members(dark))

    def spoil_by_shining(self, on: int, off: int) -> Iterator[Finding]:
        """No lamp goes where its light would leave a number or a dark cell too few places."""
        return self._spoilers(on, off, self.sight, _STARVES_NUMBER, _STARVES_CELL)

    def spoil_by_finishing(self, on: int, off: int) -> Iterator[Finding]:
        """The same, where a number's last lamp also takes away that number's other places."""
        rivals = dict(self.sight)
        for _, cells, needed in counting.needs(self.numbers, on, off):
            for bit in solver.bits(cells if needed == 1 else 0):
                rivals[bit] |= cells ^ bit
        return self._spoilers(on, off, rivals, _FINISHES_NUMBER, _FINISHES_CELL)

    def _spoilers(
        self, on: int, off: int, rivals: dict[int, int], for_number: str, for_cell: str
    ) -> Iterator[Finding]:
        def spoiling(places: int, needed: int) -> int:
            spoilers = 0
            if 0 < needed <= places.bit_count():
                threats = [rivals[bit] for bit in solver.bits(places)]
                for too_many in combinations(threats, len(threats) - needed + 1):
                    spoilers |= reduce(and_, too_many)
            return spoilers & ~off

        for (around, count, clues, *_), cells, needed in counting.needs(self.numbers, on, off):
            if spoilers := spoiling(cells, needed):
                keep = shading.setting(spoilers, OFF)
                yield Finding(for_number, keep, members(around), clues, count=count)
        for dark, sources in self.dark_cells(on, off):
            if spoilers := spoiling(sources, 1):
                yield Finding(for_cell, shading.setting(spoilers, OFF), members(dark))
