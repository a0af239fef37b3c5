"""Shikaku: cut the grid into rectangles, each holding one number, which is its area."""

from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce
from itertools import islice, product
from operator import and_
from random import Random

from puzzleswiss.genres import codecs, shading
from puzzleswiss.genres.bitgrid import at_least_two, union
from puzzleswiss.genres.board import Board, Choice, Clue, art, places
from puzzleswiss.genres.clued import Clued, NumberGenre, Numbers
from puzzleswiss.genres.deduction import Finding, Logic, members, open_slots
from puzzleswiss.genres.geometry import TURNS, Spot
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.shading import Way, agreed, possible, technique
from puzzleswiss.genres.solver import EITHER, Breaches, Contradiction, OutOfBudget, Values
from puzzleswiss.messages import N_

#: Only question marks in a huge, nearly empty grid have more, and they would fill the memory.
MOST_RECTANGLES = 50_000

_ONE_WAY = N_("Only one rectangle fits round this %(count)s.")
_LAST_WAY = N_("The borders so far leave room for only one rectangle round this %(count)s.")
_SHARED = N_("All the rectangles that fit round this %(count)s have this much in common.")
_REACH = N_("Only this %(count)s can reach the marked cell, so its rectangle must cover it.")
_BLOCKS = N_("Otherwise the rectangle of this %(count)s would leave another number no room.")
_STRANDS = N_(
    "Otherwise the rectangle of this %(count)s would leave a cell that nothing can reach."
)


class Shikaku(NumberGenre):
    key = "shikaku"
    name = N_("Shikaku")
    family = "lines"
    rules = (
        N_("Cut the whole grid into rectangles. A square is a rectangle too."),
        N_("Each rectangle holds exactly one number."),
        N_("The number tells how many cells its rectangle has."),
    )
    example = "3x3:3c4b2a"
    example_hint = N_("The 4 needs a square of four cells, and only one has no other number in it.")
    ideas: Mapping[str, str] = {_LAST_WAY: N_("Use the borders")}
    gesture = "frame"
    help = N_("Tap a rectangle’s borders.")
    drag_help = N_("Or drag across it, or tap two opposite corners.")
    ruling = "faint"
    default_size = 7
    offers = {3: LEVELS[:1], 4: LEVELS[:2]} | dict.fromkeys((5, 6, 7, 8, 10), LEVELS)
    presets = by_age((5, "easy"), (7, "medium"), (8, "medium"))
    marks_empty = False
    layout = staticmethod(places.links)
    tatham_name = "rect"
    numbers = range(1, 10_000)
    puzzlink_types = ("shikaku",)

    def breaches(self, puzzle: Numbers, values: Values) -> Breaches:
        """A breach is the fewest entries that are in the way of a rectangle."""
        plan, (on, off) = _plan(puzzle), shading.on_and_off(values)

        def in_the_way(ways: list[Way]) -> list[int]:
            spoilers = (way.on & off | way.off & on for way in ways)
            return list(members(min(spoilers, key=int.bit_count, default=0)))

        covered = 0
        for ways in plan.ways.values():
            fitting = [way for way in ways if way.fits(on, off)]
            covered |= plan.reach(fitting)
            if not fitting:
                yield in_the_way(ways)
        for cell in members(plan.all & ~covered):
            yield in_the_way([way for way, cells in plan.cells.items() if cells >> cell & 1])

    def logic(self, puzzle: Numbers) -> Logic:
        plan = _plan(puzzle)
        quick = [
            technique(N_("One rectangle"), "easy", plan.one_way, 0.4),
            technique(N_("Overlap"), "medium", plan.shared),
            technique(N_("Lonely cell"), "medium", plan.lonely, 0.7),
        ]
        ahead = technique(N_("Look ahead"), "hard", plan.ahead)
        return Logic([EITHER] * len(self.spots(puzzle)), [*quick, ahead], pruning=quick)

    def attempt(self, size: int, level: Level, rng: Random) -> Numbers | None:
        shapes = _cut_up(size, size + (1 if level == "easy" else 3), rng)
        homes, links = [rng.choice(shape) for shape in shapes], places.links(size, size)
        for _ in shapes:
            areas = dict(zip(homes, map(len, shapes), strict=True))
            puzzle = Clued(size, size, tuple(map(areas.get, range(size**2))))
            if not (stuck := open_slots(self.logic(puzzle), level)):
                return self.turned(puzzle, rng.choice(TURNS))
            # Move a number that is beside the trouble.
            y, x = links[rng.choice(stuck)]
            cell = (y - rng.randrange(2)) // 2 * size + (x - rng.randrange(2)) // 2
            index = next(at for at, shape in enumerate(shapes) if cell in shape)
            homes[index] = rng.choice([at for at in shapes[index] if at != homes[index]])
        return None

    def draw(self, puzzle: Numbers) -> Board:
        slots = self.slots(puzzle, _choices, self.beside(puzzle))
        clues = [Clue(spot, text, kind="plain") for spot, text in puzzle.clues.items()]
        return self.drawn(puzzle, slots, clues)

    def read_id(self, game_id: str) -> Numbers:
        width, height, _, description = shading.split_id(game_id, r"(?:e[\d.]+)?a?")
        cells = codecs.read_number_grid(description, width * height, self.numbers, unknown="?")
        return Clued(width, height, cells)

    def write_id(self, puzzle: Numbers) -> str:
        return f"{puzzle.width}x{puzzle.height}:{codecs.write_digit_grid(puzzle.cells)}"


