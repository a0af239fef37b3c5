"""Hitori: shade cells until no line repeats a number, keeping the rest in one piece."""

import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, pairwise, permutations
from random import Random

from puzzleswiss.genres import codecs, counting, shading, solver
from puzzleswiss.genres.bitgrid import BitGrid, any_of, at_least_two, bit_grid, bit_set
from puzzleswiss.genres.board import Board, Choice, Clue, art
from puzzleswiss.genres.deduction import Finding, Logic, Technique, members
from puzzleswiss.genres.geometry import Turn
from puzzleswiss.genres.head_start import HeadStartGenre, Startable
from puzzleswiss.genres.latin import square
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.shading import technique
from puzzleswiss.genres.solver import OFF, ON, Breaches, Contradiction, Values
from puzzleswiss.messages import N_, Message

#: The character of each number in a game ID. The dot, for no number, is our addition.
SYMBOLS = "." + string.digits[1:] + string.ascii_lowercase + string.ascii_uppercase
# How often one attempt renumbers the shaded cells that the techniques could not find.
RENUMBERINGS = 30

_BESIDE = N_("Shaded cells never share a side, so keep the cells beside the marked one.")
_REPEAT = N_("The marked %(number)d stays, so shade every other %(number)d in its line.")
_SANDWICH = N_("One of these two %(number)ds must be shaded, so the cell between them stays.")
_PAIR = N_(
    "One of the two %(number)ds side by side must stay, so shade any other %(number)d in the line."
)
_CUT = N_("Shading this cell would cut the unshaded cells in two, so it stays.")
_CORNER = N_(
    "If this cell were shaded, shading either marked twin would break a rule in the corner,"
    " so it stays."
)
_OFFSET = N_(
    "Shading here would keep two marked numbers, and their twins would be shaded side by side."
)


@dataclass(frozen=True)
class HitoriPuzzle(Startable):
    width: int
    height: int
    #: One per cell, with 0 for a cell that has no number.
    numbers: tuple[int, ...]


