"""The rules, the generator, the board and the text of battleships."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice
from random import Random

from puzzleswiss.genres import codecs, shading, solver
from puzzleswiss.genres.battleships import fleet, techniques
from puzzleswiss.genres.battleships.fleet import (
    ANY_PART,
    BOTTOM,
    LEFT,
    MIDDLE,
    RIGHT,
    SINGLE,
    TOP,
    WATER,
    BattleshipsPuzzle,
)
from puzzleswiss.genres.bitgrid import bit_grid, bit_set
from puzzleswiss.genres.board import Board, Choice, Clue, Piece, art
from puzzleswiss.genres.deduction import Logic, members, solves
from puzzleswiss.genres.geometry import Turn
from puzzleswiss.genres.protocol import LEVELS, AgeGroup, Level
from puzzleswiss.genres.solver import EITHER, Breaches, Budget, Values
from puzzleswiss.messages import N_, Message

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

_WAVE = "M-5 0q1.25-2 2.5 0t2.5 0 2.5 0 2.5 0"
_END = "M-7.5 10V0a7.5 7.5 0 0 1 15 0v10z"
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
    default_size = 6
    offers: Mapping[int, tuple[Level, ...]] = {
        size: LEVELS if size > 4 else LEVELS[:1] for size in FLEETS
    }
    presets: Mapping[AgeGroup, tuple[int, Level]] = {
        "7-9": (5, "easy"),
        "10-12": (6, "medium"),
        "13+": (8, "medium"),
    }
    puzzlink_types = ("battleship",)

    def fixed(self, puzzle: BattleshipsPuzzle) -> dict[int, int]:
        return {at: int(part != WATER) for at, part in enumerate(puzzle.givens) if part is not None}

    def breaches(self, puzzle: BattleshipsPuzzle, values: Values) -> Breaches:
        lines = zip(puzzle.columns + puzzle.rows, shading.cell_lines(puzzle), strict=True)
        for count, line in lines:
            if count is not None:
                yield from shading.miscounted(line, values, count)
        on, off = (bit_set(at for at, own in enumerate(values) if own == value) for value in (1, 0))
        harbour, covered = fleet.harbour(puzzle), 0
        for length, wanted in harbour.wanted.items():
            possible = harbour.still(harbour.berths[length], on, off)
            found = fleet.found(possible, on, off)
            if len(found) > wanted:
                yield [cell for berth in found for cell in berth.parts]
            if len(possible) < wanted:
                yield []  # No one entry is to blame.
            for berth in found if len(found) == wanted else possible:
                covered |= berth.body
        # Such a part touches another ship, is of a ship not in the fleet, or belies a given.
        if stray := on & ~covered:
            yield list(members(stray))

    def logic(self, puzzle: BattleshipsPuzzle) -> Logic:
        return techniques.logic(puzzle)

    def solutions(
        self, puzzle: BattleshipsPuzzle, limit: int = 2, budget: Budget | None = None
    ) -> list[str]:
        found = techniques.Sea(puzzle).search(budget or Budget())
        return [f"{ships:0{len(puzzle.givens)}b}"[::-1] for ships in islice(found, limit)]

    def attempt(self, size: int, level: Level, rng: Random) -> BattleshipsPuzzle | None:
        grid, ships = bit_grid(size, size), 0
        parts: dict[int, int] = {}
        for length in FLEETS[size]:
            room = [b for b in fleet.berths(size, size, length) if not (b.body | b.halo) & ships]
            if not room:
                return None
            berth = rng.choice(room)
            ships, parts = ships | berth.body, parts | berth.parts
        counts = [(line & ships).bit_count() for line in grid.columns + grid.rows]

        def showing(cells: list[int]) -> BattleshipsPuzzle:
            givens = (parts.get(at, WATER) if at in cells else None for at in range(size * size))
            columns, rows = tuple(counts[:size]), tuple(counts[size:])
            return BattleshipsPuzzle(columns, rows, tuple(givens), FLEETS[size])

        # One part is always shown, as a place to start.
        first = rng.choice(list(parts))
        shown: list[int] = []
        while True:
            logic = self.logic(showing([first, *shown]))
            solver.deduce(cells := list(logic.start), logic.up_to(level))
            if not (unknown := [cell for cell, state in enumerate(cells) if state == EITHER]):
                break
            shown.append(rng.choice(unknown))
        shown = solver.thin(
            shown, lambda rest, _: solves(self.logic(showing([first, *rest])), level)
        )
        # With no spare parts, a large medium puzzle takes as long as a hard one.
        spare = rng.sample(list(parts), (size - 6) // 2) if level == "medium" and size > 7 else []
        puzzle = showing([first, *shown, *spare])
        return None if self.check(puzzle, "") else puzzle

    def draw(self, puzzle: BattleshipsPuzzle) -> Board:
        width, spots = puzzle.width, self.spots(puzzle)
        texts = ["" if count is None else str(count) for count in puzzle.columns + puzzle.rows]
        givens = [
            Clue(spots[cell], "", _picture(part, art.INK), _NAMES[part], "plain")
            for cell, part in enumerate(puzzle.givens)
            if part is not None
        ]
        ship = Choice("1", N_("ship"), f'<path d="{_BLOCK}" fill="{art.PEN}"/>')
        water = Choice("0", N_("water"), art.stroke(_WAVE, "#2b7fc1", 1.1), is_aid=True)
        return Board(
            *self.shape(puzzle),
            self.name,
            self.slots(puzzle, (ship, water), lambda at: [shading.margins_of(at, width, texts)]),
            shading.margin_clues(width, texts) + givens,
            gesture="place",
            help=N_("Tap a cell for a ship, again for water, and again to clear it."),
            colour="#eef7ff",
            pieces=[_piece(length) for length in puzzle.fleet],
        )

    def board(self, puzzle: BattleshipsPuzzle, entries: str = "") -> Board:
        """In a picture of right work, the ships get their true shapes."""
        board = super().board(puzzle, entries)
        if not entries or not self.check(puzzle, entries):
            return board
        cells = enumerate(zip(entries, puzzle.givens, strict=True))
        ships = bit_set(at for at, (entry, part) in cells if part or entry == "1")
        slots = list(board.slots)
        for places in fleet.harbour(puzzle).berths.values():
            for berth in fleet.found(places, ships, ~ships):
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
        columns = puzzle.columns[:: -1 if turn.flip_x else 1]
        rows = puzzle.rows[:: -1 if turn.flip_y else 1]
        columns, rows = (rows, columns) if turn.transpose else (columns, rows)
        return BattleshipsPuzzle(columns, rows, givens, puzzle.fleet)

    def write_id(self, puzzle: BattleshipsPuzzle) -> str:
        ships = "".join(f"/{length:x}1{codecs.write_bits('1' * length)}" for length in puzzle.fleet)
        names = (f"/{name}" for name, named in NAMED_FLEETS.items() if named == puzzle.fleet)
        body = "".join(map(codecs.write_number_list, (puzzle.columns + puzzle.rows, puzzle.givens)))
        body += "/" + next(names, f"{len(puzzle.fleet)}{ships}")
        return codecs.write_link("battleship", *self.shape(puzzle), body)

    def read_puzzlink(self, width: int, height: int, body: str) -> BattleshipsPuzzle:
        shading.require_size(width, height)
        numbers, body = codecs.read_number_list(body, width + height)
        givens, body = codecs.read_number_list(body, width * height)
        if any(part is not None and part > SINGLE for part in givens):
            raise codecs.unsupported_variant()
        counts = tuple(None if number == codecs.QUESTION_MARK else number for number in numbers)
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
    outline = "M-7.5-7.5h15v15h-15z" if part == MIDDLE else _END
    return art.turned(f'<path d="{outline}" fill="{colour}"/>', _DEGREES.get(part, 0))


def _piece(length: int) -> Piece:
    """Gaps between its cells let a child count them."""
    hull = (
        f'<rect x="-8" y="-7.5" width="{20 * length - 4}" height="15" rx="7.5" fill="{art.INK}"/>'
    )
    gaps = art.stroke("".join(f"M{20 * at + 10}-8v16" for at in range(length - 1)), "#fff", 1.4)
    return Piece(Message(N_("ship of length %(length)d"), length=length), hull + gaps, length)
