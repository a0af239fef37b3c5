"""Tents: pitch one tent beside each tree, with no two tents touching."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

from puzzleswiss.genres import codecs, geometry, shading, solver
from puzzleswiss.genres.bitgrid import at_least_two, bit_grid, bit_set
from puzzleswiss.genres.geometry import Turn
from puzzleswiss.genres.protocol import LEVELS, AgeGroup, Level
from puzzleswiss.genres.solver import EITHER, OFF, Contradiction
from puzzleswiss.messages import N_

CELLS_PER_TENT = 5
#: Our addition to Tatham's format, for a line without a count in an imported puzzle.
NO_COUNT = "?"


@dataclass(frozen=True)
class TentsPuzzle(shading.CluedLines):
    trees: tuple[bool, ...]
    columns: tuple[int | None, ...]
    rows: tuple[int | None, ...]

    def trees_beside(self, cell: int) -> int:
        return sum(
            self.trees[other] for other in geometry.neighbours(self.width, self.height)[cell]
        )


class Tents(shading.ShadingGenre[TentsPuzzle]):
    key = "tents"
    name = N_("Tents")
    rules = (
        N_("Give each tree its own tent, just above, below, left or right of it."),
        N_("Tents never touch each other, not even at a corner."),
        N_("The numbers tell how many tents are in each row and column."),
    )
    example = "4x4:aff_,1,1,0,1,1,0,2,0"
    example_hint = N_(
        "The tree in the top row has 0s to its right and below it, so its tent is on its left."
    )
    default_size = 8
    offers = dict.fromkeys((5, 6, 7, 8, 10), LEVELS)
    presets: Mapping[AgeGroup, tuple[int, Level]] = {
        "7-9": (6, "easy"),
        "10-12": (8, "medium"),
        "13+": (8, "hard"),
    }
    tatham_name = "tents"
    puzzlink_types = ("tents",)

    def fixed(self, puzzle: TentsPuzzle) -> dict[int, int]:
        return {cell: 0 for cell, tree in enumerate(puzzle.trees) if tree}

    def obeys_rules(self, puzzle: TentsPuzzle, values: Sequence[int]) -> bool:
        tents = [cell for cell, value in enumerate(values) if value]
        counts = zip(puzzle.columns + puzzle.rows, shading.line_slices(puzzle), strict=True)
        return (
            len(tents) == sum(puzzle.trees)
            and all(count in (None, sum(values[part])) for count, part in counts)
            and not bit_grid(puzzle.width, puzzle.height).touching(bit_set(tents)) & bit_set(tents)
            and _each_has_own_tree(puzzle, tents)
        )

    def logic(self, puzzle: TentsPuzzle) -> solver.Logic:
        site = _Campsite(puzzle)
        if not site.totals_agree():
            return shading.unsolvable(puzzle)
        return solver.Logic(
            [OFF if tree else EITHER for tree in puzzle.trees],
            [
                ("easy", shading.on_sets(site.count_and_space)),
                ("easy", shading.on_sets(site.pair_up)),
                ("medium", shading.on_sets(site.tight_lines)),
                ("hard", shading.on_sets(site.shadows_of_lines)),
                ("hard", shading.on_sets(site.shadows_of_trees)),
            ],
        )

    def attempt(self, size: int, level: Level, rng: Random) -> TentsPuzzle | None:
        grid, area = bit_grid(size, size), size * size
        tents = trees = 0
        for cell in rng.sample(range(area), area):
            room = grid.beside(1 << cell) & ~trees
            if room and not (tents | trees | grid.touching(tents)) >> cell & 1:
                tents |= 1 << cell
                trees |= rng.choice(list(solver.bits(room)))
                if tents.bit_count() == area // CELLS_PER_TENT:
                    break
        else:
            return None
        puzzle = TentsPuzzle(
            tuple(bool(trees >> cell & 1) for cell in range(area)),
            tuple((line & tents).bit_count() for line in grid.columns),
            tuple((line & tents).bit_count() for line in grid.rows),
        )
        # A ring of tents and trees would leave it unclear whose tent is whose.
        unpaired, _ = _Campsite(puzzle).unpaired(tents, grid.all & ~tents)
        return None if unpaired else puzzle

    def turned(self, puzzle: TentsPuzzle, turn: Turn) -> TentsPuzzle:
        trees = turn.grid(puzzle.trees, puzzle.width, puzzle.height)
        columns = puzzle.columns[:: -1 if turn.flip_x else 1]
        rows = puzzle.rows[:: -1 if turn.flip_y else 1]
        return TentsPuzzle(trees, *((rows, columns) if turn.transpose else (columns, rows)))

    def read_id(self, game_id: str) -> TentsPuzzle:
        width, height, _, description = shading.split_id(game_id, "(?:d[a-z])?")
        tree_map, *fields = description.split(",")
        if len(tree_map) > width * height + 1 or not re.fullmatch("[_a-z]*[_a-y]", tree_map):
            raise codecs.damaged()
        trees: list[bool] = []
        for symbol in tree_map:
            gap = 0 if symbol == "_" else ord(symbol) - ord("a") + 1
            trees += [False] * 25 if symbol == "z" else [False] * gap + [True]
        # The map ends with an imaginary tree just past the grid.
        if len(trees) != width * height + 1 or len(fields) != width + height:
            raise codecs.damaged()
        counts = tuple(None if text == NO_COUNT else codecs.read_number(text) for text in fields)
        return TentsPuzzle(tuple(trees[:-1]), counts[:width], counts[width:])

    def write_id(self, puzzle: TentsPuzzle) -> str:
        tree_map = ""
        for gap in map(len, "".join(".T"[tree] for tree in puzzle.trees).split("T")):
            laps = max(gap - 1, 0) // 25
            tree_map += "z" * laps + (chr(ord("a") + gap - 25 * laps - 1) if gap else "_")
        counts = (NO_COUNT if n is None else str(n) for n in puzzle.columns + puzzle.rows)
        return f"{puzzle.width}x{puzzle.height}:{tree_map},{','.join(counts)}"

    def read_puzzlink(self, width: int, height: int, body: str) -> TentsPuzzle:
        shading.require_size(width, height)
        numbers, tree_map = codecs.read_number_list(body, width + height)
        counts = tuple(None if number == codecs.QUESTION_MARK else number for number in numbers)
        trees: list[bool] = []
        for symbol in tree_map:
            if len(trees) >= width * height or not re.fullmatch("[0-9a-z]", symbol):
                raise codecs.damaged()
            value = int(symbol, 36)
            trees += [True] + [False] * value if value < 18 else [False] * (value - 17)
        if len(trees) < width * height:
            raise codecs.damaged()
        return TentsPuzzle(tuple(trees[: width * height]), counts[:width], counts[width:])


def _each_has_own_tree(puzzle: TentsPuzzle, tents: Sequence[int]) -> bool:
    """Bipartite matching: each tent looks for a free tree, moving earlier tents on if need be."""
    beside = geometry.neighbours(puzzle.width, puzzle.height)
    tent_of: dict[int, int] = {}

    def claim(tent: int, tried: set[int]) -> bool:
        for tree in beside[tent]:
            if puzzle.trees[tree] and tree not in tried:
                tried.add(tree)
                if tree not in tent_of or claim(tent_of[tree], tried):
                    tent_of[tree] = tent
                    return True
        return False

    return all(claim(tent, set()) for tent in tents)


def _capacity(cells: int, step: int) -> int:
    """How many tents fit in these cells of a line whose neighbours are ``step`` bits apart."""
    count = 0
    while cells:
        first = cells & -cells
        cells &= ~(first | first << step)
        count += 1
    return count


class _Campsite:
    """The techniques, over bit sets."""

    def __init__(self, puzzle: TentsPuzzle) -> None:
        self.puzzle = puzzle
        self.grid = grid = bit_grid(puzzle.width, puzzle.height)
        self.trees = bit_set(cell for cell, tree in enumerate(puzzle.trees) if tree)
        steps = [puzzle.width] * puzzle.width + [1] * puzzle.height
        lines = zip(grid.columns + grid.rows, steps, puzzle.columns + puzzle.rows, strict=True)
        self.lines = [(cells, step, count) for cells, step, count in lines if count is not None]

    def totals_agree(self) -> bool:
        return all(
            None in counts or sum(filter(None, counts)) == self.trees.bit_count()
            for counts in (self.puzzle.columns, self.puzzle.rows)
        )

    def demands(self, on: int, off: int) -> Iterator[tuple[int, int, int]]:
        """For each counted line: its open cells, its step and the tents that it still needs."""
        unknown = ~(on | off)
        for cells, step, count in self.lines:
            yield cells & unknown, step, count - (cells & on).bit_count()

    def unpaired(self, on: int, off: int) -> tuple[int, int]:
        """The trees and possible tent places that are left when forced pairs are set aside."""
        grid, trees, places = self.grid, self.trees, self.grid.all & ~off
        while True:
            paired = trees & ~at_least_two(grid.side_steps(places))
            taken = grid.beside(paired) & places
            if not paired:
                taken = on & places & ~at_least_two(grid.side_steps(trees))
                paired = grid.beside(taken) & trees
            if paired.bit_count() != taken.bit_count():
                raise Contradiction
            if not paired:
                return trees, places
            trees, places = trees ^ paired, places ^ taken

    def count_and_space(self, on: int, off: int) -> tuple[int, int]:
        """Nothing touches a tent. A line may have all its tents, or need every cell left."""
        off |= self.grid.touching(on)
        demands = [(cells, needed) for cells, _, needed in self.demands(on, off)]
        tents, empty = shading.fill_demands(demands)
        return tents, off | empty

    def pair_up(self, on: int, off: int) -> tuple[int, int]:
        """A tree with one place left has its tent there. A cell by no waiting tree is empty."""
        trees, places = self.unpaired(on, off)
        return self.grid.all & ~off & ~places, places & ~self.grid.beside(trees)

    def tight_lines(self, on: int, off: int) -> tuple[int, int]:
        """A line's tents only just fit, given that two cells side by side hold at most one."""
        tents = 0
        for cells, step, needed in self.demands(on, off):
            spare = _capacity(cells, step) - needed
            if spare < 0:
                raise Contradiction
            if spare == 0:
                tents |= sum(b for b in solver.bits(cells) if _capacity(cells ^ b, step) < needed)
        return tents, 0

    def shadows_of_lines(self, on: int, off: int) -> tuple[int, int]:
        """No tent goes where it would leave the next line too little room."""
        empty = 0
        for cells, step, needed in self.demands(on, off):
            # One tent takes away at most two of another line's places.
            if needed and _capacity(cells, step) - needed < 2:
                for bit in solver.bits(self.grid.touching(cells) & ~(on | off | cells)):
                    if _capacity(cells & ~self.grid.touching(bit), step) < needed:
                        empty |= bit
        return 0, empty

    def shadows_of_trees(self, on: int, off: int) -> tuple[int, int]:
        """A tree's last two places meet at a corner, so the cell that touches both is empty."""
        trees, places = self.unpaired(on, off)
        empty = 0
        for tree in solver.bits(trees):
            choices = self.grid.beside(tree) & places
            if choices.bit_count() == 2:
                empty |= at_least_two(self.grid.side_steps(choices))
        return 0, empty
