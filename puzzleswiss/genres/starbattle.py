"""Star Battle: as many stars in every row, column and region, with no two touching."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from puzzleswiss.genres import codecs, counting, regions, shading
from puzzleswiss.genres.bitgrid import any_of, bit_grid
from puzzleswiss.genres.board import Board, art, places
from puzzleswiss.genres.counting import Tally
from puzzleswiss.genres.deduction import Finding, Logic, members, solves
from puzzleswiss.genres.geometry import Turn
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.shading import technique
from puzzleswiss.genres.solver import EITHER, OFF, ON, Breaches, Contradiction, Values, bits
from puzzleswiss.messages import N_, Message, Nn_

MOST_STARS = 3
#: Nobody tries out all the ways to fill more open cells than this.
MOST_OPEN_CELLS = 12
WIDEST_BAND = 4

_APART = N_("Stars never touch, so all around the marked star is empty.")
# Each for a line, then for a region.
_FULL = (
    N_("This line needs no more stars, so the rest of it is empty."),
    N_("This region needs no more stars, so the rest of it is empty."),
)
_LAST = (
    N_("This line still needs a star, and there is no other place for it."),
    N_("This region still needs a star, and there is no other place for it."),
)
_CROWDS = (
    N_("A star here would leave the marked line no room for what it needs."),
    N_("A star here would leave the marked region no room for what it needs."),
)
_JUST_FIT = N_("The stars of the marked cells only fit without touching if you use this spot.")
_IN_LINE = N_("This region’s places are all in one line, so the rest of that line is empty.")
_IN_REGION = N_("This line’s places are all in one region, so the rest of that region is empty.")
_IN_BAND = N_(
    "These regions use up all the stars of as many lines, so the rest of those lines is empty."
)
_OWN_BAND = N_(
    "These lines use up all the stars of as many regions, so the rest of those regions is empty."
)
_EACH = Nn_(
    "Put %(num)d star in every row and every column.",
    "Put %(num)d stars in every row and every column.",
)
_EACH_REGION = Nn_(
    "Every region with a thick border gets %(num)d star too.",
    "Every region with a thick border gets %(num)d stars too.",
)


@dataclass(frozen=True)
class StarBattlePuzzle:
    width: int
    stars: int
    regions: regions.Regions

    @property
    def height(self) -> int:
        return self.width


class StarBattle(shading.ShadingGenre[StarBattlePuzzle]):
    key = "starbattle"
    name = N_("Star Battle")
    family = "placing"
    rules = (
        N_("Put one star in every row and every column."),
        N_("Every region with a thick border gets one star too."),
        N_("Stars never touch each other, not even at a corner."),
    )
    example = "https://puzz.link/p?starbattle/4/4/1/he08mo"
    example_hint = N_(
        "Here each line and region gets one star. Start with the region that has only one cell."
    )
    help = N_("Tap a cell for a star, again to mark it empty, and again to clear it.")
    default_size = 6
    offers = {4: LEVELS[:1], 5: LEVELS[:2]} | dict.fromkeys((6, 7, 8), LEVELS) | {9: LEVELS[1:]}
    presets = by_age((5, "easy"), (6, "medium"), (8, "medium"))
    puzzlink_types = ("starbattle",)

    def rules_for(self, puzzle: StarBattlePuzzle) -> tuple[Message | str, ...]:
        counted = (Message(rule, num=puzzle.stars) for rule in (_EACH, _EACH_REGION))
        return self.rules if puzzle.stars == 1 else (*counted, self.rules[2])

    def breaches(self, puzzle: StarBattlePuzzle, values: Values) -> Breaches:
        sky = _Sky(puzzle.width, puzzle.stars, regions.bit_sets(puzzle.regions))
        yield from counting.miscounts(sky.units, values)
        yield from counting.too_near(sky.grid.touching, values)

    def logic(self, puzzle: StarBattlePuzzle) -> Logic:
        if len(areas := regions.bit_sets(puzzle.regions)) != puzzle.width:
            return shading.unsolvable(puzzle)
        return _Sky(puzzle.width, puzzle.stars, areas).logic()

    def attempt(self, size: int, level: Level, rng: Random) -> StarBattlePuzzle | None:
        """Regions grow round the stars, by cells that the techniques can show to be empty."""
        count = 1 if size < 9 else 2

        def is_solvable(areas: Sequence[int], only_cell: int | None = None) -> bool:
            return solves(_Sky(size, count, areas).logic(), level, only_cell)

        stars = _random_stars(size, count, rng)
        seeds = list(bits(stars)) if count == 1 else regions.paired(size, stars, rng)
        grown = seeds and is_solvable(seeds) and regions.grown(size, seeds, is_solvable, rng)
        return StarBattlePuzzle(size, count, grown) if grown else None

    def draw(self, puzzle: StarBattlePuzzle) -> Board:
        def region(cell: int) -> list[Message]:
            return [Message(N_("Region %(name)s."), name=places.letter(puzzle.regions[cell]))]

        slots = self.slots(puzzle, (art.STAR, art.DOT), region)
        task = self.rules_for(puzzle)[:2] if puzzle.stars > 1 else ()
        return replace(self.drawn(puzzle, slots), regions=puzzle.regions, task=task)

    def turned(self, puzzle: StarBattlePuzzle, turn: Turn) -> StarBattlePuzzle:
        turned = regions.turned(puzzle.regions, puzzle.width, turn)
        return StarBattlePuzzle(puzzle.width, puzzle.stars, turned)

    def write_id(self, puzzle: StarBattlePuzzle) -> str:
        body = f"{puzzle.stars}/{regions.write_borders(puzzle.regions, puzzle.width)}"
        return codecs.write_link("starbattle", *self.shape(puzzle), body)

    def read_puzzlink(self, width: int, height: int, body: str) -> StarBattlePuzzle:
        shading.require_size(width, height)
        count, _, body = body.partition("/")
        if width != height or not 1 <= codecs.read_number(count) <= MOST_STARS:
            raise codecs.unsupported_variant()
        return StarBattlePuzzle(width, int(count), regions.read_borders(body, width))


def _random_stars(size: int, count: int, rng: Random) -> int:
    grid = bit_grid(size, size)
    while True:
        stars = 0
        for row in grid.rows * count:
            full = sum(line for line in grid.columns if (line & stars).bit_count() == count)
            if room := row & ~(stars | grid.touching(stars) | full):
                stars |= any_of(room, rng)
        if stars.bit_count() == size * count:
            return stars


class _Sky:
    """The techniques, over bit sets. A *unit* is a line or a region."""

    def __init__(self, size: int, stars: int, areas: Sequence[int]) -> None:
        self.grid, self.areas = bit_grid(size, size), areas
        self.regions = [Tally(area, stars, (), _FULL[1], _LAST[1]) for area in areas]
        lines = self.grid.rows + self.grid.columns
        self.units = self.regions + [Tally(line, stars, (), _FULL[0], _LAST[0]) for line in lines]

    def logic(self) -> Logic:
        """While a generator's regions grow, a cell that is in none is empty."""
        used = sum(self.areas)
        apart = counting.keep_apart(_APART, self.grid.touching, self.grid.all)
        bands = partial(self.bands, range(2, WIDEST_BAND + 1))
        return Logic(
            [EITHER if used >> cell & 1 else OFF for cell in range(len(self.grid.rings))],
            [
                technique(N_("Only place"), "easy", counting.count(self.units, ON)),
                technique(N_("Keep apart"), "easy", apart, 0.3),
                technique(N_("All found"), "easy", counting.count(self.units, OFF), 0.4),
                technique(N_("All in one line"), "medium", partial(self.bands, [1]), 0.7),
                technique(N_("Look ahead"), "medium", self.crowding, 1.5),
                technique(N_("Regions together"), "hard", bands),
            ],
        )

    def crowding(self, on: int, off: int) -> Iterator[Finding]:
        """What all the ways to finish a unit have in common."""
        needs, shadows = list(counting.needs(self.units, on, off)), list(self.grid.rings)
        for _, cells, needed in needs:
            for cell in members(cells if needed == 1 else 0):
                shadows[cell] |= cells ^ 1 << cell

        def ways(cells: int, needed: int) -> Iterator[tuple[int, int]]:
            for cell in members(cells):
                cells ^= 1 << cell
                rest = ways(cells & ~shadows[cell], needed - 1) if needed > 1 else [(0, 0)]
                yield from ((stars | 1 << cell, dark | shadows[cell]) for stars, dark in rest)

        for unit, cells, needed in needs:
            if needed and cells.bit_count() <= MOST_OPEN_CELLS:
                used, shaded = cells, self.grid.all & ~(on | off)
                for stars, dark in ways(cells, needed):
                    used, shaded = used & stars, shaded & dark
                    if not used | shaded:
                        break
                if used & shaded:
                    raise Contradiction
                if shaded:
                    why = _CROWDS[unit in self.regions]
                    yield Finding(why, shading.setting(shaded, OFF), members(unit.slots))
                if used:
                    yield Finding(_JUST_FIT, shading.setting(used, ON), members(unit.slots))

    def bands(self, widths: Sequence[int], on: int, off: int) -> Iterator[Finding]:
        """So many lines side by side hold the stars of just as many regions."""
        areas = [area & ~off for area in self.areas]
        for count in widths:
            for lines in (self.grid.rows, self.grid.columns):
                for first in range(len(lines) - count + 1):
                    band = sum(lines[first : first + count]) & ~off
                    met = [area for area in areas if area & band]
                    inside = [area for area in met if not area & ~band]
                    if len(inside) > count or len(met) < count:
                        raise Contradiction
                    if len(inside) == count < len(met):
                        keep = shading.setting(band & ~sum(inside), OFF)
                        why = _IN_BAND if count > 1 else _IN_LINE
                        yield Finding(why, keep, members(sum(inside)))
                    elif len(met) == count > len(inside):
                        keep = shading.setting(sum(met) & ~band, OFF)
                        why = _OWN_BAND if count > 1 else _IN_REGION
                        yield Finding(why, keep, members(band))
