"""Hitori: shade cells until no line repeats a number, keeping the rest in one piece."""

import re
import string
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, permutations
from random import Random

from puzzleswiss.genres import codecs, shading, solver
from puzzleswiss.genres.bitgrid import BitGrid, at_least_two, bit_grid, bit_set
from puzzleswiss.genres.geometry import Turn
from puzzleswiss.genres.latin import square
from puzzleswiss.genres.protocol import LEVELS, AgeGroup, Level
from puzzleswiss.genres.solver import EITHER, Contradiction
from puzzleswiss.messages import N_

#: The character of each number in a game ID. The dot, for no number, is our addition.
SYMBOLS = "." + string.digits[1:] + string.ascii_lowercase + string.ascii_uppercase
# How often one attempt renumbers the shaded cells that the techniques could not find.
RENUMBERINGS = 30


@dataclass(frozen=True)
class HitoriPuzzle:
    width: int
    height: int
    #: One per cell, with 0 for a cell that has no number.
    numbers: tuple[int, ...]


class Hitori(shading.ShadingGenre[HitoriPuzzle]):
    key = "hitori"
    name = N_("Hitori")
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
    default_size = 6
    offers = dict.fromkeys((4, 5, 6, 7, 8), LEVELS)
    presets: Mapping[AgeGroup, tuple[int, Level]] = {
        "7-9": (5, "easy"),
        "10-12": (6, "medium"),
        "13+": (8, "medium"),
    }
    tatham_name = "singles"
    puzzlink_types = ("hitori",)

    def obeys_rules(self, puzzle: HitoriPuzzle, values: Sequence[int]) -> bool:
        for line in shading.cell_lines(puzzle):
            kept = [puzzle.numbers[c] for c in line if puzzle.numbers[c] and not values[c]]
            if len(set(kept)) < len(kept) or any(
                values[a] and values[b] for a, b in pairwise(line)
            ):
                return False
        unshaded = bit_set(cell for cell, value in enumerate(values) if not value)
        return bit_grid(puzzle.width, puzzle.height).is_connected(unshaded)

    def logic(self, puzzle: HitoriPuzzle) -> solver.Logic:
        sheet = _Sheet(puzzle)
        follow, connect = shading.on_sets(sheet.follow_marks), shading.on_sets(sheet.stay_connected)
        return solver.Logic(
            [EITHER] * len(puzzle.numbers),
            [
                ("easy", follow),
                ("easy", shading.on_sets(lambda on, off: sheet.pairs_and_sandwiches)),
                ("easy", shading.on_sets(sheet.stop_when_done)),
                ("medium", connect),
                ("hard", shading.on_sets(lambda on, off: (0, sheet.corners | sheet.offset_pairs))),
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
                twin = rng.choice(list(solver.bits((grid.rows[y] | grid.columns[x]) & ~shaded)))
                numbers[y * size + x] = numbers[twin.bit_length() - 1]
            puzzle = HitoriPuzzle(size, size, tuple(numbers))
            logic = self.logic(puzzle)
            cells = list(logic.start)
            solver.deduce(cells, logic.up_to(level))
            unfound = shaded & ~shading.cells_that_are(solver.ON, cells)
            if not unfound:
                return puzzle
        return None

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

    def follow_marks(self, on: int, off: int) -> tuple[int, int]:
        """Keep the cells beside a shaded one, and shade the repeats of a kept number."""
        off |= self.grid.beside(on)
        for cells, _ in self.repeats:
            if kept := cells & off:
                on |= cells ^ (kept & -kept)
        return on, off

    @cached_property
    def pairs_and_sandwiches(self) -> tuple[int, int]:
        """A cell between twins is kept. Twins side by side shade that number's other cells."""
        shaded = kept = 0
        for cells, step in self.repeats:
            kept |= cells << step & cells >> step
            for first in solver.bits(cells & cells >> step):
                shaded |= cells & ~(first | first << step)
        return shaded, kept

    def stop_when_done(self, on: int, off: int) -> tuple[int, int]:
        """With no repeats left a player has finished. This only confirms the other cells."""
        done = all((cells & ~on).bit_count() <= 1 for cells, _ in self.repeats)
        return self.stay_connected(on, off) if done else (0, 0)

    def stay_connected(self, on: int, off: int) -> tuple[int, int]:
        """Keep a cell if shading it would cut the unshaded cells in two."""
        if not self.grid.is_connected(self.grid.all & ~on):
            raise Contradiction
        return 0, _cut_cells(self.grid, on)

    @cached_property
    def corners(self) -> int:
        """Twins side by side in a corner's four cells keep one way out of the corner open."""
        width, last = self.puzzle.width, len(self.puzzle.numbers) - 1
        kept = 0
        for corner, across, down in (
            (0, 1, width),
            (width - 1, -1, width),
            (last - width + 1, 1, -width),
            (last, -1, -width),
        ):
            for one, other in permutations((corner + across, corner + down)):
                if self._twins(one, corner) or self._twins(one, corner + across + down):
                    kept |= 1 << other
        return kept

    @cached_property
    def offset_pairs(self) -> int:
        """Two pairs of twins lie in neighbouring lines, level at one end and offset at the other.

        Shading a cell beside both offset ends would shade both level ends, which share a side.
        """
        kept = 0
        for (cells, step), (others, other_step) in permutations(self.repeats, 2):
            sideways = self.puzzle.width if step == 1 else 1
            if step != other_step or not others & cells << sideways:
                continue
            for level_end in solver.bits(cells & others >> sideways):
                for end in solver.bits(cells ^ level_end):
                    offset = self.grid.diagonal_to(end) & others & ~(level_end << sideways)
                    if offset and self.grid.beside(level_end) & level_end << sideways:
                        kept |= self.grid.beside(end) & self.grid.beside(offset)
        return kept

    def _twins(self, one: int, other: int) -> bool:
        return self.puzzle.numbers[one] == self.puzzle.numbers[other] != 0
