"""Battleships: hide a fleet of straight ships, with so many of their cells in each line."""

from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from math import inf
from random import Random

from puzzleswiss.genres import codecs, counting, shading, solver
from puzzleswiss.genres.bitgrid import Bar, BitGrid, bars, bit_grid, bit_set, union
from puzzleswiss.genres.board import Board, places, ships
from puzzleswiss.genres.board.ships import BOTTOM, LEFT, MIDDLE, RIGHT, SINGLE, TOP, WATER
from puzzleswiss.genres.deduction import Finding, Logic, members, open_slots, solves
from puzzleswiss.genres.geometry import Turn
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.shading import Way, agreed, any_fits, possible, technique
from puzzleswiss.genres.solver import OFF, ON, Breaches, Contradiction, Values, bits
from puzzleswiss.messages import N_

FLEETS = {4: (3, 2, 1), 5: (3, 2, 2, 1, 1), 6: codecs.NAMED_FLEETS["c"], 7: (4, 3, 2, 2, 1, 1, 1)}
FLEETS |= dict.fromkeys((8, 10), codecs.NAMED_FLEETS["d"])
#: The part that a cell shows, by the sides on which its ship goes on: left, right, up and down.
_PARTS = {"": SINGLE, "l": RIGHT, "r": LEFT, "u": BOTTOM, "d": TOP, "lr": MIDDLE, "ud": MIDDLE}

_ZERO = N_("A line with a 0 is all water.")
_FULL = N_("This line has all its ship cells, so the rest of it is water.")
_TIGHT = N_("This line needs a ship in every cell that is left.")
_CORNERS = N_("Ships are straight and never touch, so there is water at this part’s corners.")
_SINGLE = N_("A round part is a whole ship, so there is water all around it.")
_END = N_("This is a ship’s end. The ship goes on from its flat side, with water around it.")
_LONGEST = N_("No ship is longer than this one, so there is water at both its ends.")
_MIDDLE = N_("A square part is a ship’s middle. It goes on to both sides, and only this way fits.")
_USES = N_("There are few places left for a ship of length %(length)d. This spot is always used.")
_TOUCHES = N_("There are few places left for a ship of length %(length)d. One always touches here.")
_NO_SHIP = N_("None of the ships that are still missing fits here, so this is water.")
_GOES_ON = N_("Try each missing ship on the marked part. All those that fit agree on this.")


@dataclass(frozen=True)
class BattleshipsPuzzle(counting.CountedLines):
    columns: tuple[int | None, ...]
    rows: tuple[int | None, ...]
    givens: tuple[int | None, ...]
    #: The ships' lengths, longest first.
    fleet: tuple[int, ...]


