"""Battleships: hide a fleet of straight ships, with so many of their cells in each line."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice, permutations
from random import Random
from typing import NamedTuple

from puzzleswiss.genres import codecs, counting, shading, solver
from puzzleswiss.genres.bitgrid import bit_grid, bit_set, union
from puzzleswiss.genres.board import Board, Choice, Clue, Piece, art, places
from puzzleswiss.genres.deduction import Finding, Logic, members, open_slots, solves
from puzzleswiss.genres.geometry import Turn, columns, rows
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.shading import Way, agreed, possible, technique
from puzzleswiss.genres.solver import EITHER, OFF, ON, Breaches, Budget, Contradiction, Values, bits
from puzzleswiss.messages import N_, Message

#: The givens, by puzz.link's numbers.
WATER, TOP, BOTTOM, LEFT, RIGHT, MIDDLE, SINGLE = range(7)
ANY_PART = codecs.QUESTION_MARK
LONGEST_SHIP, MOST_SHIPS = 10, 99
#: By puzz.link's letters.
NAMED_FLEETS = {
    "c": (3, 2, 2, 1, 1, 1),
    "d": (4, 3, 3, 2, 2, 2, 1, 1, 1, 1),
    "e": (5, 4, 4, 3, 3, 3, 2, 2, 2, 2, 1, 1, 1, 1, 1),
}
FLEETS = {
    4: (3, 2, 1),
    5: (3, 2, 2, 1, 1),
    6: NAMED_FLEETS["c"],
    7: (4, 3, 2, 2, 1, 1, 1),
    8: NAMED_FLEETS["d"],
    10: NAMED_FLEETS["d"],
}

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

_WAVE = "M-5 0q1.25-2 2.5 0t2.5 0 2.5 0 2.5 0"
_BOW = "M-7.5 10V0a7.5 7.5 0 0 1 15 0v10z"
_BLOCK = "M-8-4q0-4 4-4h8q4 0 4 4v8q0 4-4 4h-8q-4 0-4-4z"
_DEGREES = {TOP: 0, RIGHT: 90, BOTTOM: 180, LEFT: 270}
_NAMES = {
    WATER: N_("water"),
    TOP: N_("top end of a ship"),
    BOTTOM: N_("bottom end of a ship"),
    LEFT: N_("left end of a ship"),
    RIGHT: N_("right end of a ship"),
    MIDDLE: N_("middle of a ship"),
    SINGLE: N_("ship of one cell"),
    ANY_PART: N_("ship"),
}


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
            room = sea.still(sea.berths[length], on, off)
            found = _whole(room, on, off)
            if len(found) > wanted:
                yield [cell for berth in found for cell in berth.parts]
            if len(room) < wanted:
                yield []  # No one entry is to blame.
            for berth in found if len(found) == wanted else room:
                covered |= berth.body
        # Such a part touches another ship, is of a ship not in the fleet, or belies a given.
        if stray := on & ~covered:
            yield list(members(stray))

    def logic(self, puzzle: BattleshipsPuzzle) -> Logic:
        sea = _sea(puzzle)
        return Logic(
            [EITHER if part is None else OFF if part == WATER else ON for part in puzzle.givens],
            [
                technique(N_("Count"), "easy", counting.count(sea.lines), 0.6),
                technique(N_("Keep apart"), "easy", sea.keep_apart, 0.3),
                technique(N_("Read the parts"), "easy", sea.ends, 0.4),
                technique(N_("Middle of a ship"), "medium", sea.middles, 0.5),
                technique(N_("Longest ship"), "medium", partial(sea.few_places, True), 1.5),
                technique(N_("Count the fleet"), "hard", sea.missing_ships, 2),
                technique(N_("Count the fleet"), "hard", partial(sea.few_places, False), 3),
            ],
        )

    def solutions(
        self, puzzle: BattleshipsPuzzle, limit: int = 2, budget: Budget | None = None
    ) -> list[str]:
        found = _sea(puzzle).search(budget or Budget())
        return [f"{ships:0{len(puzzle.givens)}b}"[::-1] for ships in islice(found, limit)]

    def attempt(self, size: int, level: Level, rng: Random) -> BattleshipsPuzzle | None:
        grid, ships = bit_grid(size, size), 0
        parts: dict[int, int] = {}
        for length in FLEETS[size]:
            room = [b for b in _berths(size, size, length) if not (b.body | b.halo) & ships]
            if not room:
                return None
            berth = rng.choice(room)
            ships, parts = ships | berth.body, parts | berth.parts
        counts = [(line & ships).bit_count() for line in grid.columns + grid.rows]
        first = rng.choice(list(parts))  # It is always shown, as a place to start.

        def showing(cells: list[int]) -> BattleshipsPuzzle:
            given = {cell: parts.get(cell, WATER) for cell in (first, *cells)}
            givens = map(given.get, range(size * size))
            columns, rows = tuple(counts[:size]), tuple(counts[size:])
            return BattleshipsPuzzle(columns, rows, tuple(givens), FLEETS[size])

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
        givens = [
            Clue(spots[cell], "", _picture(part, art.INK), _NAMES[part], "plain")
            for cell, part in enumerate(puzzle.givens)
            if part is not None
        ]
        ship = Choice("1", N_("ship"), f'<path d="{_BLOCK}" fill="{art.PEN}"/>')
        water = Choice("0", N_("water"), art.stroke(_WAVE, "#2b7fc1", 1.1), is_aid=True)
        slots = self.slots(puzzle, (ship, water), lambda at: [shading.margins_of(at, width, texts)])
        board = self.drawn(puzzle, slots, shading.margin_clues(width, texts) + givens)
        return replace(board, pieces=[_piece(length) for length in puzzle.fleet])

    def board(self, puzzle: BattleshipsPuzzle, entries: str = "") -> Board:
        """In a picture of right work, the ships get their true shapes."""
        board = super().board(puzzle, entries)
        if not entries or not self.check(puzzle, entries):
            return board
        cells = enumerate(zip(entries, puzzle.givens, strict=True))
        ships = bit_set(at for at, (entry, part) in cells if part or entry == "1")
        slots = list(board.slots)
        for berths in _sea(puzzle).berths.values():
            for berth in _whole(berths, ships, ~ships):
                for at, part in berth.parts.items():
                    if choices := slots[at].choices:
                        still = _picture(part, art.PEN)
                        if part == MIDDLE:
                            is_upright = at + puzzle.width in berth.parts
                            still = art.turned(_hull(art.PEN), 90 * is_upright)
                        shaped = choices[0]._replace(still=still)
                        slots[at] = slots[at]._replace(choices=(shaped, choices[1]))
        return replace(board, slots=slots)

    def turned(self, puzzle: BattleshipsPuzzle, turn: Turn) -> BattleshipsPuzzle:
        # Each end moves as the cell that it points to does in a grid of nine.
        points: dict[int | None, int] = {TOP: 1, LEFT: 3, RIGHT: 5, BOTTOM: 7}
        ends = {turn.cell(at, 3, 3): end for end, at in points.items()}
        moved = {ends[at]: end for end, at in points.items()}
        givens = tuple(moved.get(p, p) for p in turn.grid(puzzle.givens, *self.shape(puzzle)))
        columns, rows = turn.margins(puzzle.columns, puzzle.rows)
        return BattleshipsPuzzle(columns, rows, givens, puzzle.fleet)

    def write_id(self, puzzle: BattleshipsPuzzle) -> str:
        ships = "".join(f"/{length:x}1{codecs.write_bits('1' * length)}" for length in puzzle.fleet)
        names = (f"/{name}" for name, named in NAMED_FLEETS.items() if named == puzzle.fleet)
        body = "".join(map(codecs.write_number_list, (puzzle.columns + puzzle.rows, puzzle.givens)))
        body += "/" + next(names, f"{len(puzzle.fleet)}{ships}")
        return codecs.write_link("battleship", *self.shape(puzzle), body)

    def read_puzzlink(self, width: int, height: int, body: str) -> BattleshipsPuzzle:
        shading.require_size(width, height)
        counts, body = codecs.read_counts(body, width + height)
        givens, body = codecs.read_number_list(body, width * height)
        if any(part is not None and part > SINGLE for part in givens):
            raise codecs.unsupported_variant()
        return BattleshipsPuzzle(counts[:width], counts[width:], tuple(givens), _read_fleet(body))


def _read_fleet(text: str) -> tuple[int, ...]:
    if re.fullmatch("//[a-z]", text):
        if text[2] not in NAMED_FLEETS:
            raise codecs.unsupported_variant()
        return NAMED_FLEETS[text[2]]
    if not re.fullmatch("/[0-9]+(?:/[1-9a-z]{2}[0-9a-v]+)+", text):
        raise codecs.damaged()
    _, count, *ships = text.split("/")
    if codecs.read_number(count) != len(ships):
        raise codecs.damaged()
    lengths = []
    for ship in ships:
        narrow, length = sorted(int(side, 36) for side in ship[:2])
        cells, rest = codecs.read_bits(ship[2:], narrow * length)
        if rest:
            raise codecs.damaged()
        if narrow > 1 or "0" in cells or length > LONGEST_SHIP or len(ships) > MOST_SHIPS:
            raise codecs.unsupported_variant()
        lengths.append(length)
    return tuple(sorted(lengths, reverse=True))


def _hull(colour: str) -> str:
    return f'<path d="M-10.2-7.5h20.4v15h-20.4z" fill="{colour}"/>'


def _picture(part: int, colour: str) -> str:
    if part == WATER:
        waves = "".join(_WAVE.replace("M-5 0", f"M-5 {y}") for y in (-4, 0, 4))
        return art.stroke(waves, colour, 1.1)
    if part == SINGLE:
        return art.disc(7, colour, colour)
    if part == ANY_PART:
        return f'<path d="{_BLOCK}" fill="{colour}"/>' + art.number("?", "#fff", 10)
    outline = "M-7.5-7.5h15v15h-15z" if part == MIDDLE else _BOW
    return art.turned(f'<path d="{outline}" fill="{colour}"/>', _DEGREES.get(part, 0))


def _piece(length: int) -> Piece:
    """Gaps between its cells let a child count them."""
    hull = (
        f'<rect x="-8" y="-7.5" width="{20 * length - 4}" height="15" rx="7.5" fill="{art.INK}"/>'
    )
    gaps = art.stroke("".join(f"M{20 * at + 10}-8v16" for at in range(length - 1)), "#fff", 1.4)
    return Piece(Message(N_("ship of length %(length)d"), length=length), hull + gaps, length)


class Berth(NamedTuple):
    """A place for a ship. All but ``parts`` are bit sets."""

    body: int
    #: The cells that must then be water.
    halo: int
    line: int
    #: For each of its cells, the given that would show it.
    parts: dict[int, int]


@lru_cache(maxsize=64)
def _berths(width: int, height: int, length: int) -> list[Berth]:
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


class _Sea:
    """The berths that the clues allow, by length and longest first, and the techniques."""

    def __init__(self, puzzle: BattleshipsPuzzle) -> None:
        self.grid = bit_grid(puzzle.width, puzzle.height)
        self.puzzle, self.spots = puzzle, places.cells(puzzle.width, puzzle.height)
        self.wanted = Counter(puzzle.fleet)
        self.parts = [(cell, part) for cell, part in enumerate(puzzle.givens) if part]
        self.lines = puzzle.tallies(_ZERO, _FULL, _TIGHT)
        self.counts = {line.slots: line.wanted for line in self.lines}
        shaped = {at: part for at, part in enumerate(puzzle.givens) if part not in (None, ANY_PART)}
        shown = bit_set(shaped)
        self.berths = {
            length: [
                berth
                for berth in _berths(puzzle.width, puzzle.height, length)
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

    def keep_apart(self, on: int, off: int) -> Iterator[Finding]:
        yield from counting.keep_apart(_CORNERS, self.grid.diagonal_to, self.grid.all)(on, off)
        for body, halo, *_ in self.berths[max(self.wanted)]:
            if not body & ~on and halo & ~off:
                yield Finding(_LONGEST, shading.setting(halo, OFF), members(body))

    def ends(self, on: int, off: int) -> Iterator[Finding]:
        for cell, part in self.parts:
            left, right, up, down = self.grid.side_steps(1 << cell)
            onward = {TOP: down, BOTTOM: up, LEFT: right, RIGHT: left}
            if part in onward or part == SINGLE:
                ship = onward.get(part, 0)
                if keep := agreed([Way(ship, self.grid.rings[cell] & ~ship)], on, off):
                    why = _END if part in onward else _SINGLE
                    yield Finding(why, keep, [cell], [self.spots[cell]])

    def middles(self, on: int, off: int) -> Iterator[Finding]:
        for cell in (cell for cell, part in self.parts if part == MIDDLE):
            left, right, up, down = self.grid.side_steps(1 << cell)
            across, upright = left | right, up | down
            ways = (Way(*way) for way in permutations((across, upright)) if way[0].bit_count() == 2)
            if keep := agreed(possible(ways, on, off), on, off):
                yield Finding(_MIDDLE, keep, members(across | upright), [self.spots[cell]])

    def missing(self, on: int, off: int) -> Iterator[tuple[int, int, list[Berth], list[Berth]]]:
        """For each length: how many ships are not found, their places, and those that are found."""
        for length, wanted in self.wanted.items():
            room = self.still(self.berths[length], on, off)
            found = _whole(room, on, off)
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

    def search(self, budget: Budget) -> Iterator[int]:
        """The ship cells of what may be solutions, each once. Whole ships are tried, not cells."""
        puzzle, grid = self.puzzle, self.grid
        if not puzzle.can_total(sum(puzzle.fleet)):
            return
        on = sum(1 << cell for cell, _ in self.parts)
        water = sum(1 << cell for cell, part in enumerate(puzzle.givens) if part == WATER)
        tallies = list(self.counts.items())
        # The lines without a number hold, between them, all that the others leave.
        for lines in (grid.columns, grid.rows):
            if rest := sum(line for line in lines if line not in self.counts):
                tallies.append(
                    (rest, sum(puzzle.fleet) - sum(self.counts.get(n, 0) for n in lines))
                )
        stack = [(on, water, 0, dict(self.wanted), self.berths)]
        while stack:
            budget.spend()
            on, off, placed, needed, left = stack.pop()
            before = None
            while before != (on, off) and not on & off:
                before, off = (on, off), off | grid.diagonal_to(on)
                for cells, count in tallies:
                    has, most = (cells & on).bit_count(), (cells & ~off).bit_count()
                    if not has <= count <= most:
                        on = off = grid.all
                        break
                    if has == count:
                        off |= cells & ~on
                    elif most == count:
                        on |= cells & ~off
                if before == (on, off):
                    left = {n: self.still(left[n], on, off | placed) for n in left if needed[n]}
                    off |= grid.all & ~union(b.body for n in left for b in left[n]) & ~placed
            if on & off or any(len(left[n]) < needed[n] for n in left):
                continue
            if not left:
                yield on
                continue
            # Take a berth from the shortest list that must hold a ship: it is used, or it is not.
            lists = [left[n][needed[n] - 1 :] for n in left]
            lists += ([b for n in left for b in left[n] if b.body & c] for c in bits(on & ~placed))
            berth = min(lists, key=len)[0]
            length = len(berth.parts)
            left = {**left, length: [other for other in left[length] if other is not berth]}
            stack.append((on, off, placed, needed, left))
            fewer = {**needed, length: needed[length] - 1}
            stack.append((on | berth.body, off | berth.halo, placed | berth.body, fewer, left))


def _whole(berths: list[Berth], on: int, off: int) -> list[Berth]:
    """Those that hold a whole ship, with water all round."""
    return [berth for berth in berths if not (berth.body & ~on or berth.halo & ~off)]


_sea = lru_cache(maxsize=64)(_Sea)