class Hitori(HeadStartGenre[HitoriPuzzle]):
    key = "hitori"
    name = N_("Hitori")
    family = "shading"
    rules = (
        N_("Shade cells so that no unshaded number appears twice in a row or a column."),
        N_("Shaded cells never share a side."),
        N_("The unshaded cells must all join up, side to side, in one piece."),
    )
    example = "4x4:2223312442134431"
    example_hint = N_(
        "The top row has three 2s together. Only one may stay and shaded cells cannot share"
        " a side, so shade the outer two."
    )
    help = N_(
        "Tap a cell to shade it, again to ring a number that you keep, and again to clear it."
    )
    default_size = 6
    offers = dict.fromkeys((4, 5, 6, 7, 8), LEVELS)
    presets = by_age((5, "easy"), (6, "medium"), (8, "medium"))
    tatham_name = "singles"
    puzzlink_types = ("hitori",)

    def breaches(self, puzzle: HitoriPuzzle, values: Values) -> Breaches:
        for line in shading.cell_lines(puzzle):
            yield from ((a, b) for a, b in pairwise(line) if values[a] and values[b])
            kept = [cell for cell in line if puzzle.numbers[cell] and values[cell] == 0]
            for a, b in combinations(kept, 2):
                if puzzle.numbers[a] == puzzle.numbers[b]:
                    yield a, b
        grid = bit_grid(puzzle.width, puzzle.height)
        shaded = bit_set(cell for cell, value in enumerate(values) if value)
        pieces, rest = [], grid.all & ~shaded
        while rest:
            pieces.append(grid.flood(rest & -rest, rest))
            rest ^= pieces[-1]
        for cut_off in sorted(pieces, key=int.bit_count)[:-1]:
            yield list(members(grid.beside(cut_off) & shaded))

    def logic(self, puzzle: HitoriPuzzle) -> Logic:
        sheet = _Sheet(puzzle)
        follow = technique(N_("Follow up"), "easy", sheet.follow_marks, 0.3)
        connect = technique(N_("Stay connected"), "medium", sheet.stay_connected)
        return Logic(
            self.start(puzzle),
            [
                follow,
                Technique(N_("Twins"), "easy", lambda _: sheet.pairs_and_sandwiches, 1.5),
                technique(connect.name, "easy", sheet.stop_when_done, 0.1),
                connect,
                Technique(N_("Look ahead"), "hard", lambda _: sheet.corners + sheet.offset_pairs),
            ],
            pruning=(follow, connect),
        )

    def attempt(self, size: int, level: Level, rng: Random) -> HitoriPuzzle | None:
        grid, area = bit_grid(size, size), size * size
        # Every cell that can be shaded is, or shading one more would give a second solution.
        shaded = 0
        for cell in rng.sample(range(area), area):
            if not (grid.beside(shaded) | _cut_cells(grid, shaded)) >> cell & 1:
                shaded |= 1 << cell
        numbers = list(square(size).random_filling(rng))
        unfound = shaded
        for _ in range(RENUMBERINGS):
            for bit in solver.bits(unfound):
                y, x = divmod(bit.bit_length() - 1, size)
                twin = any_of((grid.rows[y] | grid.columns[x]) & ~shaded, rng)
                numbers[y * size + x] = numbers[twin.bit_length() - 1]
            puzzle = HitoriPuzzle(size, size, tuple(numbers))
            logic = self.logic(puzzle)
            cells = list(logic.start)
            solver.deduce(cells, logic.up_to(level))
            unfound = shaded & ~shading.cells_that_are(solver.ON, cells)
            if not unfound:
                return puzzle
        return None

    def draw(self, puzzle: HitoriPuzzle) -> Board:
        def label(cell: int) -> Iterator[Message]:
            if puzzle.numbers[cell]:
                yield Message(N_("Number %(number)d."), number=puzzle.numbers[cell])

        kept = Choice("0", N_("kept"), art.disc(8, "#dcf5e7", "#0f7347"), is_aid=True)
        numbers = zip(self.spots(puzzle), puzzle.numbers, strict=True)
        slots = self.slots(puzzle, (art.SHADED, kept), label)
        clues = [Clue(spot, str(number), kind="plain") for spot, number in numbers if number]
        return self.drawn(puzzle, slots, clues)

    def turned(self, puzzle: HitoriPuzzle, turn: Turn) -> HitoriPuzzle:
        shape = self.shape(puzzle)
        return HitoriPuzzle(*turn.shape(*shape), turn.grid(puzzle.numbers, *shape))

    def copies(self, puzzle: HitoriPuzzle) -> Iterator[HitoriPuzzle]:
        # The shading is what a neighbour could copy, so turns come first and new labels second.
        used = sorted(set(puzzle.numbers) - {0})
        for shift in range(len(used) or 1):
            labels = dict(zip(used, used[shift:] + used[:shift], strict=True))
            numbers = tuple(labels.get(number, 0) for number in puzzle.numbers)
            yield from super().copies(replace(puzzle, numbers=numbers))

    def read_id(self, game_id: str) -> HitoriPuzzle:
        width, height, _, description = shading.split_id(game_id, "(?:d[a-z])?")
        if len(description) != width * height or not set(description) <= set(SYMBOLS):
            raise codecs.damaged()
        return HitoriPuzzle(width, height, tuple(map(SYMBOLS.index, description)))

    def write_id(self, puzzle: HitoriPuzzle) -> str:
        return f"{puzzle.width}x{puzzle.height}:{''.join(SYMBOLS[n] for n in puzzle.numbers)}"

    def read_puzzlink(self, width: int, height: int, body: str) -> HitoriPuzzle:
        shading.require_size(width, height)
        if len(body) > 3 * width * height:
            raise codecs.damaged()
        tokens = re.findall("-[0-9a-z]{2}|[1-9a-z.%@]", body)
        # A question mark repeats nothing, just like a cell with no number.
        numbers = tuple(0 if token in ".%@" else int(token.lstrip("-"), 36) for token in tokens)
        if (
            "".join(tokens) != body
            or len(numbers) != width * height
            or max(numbers) >= len(SYMBOLS)
        ):
            raise codecs.damaged()
        return HitoriPuzzle(width, height, numbers)


def _cut_cells(grid: BitGrid, shaded: int) -> int:
    """The cells that would close a diagonal chain of shaded cells on itself or on the edge."""
    chain = grid.flood(shaded & grid.edge, shaded, diagonally=True)
    cuts = at_least_two((grid.edge, *grid.corner_steps(chain)))
    rest = shaded & ~chain & grid.diagonal_to(shaded)
    while rest:
        chain = grid.flood(rest & -rest, rest, diagonally=True)
        cuts |= at_least_two(grid.corner_steps(chain))
        rest ^= chain
    return cuts & ~shaded