def _cut_up(size: int, largest: int, rng: Random) -> list[list[int]]:
    """The cells of random rectangles, or nothing if a single cell is left over."""
    shapes, free = [], set(range(size**2))
    while free:
        first, fitting = min(free), []
        for across, down in product(range(1, size - first % size + 1), range(1, size + 1)):
            if 1 < across * down <= largest:
                shape = [first + y * size + x for y in range(down) for x in range(across)]
                if free.issuperset(shape):  # Strips alone make a dull puzzle.
                    fitting += [shape] * (3 if min(across, down) > 1 else 1)
        if not fitting:
            return []
        shapes.append(rng.choice(fitting))
        free.difference_update(shapes[-1])
    return shapes


def _choices(spot: Spot) -> tuple[Choice, Choice]:
    dot = art.disc(1, "#b3a9f0", "#b3a9f0")
    return art.side_choices(spot)[0], Choice("0", N_("no line"), dot, is_aid=True)


@lru_cache(maxsize=8192)
def _rectangle(width: int, height: int, rows: range, columns: range) -> tuple[Way, int]:
    """Its borders with the links inside it, and its cells."""

    def block(ys: range, xs: range, step: int) -> int:
        row = (1 << min(xs.stop, step)) - (1 << max(xs.start, 0))
        return sum(row << y * step for y in ys if y >= 0)

    def links(more: int) -> int:
        across = block(rows, range(columns.start - more, columns.stop - 1 + more), width - 1)
        down = block(range(rows.start - more, min(rows.stop + more, height) - 1), columns, width)
        return across | down << (width - 1) * height

    return Way(links(1) & ~links(0), links(0)), block(rows, columns, width)


