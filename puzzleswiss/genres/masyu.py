"""Masyu: one loop through the cells, straight through white pearls and turning at black ones."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import product
from random import Random
from typing import NamedTuple

from puzzleswiss.genres import codecs, loops, shading, solver
from puzzleswiss.genres.bitgrid import bit_grid, bit_set
from puzzleswiss.genres.board import Board, Clue, art, places
from puzzleswiss.genres.clued import EMPTY, Clued, Signs
from puzzleswiss.genres.deduction import Finding, Logic, members
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.shading import Way, agreed, any_fits, possible, technique
from puzzleswiss.genres.solver import Breaches, Values
from puzzleswiss.messages import N_

WHITE, BLACK = "WB"
TATHAM_SMALLEST = 5
# Techniques decide the level. Spare pearls only give a beginner more places to start.
PEARL_SHARE: dict[Level, float] = {"easy": 0.3, "medium": 0.2, "hard": 0}

_NAMES = {WHITE: N_("white pearl"), BLACK: N_("black pearl")}
_BESIDE = {WHITE: N_("Beside a white pearl."), BLACK: N_("Beside a black pearl.")}
_STRAIGHT = N_("The loop goes straight through a white pearl, and here only this way fits.")
_TURN = N_("The loop goes straight on at one side of this white pearl, so it turns at the other.")
_ARM = N_("The loop turns at a black pearl, and runs two cells straight. Only this way fits.")
_CROWDED = {
    WHITE: N_("Going the other way through this white pearl, the loop could not turn beside it."),
    BLACK: N_("Two black pearls side by side cannot be joined, so the loop leads away."),
}
_BLOCKS = N_("Any other way through this pearl would leave no way through a pearl nearby.")
_CLOSES = N_("Any other way through this pearl would close the loop too soon.")


class Masyu(loops.LoopGenre):
    key = "masyu"
    name = N_("Masyu")
    rules = (
        N_("Draw one closed loop from cell to cell, through every pearl and no cell twice."),
        N_("Go straight through a white pearl, and turn just before it, just after it, or both."),
        N_("Turn at a black pearl, and go straight through the cells before and after it."),
    )
    example = "4x4:aWgWaWaWaB"
    example_hint = N_("From the black pearl in the corner, the loop runs two cells each way.")
    help = N_("Tap between two cells: a line, a cross, then clear.")
    drag_help = N_("Or drag to draw.")
    ruling = "faint"
    default_size = 6
    offers = {4: LEVELS[:2]} | dict.fromkeys((5, 6, 7, 8), LEVELS)
    presets = by_age((5, "easy"), (6, "medium"), (7, "medium"))
    layout = staticmethod(places.links)
    tatham_name = "pearl"
    id_signs, id_options = "WB", "(?:d[et])?n?"
    puzzlink_types = ("masyu", "mashu", "pearl")

    def breaches(self, puzzle: Signs, values: Values) -> Breaches:
        pearls, (on, off) = _Pearls(puzzle), shading.on_and_off(values)
        for spot, ways in pearls.ways.items():
            if not any_fits(ways.whole, on, off):
                yield list(members(pearls.reach[spot] & (on | off)))
        yield from pearls.network.breaches(values)

    def logic(self, puzzle: Signs) -> Logic:
        pearls = _Pearls(puzzle)
        techniques = [
            technique(N_("Black pearl"), "easy", partial(pearls.alone, BLACK), 0.4),
            technique(N_("White pearl"), "easy", partial(pearls.alone, WHITE), 0.4),
            technique(N_("Room to turn"), "medium", pearls.crowded, 0.7),
            technique(N_("Look ahead"), "hard", pearls.ahead),
        ]
        return pearls.network.logic(self.start(puzzle), techniques, pearls.fit)

    def attempt(self, size: int, level: Level, rng: Random) -> Signs | None:
        network, grid = _network(size, size), bit_grid(size - 1, size - 1)
        rims = {square: network.round(square, size - 1) for square in solver.bits(grid.all)}

        def showing(inside: int) -> Signs:
            loop = network.round(inside, size - 1)
            cells = (_pearl_at(size, spot, loop) for spot in places.cells(size, size))
            return Clued(size, size, "".join(cells))

        def bent(inside: int, stuck: list[int]) -> int | None:
            vague = bit_set(stuck)
            trials = (inside ^ square for square, rim in rims.items() if rim & vague)
            sound = [each for each in trials if loops.has_one_rim(each, grid)]
            return rng.choice(sound) if sound else None

        first = loops.random_inside(size - 1, size - 1, rng)
        full = self.repaired(first, showing, bent, level, size * size)
        if not full or len(set(full.clues.values())) < 2:
            return None
        pearls = [cell for cell, colour in enumerate(full.cells) if colour != EMPTY]
        order = rng.sample(pearls, len(pearls))
        return self.thinned(full.showing, order, level, size * size * PEARL_SHARE[level])

    def draw(self, puzzle: Signs) -> Board:
        pearls, ends = puzzle.clues, _network(puzzle.width, puzzle.height).ends

        def beside(slot: int) -> Iterable[str]:
            return (_BESIDE[pearls[end]] for end in ends[slot] if end in pearls)

        slots = self.slots(puzzle, art.link_choices, beside)
        clues = [
            Clue(at, "", art.pearl(c == BLACK), _NAMES[c], "plain") for at, c in pearls.items()
        ]
        return self.drawn(puzzle, slots, clues)

    def write_id(self, puzzle: Signs) -> str:
        if min(self.shape(puzzle)) < TATHAM_SMALLEST:
            signs = {triple: sign for sign, triple in _TRIPLES.items()}
            body = (signs[three.ljust(3, EMPTY)] for three in re.findall(".{1,3}", puzzle.cells))
            return codecs.write_link("masyu", *self.shape(puzzle), "".join(body))
        return super().write_id(puzzle)

    def read_puzzlink(self, width: int, height: int, body: str) -> Signs:
        shading.require_size(width, height)
        if len(body) != (width * height + 2) // 3 or not set(body) <= _TRIPLES.keys():
            raise codecs.damaged()
        return Clued(width, height, "".join(map(_TRIPLES.__getitem__, body))[: width * height])


_TRIPLES = dict(
    zip("0123456789abcdefghijklmnopq", map("".join, product(".WB", repeat=3)), strict=True)
)


@lru_cache(maxsize=16)
def _network(width: int, height: int) -> loops.Network:
    return loops.Network(places.links(width, height), across=True)


class _Ways(NamedTuple):
    """How the loop can pass one pearl."""

    #: The rule in parts that are seen at a glance. One way of each part is taken.
    parts: list[list[Way]]
    whole: list[Way]
    #: Of ``whole``, the neighbours that each way needs to be a straight, or else a bend.
    needs: list[list[Spot]]


@lru_cache(maxsize=8192)
def _ways(width: int, height: int, spot: Spot, colour: str) -> _Ways:
    dots = _network(width, height).dots

    def step(way: tuple[int, int], far: int) -> Spot:
        return Spot(spot.row + 2 * far * way[0], spot.column + 2 * far * way[1])

    def link(way: tuple[int, int], far: int) -> int:
        """The first or second link from the pearl, or 0 beyond the rim."""
        return dots.get(step(way, far - 1), 0) & dots.get(step(way, far), 0)

    axes = [[(0, 1), (0, -1)], [(1, 0), (-1, 0)]]
    if colour == WHITE:
        lines = [(link(a, 1) | link(b, 1), (a, b)) for a, b in axes if link(a, 1) and link(b, 1)]
        through = [Way(on, dots[spot] & ~on) for on, _ in lines]
        bends = [(Way(on, dots[spot] & ~on | link(to, 2)), to) for on, axis in lines for to in axis]
        return _Ways([through], [way for way, _ in bends], [[step(to, 1)] for _, to in bends])
    arms = [
        {
            step(to, 1): Way(
                on := link(to, 1) | link(to, 2), link(fro, 1) | dots[step(to, 1)] & ~on
            )
            for to, fro in (axis, axis[::-1])
            if link(to, 2)
        }
        for axis in axes
    ]
    pairs = list(product(*arms))
    whole = [Way(arms[0][a].on | arms[1][b].on, arms[0][a].off | arms[1][b].off) for a, b in pairs]
    return _Ways([list(axis.values()) for axis in arms], whole, list(map(list, pairs)))


def _pearl_at(size: int, spot: Spot, loop: int) -> str:
    fitting = (c for c in (WHITE, BLACK) if any_fits(_ways(size, size, spot, c).whole, loop, ~loop))
    return next(fitting, EMPTY)


class _Pearls:
    """The techniques that read the pearls."""

    def __init__(self, puzzle: Signs) -> None:
        shape = puzzle.width, puzzle.height
        self.network, self.colours = _network(*shape), puzzle.clues
        self.ways = {at: _ways(*shape, at, colour) for at, colour in self.colours.items()}
        self.reach = {at: shading.touched(ways.whole) for at, ways in self.ways.items()}
        self.near = cache(self._near)

    def _near(self, spot: Spot) -> list[Spot]:
        return [at for at, reach in self.reach.items() if reach & self.reach[spot] and at != spot]

    def fit(self, lines: int) -> bool:
        return all(any_fits(ways.whole, lines, ~lines) for ways in self.ways.values())

    def _open(self, on: int, off: int) -> list[Spot]:
        unknown = ~(on | off)
        return [at for at, reach in self.reach.items() if reach & unknown or not reach]

    def _finding(self, why: str, keep: dict[int, int], *pearls: Spot, also: int = 0) -> Finding:
        slots = {slot for at in pearls for slot in members(self.reach[at] | also)}
        return Finding(why, keep, slots, pearls)

    def alone(self, colour: str, on: int, off: int) -> Iterator[Finding]:
        """One pearl, and the lines at it."""
        for spot, ways in self.ways.items():
            if self.colours[spot] != colour:
                continue
            for part in ways.parts:
                if keep := agreed(possible(part, on, off), on, off):
                    why = _STRAIGHT if colour == WHITE else _ARM
                    yield Finding(why, keep, members(shading.touched(part)), [spot])
            is_through = colour == WHITE and not self.network.dots[spot] & ~(on | off)
            if is_through and (keep := agreed(possible(ways.whole, on, off), on, off)):
                yield self._finding(_TURN, keep, spot)

    def crowded(self, on: int, off: int) -> Iterator[Finding]:
        """A white pearl is no bend, and a black one no straight."""
        for spot in self._open(on, off):
            colour, ways = self.colours[spot], self.ways[spot]
            alike = {at for needs in ways.needs for at in needs if self.colours.get(at) == colour}
            roomy = [
                w for w, at in zip(ways.whole, ways.needs, strict=True) if alike.isdisjoint(at)
            ]
            if keep := agreed(possible(roomy, on, off), on, off):
                yield self._finding(_CROWDED[colour], keep, spot, *sorted(alike))

    def ahead(self, on: int, off: int) -> Iterator[Finding]:
        """Picture each way through a pearl, and see what it spoils at once."""
        for spot in self._open(on, off):
            ways = possible(self.ways[spot].whole, on, off)
            blocked = {way: at for way in ways if (at := self._blocked(spot, way, on, off))}
            if keep := shading.unspoilt(ways, blocked, on, off):
                yield self._finding(_BLOCKS, keep, spot, *sorted(set(blocked.values())))
            closed = {way: loop for way in ways if (loop := self._closed(way, on))}
            if keep := shading.unspoilt(ways, closed, on, off):
                yield self._finding(_CLOSES, keep, spot, also=max(closed.values()))

    def _blocked(self, spot: Spot, way: Way, on: int, off: int) -> Spot | None:
        on, off = on | way.on, off | way.off
        blocked = (at for at in self.near(spot) if not any_fits(self.ways[at].whole, on, off))
        return next(blocked, None)

    def _closed(self, way: Way, on: int) -> int:
        """The loop that this way would close, if that is not the answer."""
        piece, loose = self.network.piece(way.on & -way.on, on | way.on)
        return 0 if loose or (not on & ~piece and self.fit(piece)) else piece