class _Sheet:
    """The techniques, over bit sets. The patterns depend on the numbers alone."""

    def __init__(self, puzzle: HitoriPuzzle) -> None:
        self.puzzle = puzzle
        self.grid = bit_grid(puzzle.width, puzzle.height)
        #: The cells of each number that a line repeats, and the step along that line.
        self.repeats: list[tuple[int, int]] = []
        for index, line in enumerate(shading.cell_lines(puzzle)):
            places: dict[int, int] = {}
            for cell in line:
                places[puzzle.numbers[cell]] = places.get(puzzle.numbers[cell], 0) | 1 << cell
            step = puzzle.width if index < puzzle.width else 1
            self.repeats += [(at, step) for n, at in places.items() if n and at.bit_count() > 1]

    def follow_marks(self, on: int, off: int) -> Iterator[Finding]:
        yield from counting.keep_apart(_BESIDE, self.grid.beside, self.grid.all)(on, off)
        for cells, _ in self.repeats:
            kept = cells & off & -(cells & off)
            if kept and (others := cells & ~(kept | on)):
                yield self._finding(_REPEAT, others, ON, kept)

    @cached_property
    def pairs_and_sandwiches(self) -> list[Finding]:
        found = []
        for cells, step in self.repeats:
            for middle in solver.bits(cells << step & cells >> step):
                found.append(self._finding(_SANDWICH, middle, OFF, middle << step | middle >> step))
            for first in solver.bits(cells & cells >> step):
                pair = first | first << step
                found.append(self._finding(_PAIR, cells & ~pair, ON, pair))
        return found

    def stop_when_done(self, on: int, off: int) -> Iterable[Finding]:
        """With no repeats left a player has finished. This only confirms the other cells."""
        done = all((cells & ~on).bit_count() <= 1 for cells, _ in self.repeats)
        return self.stay_connected(on, off) if done else ()

    def stay_connected(self, on: int, off: int) -> Iterator[Finding]:
        grid = self.grid
        if not grid.is_connected(grid.all & ~on):
            raise Contradiction

        def chains_from(cell: int) -> Iterator[int]:
            yield from members(grid.flood(grid.diagonal_to(cell) & on, on, diagonally=True))

        for cut in solver.bits(_cut_cells(grid, on) & ~off):
            yield Finding(_CUT, shading.setting(cut, OFF), chains_from(cut))

    @cached_property
    def corners(self) -> list[Finding]:
        """Twins side by side in a corner's four cells keep one way out of the corner open."""
        width, last = self.puzzle.width, len(self.puzzle.numbers) - 1
        return [
            Finding(_CORNER, {other: OFF}, (one, twin))
            for corner, across, down in (
                (0, 1, width),
                (width - 1, -1, width),
                (last - width + 1, 1, -width),
                (last, -1, -width),
            )
            for one, other in permutations((corner + across, corner + down))
            for twin in (corner, corner + across + down)
            if self._twins(one, twin)
        ]

    @cached_property
    def offset_pairs(self) -> list[Finding]:
        """Two pairs of twins lie in neighbouring lines, level at one end and offset at the other.

        Shading a cell beside both offset ends would shade both level ends, which share a side.
        """
        found, beside = [], self.grid.beside
        for (cells, step), (others, other_step) in permutations(self.repeats, 2):
            sideways = self.puzzle.width if step == 1 else 1
            if step != other_step or not others & cells << sideways:
                continue
            for level_end in solver.bits(cells & others >> sideways):
                for end in solver.bits(cells ^ level_end):
                    offset = self.grid.diagonal_to(end) & others & ~(level_end << sideways)
                    if offset and beside(level_end) & level_end << sideways:
                        twins = level_end | level_end << sideways | end | offset
                        found.append(
                            self._finding(_OFFSET, beside(end) & beside(offset), OFF, twins)
                        )
        return found

    def _finding(self, why: str, cells: int, state: int, twins: int) -> Finding:
        number = self.puzzle.numbers[twins.bit_length() - 1]
        return Finding(
            why, shading.setting(cells, state), [*shading.setting(twins, ON)], number=number
        )

    def _twins(self, one: int, other: int) -> bool:
        return self.puzzle.numbers[one] == self.puzzle.numbers[other] != 0