def _places(puzzle: Numbers) -> Iterator[tuple[int, Way, int]]:
    """Each numbered cell with each rectangle of its area that holds no other number."""
    width, height = puzzle.width, puzzle.height
    numbered = sum(1 << cell for cell, area in enumerate(puzzle.cells) if area)
    for cell in members(numbered):
        (y, x), area = divmod(cell, width), puzzle.cells[cell] or 0
        for across in range(1, width + 1):
            downs = range(1, height + 1) if area < 0 else [] if area % across else [area // across]
            for left in range(max(0, x - across + 1), min(x, width - across) + 1) if downs else ():
                for down in downs:
                    tops, fits = range(max(0, y - down + 1), min(y, height - down) + 1), False
                    for top in tops:
                        shape = range(top, top + down), range(left, left + across)
                        way, cells = _rectangle(width, height, *shape)
                        if cells & numbered == 1 << cell:
                            fits = True
                            yield cell, way, cells
                    if not fits:  # Nor will a taller one.
                        break


class _Plan:
    """The rectangles that each number could have, and the techniques that choose among them."""

    def __init__(self, puzzle: Numbers) -> None:
        self.areas, self.spots = puzzle.cells, places.cells(puzzle.width, puzzle.height)
        self.all = (1 << len(self.spots)) - 1
        self.ways: dict[int, list[Way]] = {cell: [] for cell, n in enumerate(self.areas) if n}
        self.cells: dict[Way, int] = {}
        for cell, way, cells in islice(_places(puzzle), MOST_RECTANGLES):
            self.ways[cell].append(way)
            self.cells[way] = cells
        if len(self.cells) == MOST_RECTANGLES:
            raise OutOfBudget
        self.left = lru_cache(maxsize=1)(self._left)

    def _left(self, on: int, off: int) -> dict[int, list[Way]]:
        return {number: possible(ways, on, off) for number, ways in self.ways.items()}

    def reach(self, ways: list[Way]) -> int:
        return union(map(self.cells.__getitem__, ways))

    def _finding(
        self, why: str, keep: dict[int, int], ways: list[Way], number: int, *others: int
    ) -> Finding:
        clues = [self.spots[cell] for cell in (number, *others)]
        slots = members(shading.touched(ways))
        return Finding(why, keep, slots, clues, count=codecs.shown(self.areas[number]))

    def one_way(self, on: int, off: int) -> Iterator[Finding]:
        for number, ways in self.left(on, off).items():
            if len(ways) == 1 and (keep := agreed(ways, on, off)):
                why = _ONE_WAY if len(self.ways[number]) == 1 else _LAST_WAY
                yield self._finding(why, keep, [], number)

    def shared(self, on: int, off: int) -> Iterator[Finding]:
        for number, ways in self.left(on, off).items():
            if len(ways) > 1 and (keep := agreed(ways, on, off)):
                yield self._finding(_SHARED, keep, [], number)

    def lonely(self, on: int, off: int) -> Iterator[Finding]:
        left = self.left(on, off)
        reaches = {number: self.reach(ways) for number, ways in left.items()}
        if union(reaches.values()) != self.all:
            raise Contradiction
        contested = at_least_two(reaches.values())
        for number, ways in left.items():
            common = reduce(and_, map(self.cells.__getitem__, ways))
            for cell in members(reaches[number] & ~contested & ~common):
                covering = [way for way in ways if self.cells[way] >> cell & 1]
                if keep := agreed(covering, on, off):
                    yield self._finding(_REACH, keep, [], number, cell)

    def ahead(self, on: int, off: int) -> Iterator[Finding]:
        """Picture each rectangle of a number, and see what it spoils at once."""
        left = {number: ways for number, ways in self.left(on, off).items() if len(ways) > 1}
        reaches = {number: self.reach(ways) for number, ways in left.items()}
        for number, ways in left.items():
            blocked: dict[Way, int] = {}
            stranded: dict[Way, int] = {}
            for way in ways:
                covered = own = self.cells[way]
                for other in left.keys() - {number}:
                    if (reach := reaches[other]) & own:
                        reach = self.reach([w for w in left[other] if not self.cells[w] & own])
                    covered |= reach
                    if not reach:
                        blocked[way] = other
                if lost := union(reaches.values()) & ~covered:
                    stranded[way] = lost.bit_length() - 1
            for why, spoilt in ((_BLOCKS, blocked), (_STRANDS, stranded)):
                if keep := shading.unspoilt(ways, spoilt, on, off):
                    yield self._finding(why, keep, list(spoilt), number, *set(spoilt.values()))


_plan = lru_cache(maxsize=16)(_Plan)
