"""Sudoku: no digit twice in a row, column or box."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TypeVar

from puzzleswiss.genres import codecs, solver
from puzzleswiss.genres.board import Board
from puzzleswiss.genres.deduction import Logic, solves
from puzzleswiss.genres.digits import DigitGenre, puzzlink_digits, relabelled, showing, square_size
from puzzleswiss.genres.geometry import Turn
from puzzleswiss.genres.latin import LAST_GAP_IDEAS, square
from puzzleswiss.genres.protocol import Level, PuzzleError, by_age, offered
from puzzleswiss.genres.solver import Breaches, Values
from puzzleswiss.messages import N_, Message

BOX_WIDTHS = {4: 2, 6: 3, 8: 4, 9: 3}
BOXES = N_("Sudoku with boxes %(width)d wide and %(height)d high")

# Techniques decide the level. Spare givens only keep the puzzle short enough for a round.
GIVENS: dict[int, dict[Level, int]] = {
    4: {"easy": 6},
    6: {"easy": 19, "medium": 14, "hard": 13},
    9: {"easy": 52, "medium": 36, "hard": 32},
}


@dataclass(frozen=True)
class SudokuPuzzle:
    size: int
    box_width: int
    givens: tuple[int, ...]

    @property
    def box_height(self) -> int:
        return self.size // self.box_width


P = TypeVar("P", bound=SudokuPuzzle)


class BoxedGenre(DigitGenre[P]):
    """Sudoku, and the variants that keep its boxes."""

    def draw(self, puzzle: P) -> Board:
        size, width, height = puzzle.size, puzzle.box_width, puzzle.box_height
        name = Message(BOXES, width=width, height=height)
        slots, givens = self.digit_slots(puzzle), self.given_clues(puzzle)
        return Board(size, size, name, slots, givens, boxes=(width, height), legend=[name])

    def turned(self, puzzle: P, turn: Turn) -> P:
        box_width, _ = turn.shape(puzzle.box_width, puzzle.box_height)
        return replace(super().turned(puzzle, turn), box_width=box_width)


class Sudoku(BoxedGenre[SudokuPuzzle]):
    key = "sudoku"
    name = N_("Sudoku")
    family = "numbers"
    rules = (
        N_("Fill each empty cell with a number, from 1 up to the width of the grid."),
        N_("No number may appear twice in a row or a column."),
        N_("No number may appear twice in a box with a thick border."),
    )
    example = "2x2:1_2a4b1b1b4b1"
    example_hint = N_("The top row already has 1, 2 and 4, so its empty cell must be 3.")
    ideas = LAST_GAP_IDEAS
    default_size = 9
    offers = offered(GIVENS)
    presets = by_age((4, "easy"), (6, "easy"), (6, "medium"))
    tatham_name = "solo"
    puzzlink_types = ("sudoku",)

    def breaches(self, puzzle: SudokuPuzzle, values: Values) -> Breaches:
        return square(puzzle.size, puzzle.box_width).breaches(values)

    def logic(self, puzzle: SudokuPuzzle) -> Logic:
        grid = square(puzzle.size, puzzle.box_width)
        cross_out, only_place = grid.singles("medium")
        # With boxes, a cell has many neighbours to read, and people are slow to see its only digit.
        singles = [replace(cross_out, effort=2.5), grid.scan, grid.scan_lines, grid.last_gap]
        return Logic(
            grid.start(puzzle.givens),
            [*singles, grid.locked, grid.sets, grid.x_wing],
            pruning=[cross_out, only_place, grid.locked, grid.sets],
        )

    def attempt(self, size: int, level: Level, rng: Random) -> SudokuPuzzle | None:
        grid = square(size, BOX_WIDTHS[size])
        full = SudokuPuzzle(size, BOX_WIDTHS[size], tuple(grid.random_filling(rng)))
        order = rng.sample(range(size * size), size * size)
        wanted = GIVENS[size][level]
        # Most of the time goes on failed drops, so leave out what is redundant or seldom helps.
        quick = [grid.scan, grid.last_gap]
        if level != "easy":
            quick = [*grid.singles("medium"), grid.locked, grid.sets]

        def can_drop(rest: list[int], cell: int | None = None) -> bool:
            return solves(Logic(grid.start(showing(full, rest).givens), quick), level, cell)

        if level == "easy":
            return showing(full, solver.thin(order, can_drop, keep=wanted))
        shown = order
        if (size, level) == (6, "hard"):
            # These are rare. With givens only on a chessboard's dark squares, they come sooner.
            shown = [cell for cell in order if sum(divmod(cell, size)) % 2]
            if not can_drop(shown):
                return None
        least = showing(full, solver.thin(shown, can_drop))
        return self.with_spare_givens(least, full, order, level, wanted)

    def copy_for(self, puzzle: SudokuPuzzle, number: int) -> SudokuPuzzle:
        upright = (copy for copy in self.copies(puzzle) if copy.box_width == puzzle.box_width)
        return relabelled(upright, number)

    def from_digits(self, digits: Sequence[int]) -> SudokuPuzzle:
        """A puzzle with the usual boxes, from one digit per cell and 0 for an empty one."""
        size = round(len(digits) ** 0.5)
        if size not in BOX_WIDTHS or size * size != len(digits):
            raise PuzzleError(N_("A sudoku must be 4, 6, 8 or 9 cells wide and high."))
        if max(digits) > size:
            raise PuzzleError(N_("This sudoku can only hold the numbers 1 to %(size)d."), size=size)
        return SudokuPuzzle(size, BOX_WIDTHS[size], tuple(digits))

    def read_id(self, game_id: str) -> SudokuPuzzle:
        size, width, description = split_solo_id(game_id, "")
        return SudokuPuzzle(size, width, codecs.read_digit_grid(description, size))

    def write_id(self, puzzle: SudokuPuzzle) -> str:
        return f"{puzzle.box_height}x{puzzle.box_width}:{codecs.write_digit_grid(puzzle.givens)}"

    def read_puzzlink(self, width: int, height: int, body: str) -> SudokuPuzzle:
        size = square_size(width, height)
        digits, rest = puzzlink_digits(body, size * size, size)
        if rest:
            raise codecs.damaged()
        return self.from_digits(digits)


def split_solo_id(game_id: str, variant: str) -> tuple[int, int, str]:
    """The size, box width and description in an ID of Tatham's Solo, if it is of this variant."""
    pattern = r"(\d+)(?:x(\d+))?((?:[xjka]|[rm]d?\d+|d[tbiaeu])*)"
    params, description = codecs.split_id(game_id, pattern)
    height, width = int(params[1]), int(params[2] or (1 if variant == "j" else params[1]))
    if set(params[3]) & set("xjk") != set(variant) or (1 in (width, height) and variant != "j"):
        raise codecs.unsupported_variant()
    return square_size(width * height, width * height), width, description
