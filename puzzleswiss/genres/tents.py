"""Tents: pitch one tent beside each tree, with no two tents touching."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from random import Random

from puzzleswiss.genres import codecs, counting, geometry, shading, solver
from puzzleswiss.genres.bitgrid import BitGrid, any_of, at_least_two, bit_grid, bit_set
from puzzleswiss.genres.board import Board, Choice, Clue, art
from puzzleswiss.genres.deduction import Finding, Logic, members
from puzzleswiss.genres.geometry import Spot, Turn
from puzzleswiss.genres.head_start import HeadStartGenre, Startable
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.shading import technique
from puzzleswiss.genres.solver import OFF, ON, Breaches, Contradiction, Values
from puzzleswiss.messages import N_, Message

CELLS_PER_TENT = 5
#: Our addition to Tatham's format, for a line without a count in an imported puzzle.
NO_COUNT = "?"

_APART = N_("Tents never touch, so all around the marked tent is empty.")
_ZERO = N_("A line with a 0 has no tents.")
_FULL = N_("This line has all its tents, so the rest of it is empty.")
_TIGHT = N_("This line needs a tent in every cell that is left.")
_ONLY_PLACE = N_("This tree has only one place left for a tent of its own.")
_NO_TREE = N_("There is no tree beside here, so there can be no tent.")
_TREE_TAKEN = N_("Each tree beside this cell already has its tent, so the cell is empty.")
_JUST_FIT = N_(
    "Tents cannot stand side by side, so this line’s tents only fit if you use this spot."
)
_CROWDS_LINE = N_("A tent here would leave the marked line too little room for its tents.")
_CROWDS_TREE = N_("This tree’s tent is in one of two cells, and a tent here would touch both.")

_TREE = (
    '<path d="M-1.2 2h2.4v6h-2.4z" fill="#7a4a21"/><path d="M-4 3.5a3.2 3.2 0 0 1-.4-6.3 4.4 4.7 0'
    ' 1 1 8.8 0 3.2 3.2 0 0 1-.4 6.3z" fill="#2fa56b" stroke="#0f7347" stroke-width=".8"/>'
)
_TENT = (
    f'<path d="M1-7.5L-8 7H8L-1-7.5" fill="#ff9933" stroke="{art.INK}" stroke-width=".9"/>'
    f'<path d="M0-1l3 8h-6z" fill="{art.INK}"/>'
)


@dataclass(frozen=True)
class TentsPuzzle(counting.CountedLines, Startable):
    trees: tuple[bool, ...]
    columns: tuple[int | None, ...]
    rows: tuple[int | None, ...]

    @property
    def tree_cells(self) -> list[int]:
        return [cell for cell, tree in enumerate(self.trees) if tree]

    def trees_beside(self, cell: int) -> int:
        return sum(
            self.trees[other] for other in geometry.neighbours(self.width, self.height)[cell]
        )


class Tents(HeadStartGenre[TentsPuzzle]):
    key = "tents"
    name = N_("Tents")
    family = "placing"
    rules = (
        N_("Give each tree its own tent, just above, below, left or right of it."),
        N_("Tents never touch each other, not even at a corner."),
        N_("The numbers tell how many tents are in each row and column."),
    )
    example = "4x4:aff_,1,1,0,1,1,0,2,0"
    example_hint = N_(
        "The tree in the top row has 0s to its right and below it, so its tent is on its left."
    )
    help = N_("Tap a cell for a tent, again to mark it empty, and again to clear it.")
    colour = "#f2fbf5"
    default_size = 8
    offers = {4: LEVELS[:1]} | dict.fromkeys((5, 6, 7, 8, 10), LEVELS)
    presets = by_age((6, "easy"), (8, "medium"), (8, "hard"))
    tatham_name = "tents"
    puzzlink_types = ("tents",)

    def fixed(self, puzzle: TentsPuzzle) -> dict[int, int]:
        return {**super().fixed(puzzle), **dict.fromkeys(puzzle.tree_cells, 0)}

    def breaches(self, puzzle: TentsPuzzle, values: Values) -> Breaches:
        grid = bit_grid(puzzle.width, puzzle.height)
        yield from counting.miscounts(puzzle.tallies(_ZERO, _FULL, _TIGHT), values)
        yield from counting.too_near(grid.touching, values)
        tents, empty = shading.on_and_off(values)
        trees, places = bit_set(puzzle.tree_cells), grid.all & ~empty
        for rivals in _unmatched(grid, tents, trees):
            yield list(members(rivals))
        for rivals in _unmatched(grid, trees, places):
            yield list(members(grid.beside(rivals) & ~places))

    def logic(self, puzzle: TentsPuzzle) -> Logic:
        site = _Campsite(puzzle)
        if not puzzle.can_total(site.trees.bit_count()):
            return shading.unsolvable(puzzle)
        apart = counting.keep_apart(_APART, site.grid.touching, site.grid.all)
        return Logic(
            self.start(puzzle),
            [
                technique(N_("Follow up"), "easy", apart, 0.2),
                technique(N_("Count"), "easy", counting.count(site.lines), 0.6),
                technique(N_("Trees and tents"), "easy", site.pair_up),
                technique(N_("Tight fit"), "medium", site.tight_lines, 1.5),
                technique(N_("Look ahead"), "hard", site.shadows_of_lines),
                technique(N_("Look ahead"), "hard", site.shadows_of_trees, 0.7),
            ],
        )

    def attempt(self, size: int, level: Level, rng: Random) -> TentsPuzzle | None:
        grid, area = bit_grid(size, size), size * size
        tents = trees = 0
        for cell in rng.sample(range(area), area):
            room = grid.beside(1 << cell) & ~trees
            if room and not (tents | trees | grid.touching(tents)) >> cell & 1:
                tents |= 1 << cell
                trees |= any_of(room, rng)
                if tents.bit_count() == area // CELLS_PER_TENT:
                    break
        else:
            return None
        is_tree = tuple(bool(trees >> cell & 1) for cell in range(area))
        puzzle = TentsPuzzle(is_tree, *counting.line_counts(grid, tents))
        # A ring of tents and trees would leave it unclear whose tent is whose.
        unpaired, _ = _Campsite(puzzle).pairing(tents, grid.all & ~tents)[-1]
        return None if unpaired else puzzle

    def draw(self, puzzle: TentsPuzzle) -> Board:
        width, texts = puzzle.width, puzzle.texts

        def label(cell: int) -> tuple[Message, Message]:
            trees = Message(N_("Trees beside it: %(trees)d."), trees=puzzle.trees_beside(cell))
            return shading.margins_of(cell, width, texts), trees

        spots = self.spots(puzzle)
        trees = [Clue(spots[cell], "", _TREE, N_("tree")) for cell in puzzle.tree_cells]
        slots = self.slots(puzzle, (Choice("1", N_("tent"), _TENT), art.CROSS), label)
        return self.drawn(puzzle, slots, shading.margin_clues(width, texts) + trees)

    def turned(self, puzzle: TentsPuzzle, turn: Turn) -> TentsPuzzle:
        trees = turn.grid(puzzle.trees, puzzle.width, puzzle.height)
        return TentsPuzzle(trees, *turn.margins(puzzle.columns, puzzle.rows))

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
        counts, tree_map = codecs.read_counts(body, width + height)
        trees: list[bool] = []
        for symbol in tree_map:
            if len(trees) >= width * height or not re.fullmatch("[0-9a-z]", symbol):
                raise codecs.damaged()
            value = int(symbol, 36)
            trees += [True] + [False] * value if value < 18 else [False] * (value - 17)
        if len(trees) < width * height:
            raise codecs.damaged()
        return TentsPuzzle(tuple(trees[: width * height]), counts[:width], counts[width:])


def _unmatched(grid: BitGrid, seekers: int, partners: int) -> Iterator[int]:
    """Each set of seekers with too few partners beside them to have one each."""
    seeker_of: dict[int, int] = {}

    def claim(seeker: int, tried: set[int]) -> bool:
        for partner in solver.bits(grid.beside(seeker) & partners):
            if partner not in tried:
                tried.add(partner)
                if partner not in seeker_of or claim(seeker_of[partner], tried):
                    seeker_of[partner] = seeker
                    return True
        return False

    for seeker in solver.bits(seekers):
        tried: set[int] = set()
        if not claim(seeker, tried):
            yield seeker | sum(seeker_of[partner] for partner in tried)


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
        self.puzzle, self.grid = puzzle, bit_grid(puzzle.width, puzzle.height)
        self.trees = bit_set(puzzle.tree_cells)
        self.lines = puzzle.tallies(_ZERO, _FULL, _TIGHT)

    def demands(self, on: int, off: int) -> Iterator[tuple[int, int, int, Spot]]:
        """For each counted line: its open cells, its step, the tents still needed, and its clue."""
        for line, cells, needed in counting.needs(self.lines, on, off):
            (spot,) = line.clues
            yield cells, self.puzzle.width if spot.row < 0 else 1, needed, spot

    def pairing(self, on: int, off: int) -> list[tuple[int, int]]:
        """The trees and possible tent places that are left, as forced pairs are set aside."""
        grid, trees, places = self.grid, self.trees, self.grid.all & ~off
        stages = []
        while True:
            stages.append((trees, places))
            paired = trees & ~at_least_two(grid.side_steps(places))
            taken = grid.beside(paired) & places
            if not paired:
                taken = on & places & ~at_least_two(grid.side_steps(trees))
                paired = grid.beside(taken) & trees
            if paired.bit_count() != taken.bit_count():
                raise Contradiction
            if not paired:
                return stages
            trees, places = trees ^ paired, places ^ taken

    def spots(self, trees: int) -> Iterator[Spot]:
        return (Spot.of_cell(*divmod(tree, self.grid.width)) for tree in members(trees))

    def pair_up(self, on: int, off: int) -> Iterator[Finding]:
        """A tree with one place left has its tent there. A cell by no waiting tree is empty."""
        grid, stages = self.grid, self.pairing(on, off)
        for (trees, places), (trees_left, places_left) in pairwise(stages):
            if new := (places ^ places_left) & ~on:
                for tent in solver.bits(new):
                    tree = grid.beside(tent) & (trees ^ trees_left)
                    around = members(grid.beside(tree))
                    yield Finding(_ONLY_PLACE, shading.setting(tent, ON), around, self.spots(tree))
                # Later stages rest on these tents.
                return
        trees, places = stages[-1]
        lonely = places & ~grid.beside(self.trees)
        for row in grid.rows if lonely else ():
            yield Finding(_NO_TREE, shading.setting(row & lonely, OFF), members(row))
        for bit in solver.bits(places & ~lonely & ~grid.beside(trees)):
            near = grid.beside(bit) & self.trees
            tents = members(grid.beside(near) & on)
            yield Finding(_TREE_TAKEN, shading.setting(bit, OFF), tents, self.spots(near))

    def tight_lines(self, on: int, off: int) -> Iterator[Finding]:
        for cells, step, needed, spot in self.demands(on, off):
            spare = _capacity(cells, step) - needed
            if spare < 0:
                raise Contradiction
            if spare == 0:
                tents = sum(b for b in solver.bits(cells) if _capacity(cells ^ b, step) < needed)
                yield Finding(_JUST_FIT, shading.setting(tents, ON), members(cells), [spot])

    def shadows_of_lines(self, on: int, off: int) -> Iterator[Finding]:
        for cells, step, needed, spot in self.demands(on, off):
            # One tent takes away at most two of another line's places.
            if needed and _capacity(cells, step) - needed < 2:
                for bit in solver.bits(self.grid.touching(cells) & ~(on | off | cells)):
                    if _capacity(cells & ~self.grid.touching(bit), step) < needed:
                        yield Finding(
                            _CROWDS_LINE, shading.setting(bit, OFF), members(cells), [spot]
                        )

    def shadows_of_trees(self, on: int, off: int) -> Iterator[Finding]:
        """A tree's last two places meet at a corner, so the cell that touches both is empty."""
        trees, places = self.pairing(on, off)[-1]
        for tree in solver.bits(trees):
            choices = self.grid.beside(tree) & places
            if choices.bit_count() == 2:
                keep = shading.setting(at_least_two(self.grid.side_steps(choices)) & ~off, OFF)
                yield Finding(_CROWDS_TREE, keep, members(choices), self.spots(tree))
