"""Slitherlink: one loop along cell sides, with a number's count of lines round its cell."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import product
from random import Random

from puzzleswiss.genres import codecs, counting, loops, shading
from puzzleswiss.genres.bitgrid import bit_set
from puzzleswiss.genres.board import Board, Clue, art, places
from puzzleswiss.genres.clued import EMPTY, Clued, Signs
from puzzleswiss.genres.counting import Tally
from puzzleswiss.genres.deduction import Finding, Logic, Technique, members
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.shading import technique
from puzzleswiss.genres.solver import EITHER, OFF, ON, Breaches, Cells, Contradiction, Values
from puzzleswiss.messages import N_

# Techniques decide the level. Spare numbers only give a beginner more places to start.
NUMBERED_SHARE: dict[Level, float] = {"easy": 0.75, "medium": 0.55, "hard": 0}

_ZERO = N_("No line runs along a 0.")
_FULL = N_("This %(count)d already has all its lines, so its other sides have none.")
_TIGHT = N_("This %(count)d needs a line on every side that is left.")
_CORNERS = N_("Any other way round this %(count)d would make a fork or a dead end at a corner.")
_THREES = N_("Two 3s side by side always have lines on their two far sides.")
_DIAGONAL = N_(
    "Count the lines that each of these numbers can have at a corner, and pass that on from"
    " corner to corner. Only this way fits."
)


class Slitherlink(loops.LoopGenre):
    key = "slitherlink"
    name = N_("Slitherlink")
    rules = (
        N_("Join the dots, across and down, to make one closed loop."),
        N_("The loop never crosses or touches itself."),
        N_("A number tells how many of that cell’s four sides are part of the loop."),
    )
    example = "3x3t0:21a122a20"
    example_hint = N_("No line runs along the 0, so start by crossing out its four sides.")
    help = N_("Tap between two dots: a line, a cross, then clear.")
    drag_help = N_("Or drag to draw.")
    ruling = "dots"
    default_size = 6
    offers = {3: LEVELS[:2]} | dict.fromkeys((4, 5, 6, 7), LEVELS)
    presets = by_age((4, "easy"), (5, "easy"), (5, "medium"))
    layout = staticmethod(places.sides)
    tatham_name = "loopy"
    id_signs, id_options = "0-4", r"(?:t\d+)?(?:d[enth])?"
    id_rules, id_variants = "t0", "t0*[1-9]"
    puzzlink_types = ("slither", "slitherlink")

    def breaches(self, puzzle: Signs, values: Values) -> Breaches:
        numbers = _Numbers(puzzle)
        yield from counting.miscounts(numbers.tallies, values)
        yield from numbers.paper.network.breaches(values)

    def logic(self, puzzle: Signs) -> Logic:
        numbers = _Numbers(puzzle)
        techniques = [
            technique(N_("Count"), "easy", counting.count(numbers.tallies), 0.4),
            Technique(N_("Two 3s"), "medium", numbers.threes, 0.5),
            Technique(N_("Corners"), "medium", numbers.corners),
            Technique(N_("Diagonals"), "hard", numbers.diagonals),
        ]
        return numbers.paper.network.logic(self.start(puzzle), techniques, numbers.fit)

    def attempt(self, size: int, level: Level, rng: Random) -> Signs | None:
        paper, spots = _paper(size, size), places.cells(size, size)
        loop = paper.network.round(loops.random_inside(size, size, rng), size)
        counts = [str((bit_set(paper.rings[spot]) & loop).bit_count()) for spot in spots]
        full, area = Clued(size, size, "".join(counts)), size * size
        order = rng.sample(range(area), area)
        return self.thinned(full.showing, order, level, area * NUMBERED_SHARE[level])

    def draw(self, puzzle: Signs) -> Board:
        slots = self.slots(puzzle, art.side_choices, self.beside(puzzle))
        return self.drawn(
            puzzle, slots, [Clue(spot, count) for spot, count in puzzle.clues.items()]
        )

    def read_puzzlink(self, width: int, height: int, body: str) -> Signs:
        shading.require_size(width, height)
        cells = codecs.read_small_numbers(body, width * height, unknown=EMPTY)
        return Clued(width, height, cells)


class _Paper:
    """A grid without its numbers.

    A *ring* is the four sides round a cell or a dot, level and upright by turns, with -1 for one
    beyond the rim. A *corner* is a level and an upright side that meet. It is in two rings.
    """

    def __init__(self, width: int, height: int) -> None:
        sides = places.sides(width, height)
        self.network = loops.Network(sides)
        slot_at = {spot: slot for slot, spot in enumerate(sides)}
        self.rings: dict[Spot, list[int]] = {}
        self.corners: dict[Spot, list[tuple[int, int]]] = {}
        for spot in (*places.cells(width, height), *self.network.dots):
            ring = [slot_at.get(side, -1) for side in places.around(spot)]
            self.rings[spot] = ring = ring if spot.row % 2 else ring[1:] + ring[:1]
            self.corners[spot] = [(ring[level], ring[upright]) for level, upright in _CORNER_SIDES]


_CORNER_SIDES = ((0, 1), (2, 1), (2, 3), (0, 3))
_paper = lru_cache(maxsize=16)(_Paper)


@cache
def _ways(totals: tuple[int, ...], states: tuple[int, ...]) -> tuple[int, ...]:
    """The states of a ring's corners that let it have one of these numbers of lines.

    Bit ``level + 2 * upright`` of a corner's states is set while its sides may have those values.
    """
    kept = [0] * 4
    for lines in product((0, 1), repeat=4):
        way = [1 << lines[level] + 2 * lines[upright] for level, upright in _CORNER_SIDES]
        if sum(lines) in totals and all(map(int.__and__, way, states)):
            kept = list(map(int.__or__, kept, way))
    return tuple(kept)


#: A corner's states, by the candidates of its level side and of its upright one.
_LEVEL, _UPRIGHT = {OFF: 0b0101, ON: 0b1010, EITHER: 15}, {OFF: 0b0011, ON: 0b1100, EITHER: 15}


class _Numbers:
    """The techniques that read the numbers."""

    def __init__(self, puzzle: Signs) -> None:
        self.paper = paper = _paper(puzzle.width, puzzle.height)
        self.counts = {spot: int(clue) for spot, clue in puzzle.clues.items()}
        self.tallies = [
            Tally(bit_set(paper.rings[spot]), count, [spot], _FULL if count else _ZERO, _TIGHT)
            for spot, count in self.counts.items()
        ]

    def fit(self, lines: int) -> bool:
        return all((each.slots & lines).bit_count() == each.wanted for each in self.tallies)

    def threes(self, _cells: Cells) -> Iterator[Finding]:
        threes = [spot for spot, count in self.counts.items() if count == 3]
        for spot in threes:
            for near, other in enumerate(((-2, 0), (0, 2))):
                if (twin := Spot(spot.row + other[0], spot.column + other[1])) in threes:
                    far = self.paper.rings[spot][near + 2], self.paper.rings[twin][near]
                    yield Finding(
                        _THREES, dict.fromkeys(far, ON), self._near([spot, twin]), [spot, twin]
                    )

    def corners(self, cells: Cells) -> Iterator[Finding]:
        """One number, and the dots at its corners."""
        states = self._states(cells)
        for spot, count in self.counts.items():
            corners = self.paper.corners[spot]
            ways = _ways((count,), tuple([states[corner] for corner in corners]))
            if keep := _settled(zip(corners, ways, strict=True), cells):
                yield Finding(_CORNERS, keep, self._near([spot]), [spot], count=count)

    def diagonals(self, cells: Cells) -> Iterator[Finding]:
        """The same, but what is learnt of a corner goes on through its dot to the next number."""
        states, paper = self._states(cells), self.paper
        rings: list[tuple[Spot, tuple[int, ...], frozenset[Spot]]] = [
            *((at, (count,), frozenset([at])) for at, count in self.counts.items()),
            *((dot, (0, 2), frozenset()) for dot in paper.network.dots),
        ]
        reasons: dict[tuple[int, int], frozenset[Spot]] = {}
        changed = True
        while changed:
            changed = False
            for spot, totals, own in rings:
                corners = paper.corners[spot]
                before = tuple([states[corner] for corner in corners])
                if (ways := _ways(totals, before)) != before:
                    changed, clues = True, own.union(*(reasons.get(at, ()) for at in corners))
                    for corner, old, new in zip(corners, before, ways, strict=True):
                        if old != new:
                            states[corner], reasons[corner] = new, clues
                    if keep := _settled(zip(corners, ways, strict=True), cells):
                        yield Finding(_DIAGONAL, keep, self._near(clues), sorted(clues))

    def _states(self, cells: Cells) -> dict[tuple[int, int], int]:
        """What each dot, by itself, allows its corners."""
        sides = [*cells, OFF]
        states: dict[tuple[int, int], int] = {}
        for dot in self.paper.network.dots:
            corners = self.paper.corners[dot]
            known = [_LEVEL[sides[level]] & _UPRIGHT[sides[upright]] for level, upright in corners]
            states.update(zip(corners, _ways((0, 2), tuple(known)), strict=True))
        return states

    def _near(self, clues: Iterable[Spot]) -> Iterator[int]:
        """The sides that touch these cells."""
        dots = {Spot(y + dy, x + dx) for y, x in clues for dy in (-1, 1) for dx in (-1, 1)}
        yield from {slot for dot in dots for slot in members(self.paper.network.dots[dot])}


def _settled(corners: Iterable[tuple[tuple[int, int], int]], cells: Cells) -> dict[int, int]:
    """The sides that these corners' states newly decide."""
    keep: dict[int, int] = {}
    for sides, states in corners:
        if not states:
            raise Contradiction
        for side, allowing in zip(sides, (_LEVEL, _UPRIGHT), strict=True):
            if side >= 0 and cells[side] == EITHER:
                keep.update((side, to) for to in (OFF, ON) if not states & ~allowing[to])
    return keep
