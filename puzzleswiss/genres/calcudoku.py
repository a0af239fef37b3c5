"""Calcudoku: a Latin square cut into cages, each with an arithmetic target."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random

from puzzleswiss.genres import codecs, regions
from puzzleswiss.genres.board import Board, Clue
from puzzleswiss.genres.cages import (
    ADD,
    DIVIDE,
    MULTIPLY,
    SUBTRACT,
    Cage,
    claim_digits,
    described,
    fill_cages,
    result,
)
from puzzleswiss.genres.deduction import Logic, Technique
from puzzleswiss.genres.digits import DigitGenre, split_id
from puzzleswiss.genres.geometry import Line, Turn
from puzzleswiss.genres.latin import square
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.solver import Breaches, Values
from puzzleswiss.messages import N_

CAGE_SIZES: dict[Level, tuple[int, ...]] = {
    "easy": (2, 2, 2, 3),
    "medium": (2, 2, 3),
    "hard": (2, 2, 3, 3, 4),
}
# Larger products test times tables more than logic.
LARGEST_PRODUCT = 120

_SIGNS = {ADD: "+", SUBTRACT: "−", MULTIPLY: "×", DIVIDE: "÷"}


@dataclass(frozen=True)
class CalcudokuPuzzle:
    size: int
    #: In the order of their first cells.
    cages: tuple[Cage, ...]

    @property
    def givens(self) -> tuple[int, ...]:
        return (0,) * self.size**2

    @property
    def cage_numbers(self) -> regions.Regions:
        number_of = {cell: at for at, cage in enumerate(self.cages) for cell in cage.cells}
        return tuple(number_of[cell] for cell in range(self.size**2))


class Calcudoku(DigitGenre[CalcudokuPuzzle]):
    key = "calcudoku"
    name = N_("Calcudoku")
    family = "numbers"
    rules = (
        N_("Fill each row and column with the numbers from 1 up, using each number once."),
        N_("The numbers in a cage with a thick border must make its target, using its sign."),
        N_("For − and ÷, start with the larger number."),
    )
    example = "3:_ba_5a,a3d2a3s2m6"
    example_hint = N_("A cage with one cell holds its own target, so the top left cell is 3.")
    default_size = 5
    offers = {3: LEVELS[:1]} | dict.fromkeys((4, 5, 6), LEVELS)
    presets = by_age((4, "easy"), (4, "medium"), (5, "medium"))
    tatham_name = "keen"

    def breaches(self, puzzle: CalcudokuPuzzle, values: Values) -> Breaches:
        yield from square(puzzle.size).breaches(values)
        yield from (cage.cells for cage in puzzle.cages if cage.is_broken(values))

    def logic(self, puzzle: CalcudokuPuzzle) -> Logic:
        size, grid = puzzle.size, square(puzzle.size)
        cross_out, only_place = grid.singles()

        def fill(level: Level, most_gaps: int, effort: float) -> Technique:
            find = partial(fill_cages, size, puzzle.cages, most_gaps)
            return Technique(N_("Work out a cage"), level, find, effort)

        any_cage = fill("medium", size**2, 2)
        claims = Technique(grid.locked.name, "hard", partial(claim_digits, size, puzzle.cages))
        easy = [cross_out, fill("easy", 2, 1.5), only_place]
        # These two add nothing to the others but a simpler reason.
        glances = [grid.last_gap, fill("easy", 1, 0.5)]
        return Logic(
            grid.start(puzzle.givens),
            [*easy, any_cage, claims, *glances, grid.sets, grid.x_wing],
            pruning=(cross_out, only_place, any_cage, claims),
        )

    def attempt(self, size: int, level: Level, rng: Random) -> CalcudokuPuzzle | None:
        answer = square(size).lopsided_filling(rng)
        # An easy puzzle opens with a few cages of one cell.
        singles = size - 2 if level == "easy" else 0
        groups = regions.small_groups(size, CAGE_SIZES[level], singles, rng)
        if sum(len(group) == 1 for group in groups) > (size if level == "easy" else size // 2):
            return None
        cages = (_random_cage(group, answer, level, rng) for group in groups)
        return CalcudokuPuzzle(size, tuple(sorted(cages)))

    def draw(self, puzzle: CalcudokuPuzzle) -> Board:
        size, spots, numbers = puzzle.size, self.spots(puzzle), puzzle.cage_numbers
        clues = [
            Clue(spots[cage.cells[0]], f"{cage.target}{sign}", kind="corner")
            for cage in puzzle.cages
            for sign in [_SIGNS[cage.operation] if len(cage.cells) > 1 else ""]
        ]
        labels = [[described(cage, number)] for number, cage in enumerate(puzzle.cages)]
        slots = self.digit_slots(puzzle, lambda cell: labels[numbers[cell]])
        return Board(size, size, self.name, slots, clues, regions=numbers)

    def turned(self, puzzle: CalcudokuPuzzle, turn: Turn) -> CalcudokuPuzzle:
        size = puzzle.size
        cages = (
            replace(cage, cells=tuple(sorted(turn.cell(cell, size, size) for cell in cage.cells)))
            for cage in puzzle.cages
        )
        return CalcudokuPuzzle(size, tuple(sorted(cages)))

    def read_id(self, game_id: str) -> CalcudokuPuzzle:
        size, _, description = split_id(game_id, "(?:d[enhxu])?m?")
        walls, _, clue_text = description.partition(",")
        groups = _read_groups(walls, size)
        clues = re.findall(r"([asmd])([0-9]+)", clue_text)
        if len(clues) != len(groups) or "".join(map("".join, clues)) != clue_text:
            raise codecs.damaged()
        cages = tuple(
            Cage(group, operation, codecs.read_number(target))
            for group, (operation, target) in zip(groups, clues, strict=True)
        )
        if any(cage.operation in (SUBTRACT, DIVIDE) and len(cage.cells) != 2 for cage in cages):
            raise codecs.damaged()
        return CalcudokuPuzzle(size, cages)

    def write_id(self, puzzle: CalcudokuPuzzle) -> str:
        walls = regions.write_walls(puzzle.cage_numbers, puzzle.size)
        walls = re.sub(r"(.)\1{2,}", lambda run: f"{run[1]}{len(run[0])}", walls)
        clues = "".join(f"{cage.operation}{cage.target}" for cage in puzzle.cages)
        return f"{puzzle.size}:{walls},{clues}"


def _read_groups(walls: str, size: int) -> tuple[Line, ...]:
    """Keen counts repeats, and its own code disagrees about y."""
    if len(walls) > 4 * size**2 or not re.fullmatch(r"([_a-x][0-9]{0,3})+", walls):
        raise codecs.damaged()
    cages = regions.read_walls(
        re.sub(r"(.)([0-9]+)", lambda run: run[1] * int(run[2]), walls), size
    )
    if "y" in regions.write_walls(cages, size):
        raise codecs.damaged()
    return regions.cells_of(cages)


def _random_cage(group: list[int], answer: Sequence[int], level: Level, rng: Random) -> Cage:
    digits = [answer[cell] for cell in group]
    operations = [ADD, SUBTRACT] if len(group) == 2 else [ADD]
    # The youngest players may not have met multiplying and dividing.
    if level != "easy" and len(group) > 1:
        operations += [MULTIPLY, DIVIDE, DIVIDE] if len(group) == 2 else [MULTIPLY]
    cages = [
        Cage(tuple(sorted(group)), operation, target)
        for operation in operations
        if (target := result(operation, digits)) and target <= LARGEST_PRODUCT
    ]
    return rng.choice(cages)