class Battleships(shading.ShadingGenre[BattleshipsPuzzle]):
    key = "battleships"
    name = N_("Battleships")
    family = "placing"
    rules = (
        N_(
            "Find all the ships shown with the grid. They lie across or down. Some parts are given."
        ),
        N_("Ships never touch each other, not even at a corner."),
        N_("The numbers tell how many cells of each row and column hold a ship."),
    )
    example = "https://puzz.link/p?battleship/4/4/30302211h1m0k/3/31s/21o/11g"
    example_hint = N_("A line with a 0 is all water. A ship’s end shows which way it goes on.")
    help = N_("Tap a cell for a ship, again for water, and again to clear it.")
    colour = "#eef7ff"
    default_size = 6
    offers = dict.fromkeys(FLEETS, LEVELS) | {4: LEVELS[:1]}
    presets = by_age((5, "easy"), (6, "medium"), (8, "medium"))
    puzzlink_types = ("battleship",)

    def fixed(self, puzzle: BattleshipsPuzzle) -> dict[int, int]:
        return {at: int(part != WATER) for at, part in enumerate(puzzle.givens) if part is not None}

    def breaches(self, puzzle: BattleshipsPuzzle, values: Values) -> Breaches:
        sea, covered, (on, off) = _sea(puzzle), 0, shading.on_and_off(values)
        yield from counting.miscounts(sea.lines, values)
        for length, wanted in sea.wanted.items():
            room, found = sea.room(length, on, off)
            if len(found) > wanted:
                yield list(members(union(berth.body for berth in found)))
            if len(room) < wanted:
                yield []  # No one entry is to blame.
            covered |= union(berth.body for berth in (found if len(found) == wanted else room))
        # Such a part touches another ship, is of a ship not in the fleet, or belies a given.
        if stray := on & ~covered:
            yield list(members(stray))

    def logic(self, puzzle: BattleshipsPuzzle) -> Logic:
        if not puzzle.can_total(sum(puzzle.fleet)):
            return shading.unsolvable(puzzle)
        sea, ends = _sea(puzzle), (TOP, BOTTOM, LEFT, RIGHT, SINGLE)
        techniques = [
            technique(N_("Count"), "easy", counting.count(sea.lines), 0.6),
            technique(N_("Keep apart"), "easy", sea.keep_apart, 0.3),
            technique(N_("Read the parts"), "easy", partial(sea.read_parts, ends), 0.4),
            technique(N_("Middle of a ship"), "medium", partial(sea.read_parts, [MIDDLE]), 0.5),
            technique(N_("Longest ship"), "medium", partial(sea.few_places, True), 1.5),
            technique(N_("Count the fleet"), "hard", sea.missing_ships, 2),
            technique(N_("Count the fleet"), "hard", partial(sea.few_places, False), 3),
        ]
        return Logic(self.start(puzzle), techniques)

    def attempt(self, size: int, level: Level, rng: Random) -> BattleshipsPuzzle | None:
        grid, fleet, hulls = bit_grid(size, size), FLEETS[size], 0
        for length in fleet:
            if not (room := [b for b in bars(grid, length) if not (b.body | b.halo) & hulls]):
                return None
            hulls |= rng.choice(room).body
        parts = {
            cell: next(part for part, way in _shapes(grid, cell) if way.fits(hulls, ~hulls))
            for cell in members(hulls)
        }
        first = rng.choice(list(parts))  # It is always shown, as a place to start.

        def showing(cells: list[int]) -> BattleshipsPuzzle:
            given = {cell: parts.get(cell, WATER) for cell in (first, *cells)}
            givens = tuple(map(given.get, range(size * size)))
            return BattleshipsPuzzle(*counting.line_counts(grid, hulls), givens, fleet)

        shown: list[int] = []
        while unknown := open_slots(self.logic(showing(shown)), level):
            shown.append(rng.choice(unknown))
        shown = solver.thin(shown, lambda rest, _: solves(self.logic(showing(rest)), level))
        # With no spare parts, a large medium puzzle takes as long as a hard one.
        spare = rng.sample(list(parts), (size - 6) // 2) if level == "medium" and size > 7 else []
        puzzle = showing(shown + spare)
        return None if self.check(puzzle, "") else puzzle

    def draw(self, puzzle: BattleshipsPuzzle) -> Board:
        width, texts, spots = puzzle.width, puzzle.texts, self.spots(puzzle)
        givens = [ships.given(spots[cell], puzzle.givens[cell] or 0) for cell in self.fixed(puzzle)]
        slots = self.slots(puzzle, ships.CHOICES, lambda at: [shading.margins_of(at, width, texts)])
        board = self.drawn(puzzle, slots, shading.margin_clues(width, texts) + givens)
        return replace(board, pieces=[ships.piece(length) for length in puzzle.fleet])

    def board(self, puzzle: BattleshipsPuzzle, entries: str = "") -> Board:
        board = super().board(puzzle, entries)
        return ships.joined(board) if entries and self.check(puzzle, entries) else board

    def turned(self, puzzle: BattleshipsPuzzle, turn: Turn) -> BattleshipsPuzzle:
        # Each end moves as the cell that it points to does in a grid of nine.
        points: dict[int | None, int] = {TOP: 1, LEFT: 3, RIGHT: 5, BOTTOM: 7}
        ends = {turn.cell(at, 3, 3): end for end, at in points.items()}
        moved = {ends[at]: end for end, at in points.items()}
        givens = tuple(moved.get(p, p) for p in turn.grid(puzzle.givens, *self.shape(puzzle)))
        columns, rows = turn.margins(puzzle.columns, puzzle.rows)
        return BattleshipsPuzzle(columns, rows, givens, puzzle.fleet)

    def write_id(self, puzzle: BattleshipsPuzzle) -> str:
        body = "".join(map(codecs.write_number_list, (puzzle.columns + puzzle.rows, puzzle.givens)))
        body += codecs.write_fleet(puzzle.fleet)
        return codecs.write_link("battleship", *self.shape(puzzle), body)

    def read_puzzlink(self, width: int, height: int, body: str) -> BattleshipsPuzzle:
        shading.require_size(width, height)
        counts, body = codecs.read_counts(body, width + height)
        givens, body = codecs.read_number_list(body, width * height)
        if any(part is not None and part > SINGLE for part in givens):
            raise codecs.unsupported_variant()
        fleet = codecs.read_fleet(body)
        return BattleshipsPuzzle(counts[:width], counts[width:], tuple(givens), fleet)


def _shapes(grid: BitGrid, cell: int) -> Iterator[tuple[int, Way]]:
    """Each part that a cell could be, with the ship and the water that are then around it."""
    steps = dict(zip("lrud", grid.side_steps(1 << cell), strict=True))
    for sides, part in _PARTS.items():
        if (ship := sum(map(steps.__getitem__, sides))).bit_count() == len(sides):
            yield part, Way(ship, grid.rings[cell] & ~ship)


class _Sea:
    """The techniques. A *berth* is a bar of cells where the givens allow a ship."""

    def __init__(self, puzzle: BattleshipsPuzzle) -> None:
        self.grid = grid = bit_grid(puzzle.width, puzzle.height)
        self.givens, self.spots = puzzle.givens, places.cells(puzzle.width, puzzle.height)
        self.wanted, self.lines = Counter(puzzle.fleet), puzzle.tallies(_ZERO, _FULL, _TIGHT)
        self.counts = {line.slots: line.wanted for line in self.lines}
        self.ways = {
            cell: [way for shape, way in _shapes(grid, cell) if shape == part]
            for cell, part in enumerate(puzzle.givens)
            if part in _PARTS.values()
        }
        shown = bit_set(self.ways)

        def is_berth(bar: Bar) -> bool:
            return all(
                any_fits(self.ways[c], bar.body, bar.halo) for c in members(bar.body & shown)
            )

        self.berths = {length: list(filter(is_berth, bars(grid, length))) for length in self.wanted}

    def room(self, length: int, on: int, off: int) -> tuple[list[Bar], list[Bar]]:
        """The berths with no water in, no ship beside and no line overfull; and the whole ships."""
        room = [
            berth
            for berth in self.berths[length]
            if not (berth.body & off or berth.halo & on)
            and (berth.line & on | berth.body).bit_count() <= self.counts.get(berth.line, inf)
        ]
        return room, [berth for berth in room if not (berth.body & ~on or berth.halo & ~off)]

    def keep_apart(self, on: int, off: int) -> Iterator[Finding]:
        yield from counting.keep_apart(_CORNERS, self.grid.diagonal_to, self.grid.all)(on, off)
        for body, halo, *_ in self.berths[max(self.wanted)]:
            if not body & ~on and halo & ~off:
                yield Finding(_LONGEST, shading.setting(halo, OFF), members(body))

    def read_parts(self, parts: Container[int | None], on: int, off: int) -> Iterator[Finding]:
        for cell, ways in self.ways.items():
            part = self.givens[cell]
            if part in parts and (keep := agreed(possible(ways, on, off), on, off)):
                why = _MIDDLE if part == MIDDLE else _SINGLE if part == SINGLE else _END
                yield Finding(why, keep, [cell], [self.spots[cell]])

    def missing(self, on: int, off: int) -> Iterator[tuple[int, int, list[Bar], list[Bar]]]:
        """For each length: how many ships are not found, their places, and those that are found."""
        for length, wanted in self.wanted.items():
            room, found = self.room(length, on, off)
            if not len(found) <= wanted <= len(room):
                raise Contradiction
            needed = wanted - len(found)
            yield length, needed, [b for b in room if b not in found] if needed else [], found

    def few_places(self, longest_only: bool, on: int, off: int) -> Iterator[Finding]:
        """A cell is settled if too few of a length's places would leave it otherwise."""
        unknown = ~(on | off)
        for length, needed, left, _ in self.missing(on, off):
            if needed:
                bodies, halos = [berth.body for berth in left], [berth.halo for berth in left]
                for why, state, sets in ((_USES, ON, bodies), (_TOUCHES, OFF, halos)):
                    cells = bits(union(sets[:needed]) & unknown)
                    if sure := sum(c for c in cells if sum(not c & s for s in sets) < needed):
                        keep = shading.setting(sure, state)
                        yield Finding(why, keep, members(union(bodies)), length=length)
                if longest_only:
                    return

    def missing_ships(self, on: int, off: int) -> Iterator[Finding]:
        lengths, unknown = list(self.missing(on, off)), self.grid.all & ~(on | off)
        left = [berth for *_, berths, _ in lengths for berth in berths]
        done = union(berth.body for *_, found in lengths for berth in found)
        for part in bits(on & ~done):
            if keep := agreed([Way(b.body, b.halo) for b in left if b.body & part], on, off):
                yield Finding(_GOES_ON, keep, members(part))
        if useless := unknown & ~union(berth.body for berth in left):
            yield Finding(_NO_SHIP, shading.setting(useless, OFF), members(done or useless))


_sea = lru_cache(maxsize=64)(_Sea)
