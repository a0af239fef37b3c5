"""Jigsaw sudoku: the boxes may have any shape."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations
from random import Random

from puzzleswiss.genres import codecs, regions, solver
from puzzleswiss.genres.board import Board, places
from puzzleswiss.genres.deduction import Finding, Logic, Technique, one_of
from puzzleswiss.genres.digits import DigitGenre, relabelled
from puzzleswiss.genres.geometry import Line, Turn, neighbours
from puzzleswiss.genres.latin import LAST_GAP_IDEAS, Square, square, union_of
from puzzleswiss.genres.protocol import Level, by_age, offered
from puzzleswiss.genres.regions import Regions
from puzzleswiss.genres.solver import Breaches, Budget, Cells, Contradiction, OutOfBudget, Values
from puzzleswiss.genres.sudoku import split_solo_id
from puzzleswiss.messages import N_, Message

# Techniques decide the level. Spare givens only keep the puzzle short enough for a round.
GIVENS: dict[int, dict[Level, int]] = {
    3: {"easy": 3},
    4: {"easy": 6, "medium": 4},
    5: {"easy": 11, "medium": 7},
    6: {"easy": 18, "medium": 13, "hard": 10},
    7: {"easy": 27, "medium": 19, "hard": 15},
}
#: More cells than this, sticking out of a band, are too many to compare by eye.
MOST_LEFTOVERS = 3

_LEFTOVERS = N_(
    "The marked lines hold the same numbers as the boxes that nearly fill them. So the cells that"
    " stick out match the cells that are left over, and this cell can only be %(digits)s."
)


@dataclass(frozen=True)
class JigsawPuzzle:
    size: int
    regions: Regions
    givens: tuple[int, ...]


class _Pieces(Square):
    @cached_property
    def bands(self) -> list[tuple[Line, Line, Line]]:
        """Lines from an edge, the cells of theirs that as many boxes miss, and those outside."""
        found = []
        for lines in (self.rows, self.columns):
            for count in range(1, self.size // 2 + 1):
                for part in (lines[:count], lines[-count:]):
                    band = {cell for line in part for cell in line}
                    near = [box for box in self.boxes if len(set(box) - band) <= MOST_LEFTOVERS]
                    for boxes in combinations(near, count):
                        held = {cell for box in boxes for cell in box}
                        if 0 < len(held - band) <= MOST_LEFTOVERS:
                            found.append((tuple(band), tuple(band - held), tuple(held - band)))
        return found

    def leftovers(self, cells: Cells) -> Iterator[Finding]:
        for band, inside, outside in self.bands:
            for these, those in ((inside, outside), (outside, inside)):
                digits = union_of(cells, those)
                for cell in these:
                    if cells[cell] & ~digits:
                        if not (keep := cells[cell] & digits):
                            raise Contradiction
                        yield Finding(_LEFTOVERS, {cell: keep}, band + outside, digits=one_of(keep))


@lru_cache(maxsize=64)
def _pieces(size: int, cut: Regions) -> _Pieces:
    return _Pieces(size, regions.cells_of(cut))


class Jigsaw(DigitGenre[JigsawPuzzle]):
    key = "jigsaw"
    family = "numbers"
    name = N_("Jigsaw sudoku")
    rules = (
        N_("Fill each empty cell with a number, from 1 up to the width of the grid."),
        N_("No number may appear twice in a row or a column."),
        N_("No number may appear twice in a box with a thick border, whatever its shape."),
    )
    example = "4j:3_1_2b3b1f3,ba___abb_b_b_"
    example_hint = N_("The top row already has 1, 2 and 3, so its empty cell must be 4.")
    ideas = LAST_GAP_IDEAS
    default_size = 6
    offers = offered(GIVENS)
    presets = by_age((4, "easy"), (5, "medium"), (6, "medium"))
    tatham_name = "solo"

    def breaches(self, puzzle: JigsawPuzzle, values: Values) -> Breaches:
        return _pieces(puzzle.size, puzzle.regions).breaches(values)

    def logic(self, puzzle: JigsawPuzzle) -> Logic:
        grid = _pieces(puzzle.size, puzzle.regions)
        cross_out, locked = (
            grid.cross_out("medium", 2),
            replace(grid.locked, level="medium", effort=3),
        )
        singles = [cross_out, grid.scan, grid.scan_lines, grid.last_gap]
        leftovers = Technique(N_("Leftovers"), "hard", grid.leftovers, 1.2)
        return Logic(
            grid.start(puzzle.givens),
            [*singles, locked, leftovers, grid.sets, grid.x_wing],
            pruning=[*grid.singles(), locked, leftovers],
        )

    def attempt(self, size: int, level: Level, rng: Random) -> JigsawPuzzle | None:
        cut = _random_cut(size, rng)
        if not (answer := _filling(_pieces(size, cut), rng)):
            return None
        full, wanted = JigsawPuzzle(size, cut, tuple(answer)), GIVENS[size][level]
        order = rng.sample(range(size**2), size**2)
        least = self.with_few_givens(full, order, level, wanted if level == "easy" else 0)
        return self.with_spare_givens(least, full, order, level, wanted)

    def draw(self, puzzle: JigsawPuzzle) -> Board:
        size, cut = puzzle.size, puzzle.regions
        slots = self.digit_slots(
            puzzle, lambda cell: [Message(N_("Box %(name)s."), name=places.letter(cut[cell]))]
        )
        return Board(size, size, self.name, slots, self.given_clues(puzzle), regions=cut)

    def turned(self, puzzle: JigsawPuzzle, turn: Turn) -> JigsawPuzzle:
        cut = regions.turned(puzzle.regions, puzzle.size, turn)
        return replace(super().turned(puzzle, turn), regions=cut)

    def copy_for(self, puzzle: JigsawPuzzle, number: int) -> JigsawPuzzle:
        return relabelled(self.copies(puzzle), number)

    def read_id(self, game_id: str) -> JigsawPuzzle:
        size, _, description = split_solo_id(game_id, "j")
        givens, _, walls = description.partition(",")
        cut = regions.read_walls(walls, size)
        if any(len(box) != size for box in regions.cells_of(cut)):
            raise codecs.damaged()
        return JigsawPuzzle(size, cut, codecs.read_digit_grid(givens, size))

    def write_id(self, puzzle: JigsawPuzzle) -> str:
        walls = regions.write_walls(puzzle.regions, puzzle.size)
        return f"{puzzle.size}j:{codecs.write_digit_grid(puzzle.givens)},{walls}"


def _random_cut(size: int, rng: Random) -> Regions:
    """Rows trade cells until they are well mixed, and none is a straight line if that can be."""
    beside, labels, trades = neighbours(size, size), [cell // size for cell in range(size**2)], 0
    lines = set(square(size).lines)
    while trades < size**2 or len(lines.intersection(regions.cells_of(tuple(labels)))) > (size < 5):
        cell = rng.randrange(size**2)
        own, other = labels[cell], labels[rng.choice(beside[cell])]
        if own != other:
            theirs = (at for at, label in enumerate(labels) if label == other)
            back = rng.choice([at for at in theirs if any(labels[n] == own for n in beside[at])])
            labels[cell], labels[back] = other, own
            if all(regions.is_connected(size, labels, label) for label in (own, other)):
                trades += 1
            else:
                labels[cell], labels[back] = own, other
    return regions.numbered(labels)


def _filling(grid: _Pieces, rng: Random) -> list[int] | None:
    """Many cuts have none, and it is quicker to cut again than to prove that."""
    givens = [0] * grid.size**2
    for digit, cell in enumerate(rng.sample(rng.choice(grid.boxes), grid.size), 1):
        givens[cell] = digit
    found = solver.search(grid.start(givens), grid.singles(), lambda _: True, Budget(300))
    with suppress(OutOfBudget):
        return next(found, None)
    return None
