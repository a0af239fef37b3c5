"""Skyscrapers: clues outside a Latin square count the buildings seen from there."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import accumulate
from random import Random

from puzzleswiss.genres import codecs, solver
from puzzleswiss.genres.digits import DigitGenre, puzzlink_digits, square_size
from puzzleswiss.genres.geometry import Line, Turn, columns, rows
from puzzleswiss.genres.latin import square
from puzzleswiss.genres.protocol import LEVELS, AgeGroup, Level
from puzzleswiss.genres.solver import Cells, bits, narrow
from puzzleswiss.messages import N_

# Easy puzzles keep spare givens, so that they are short as well as simple.
EASY_GIVENS = {4: 2, 5: 5, 6: 12}

#: A line, with the clues at its start and at its end. 0 is no clue.
View = tuple[Line, int, int]


@dataclass(frozen=True)
class SkyscrapersPuzzle:
    size: int
    #: Top, bottom, left, right; each from the left or from the top. 0 is no clue.
    clues: tuple[int, ...]
    givens: tuple[int, ...]


class Skyscrapers(DigitGenre[SkyscrapersPuzzle]):
    key = "skyscrapers"
    name = N_("Skyscrapers")
    rules = (
        N_("Fill each row and column with the numbers from 1 up, using each number once."),
        N_("Each number is the height of a building, and tall ones hide shorter ones behind them."),
        N_("A clue outside the grid says how many buildings you can see from there."),
    )
    example = "4:4/2/1/2/1/2/3/3/3/3/2/1/2/1/2/4"
    example_hint = N_("The 4 above the first column sees every building, so they go 1, 2, 3, 4.")
    default_size = 5
    offers: Mapping[int, tuple[Level, ...]] = dict.fromkeys((4, 5, 6), LEVELS)
    presets: Mapping[AgeGroup, tuple[int, Level]] = {
        "7-9": (4, "easy"),
        "10-12": (4, "medium"),
        "13+": (5, "medium"),
    }
    tatham_name = "towers"
    puzzlink_types = ("skyscrapers", "skyscraper", "building")

    def obeys_rules(self, puzzle: SkyscrapersPuzzle, values: Sequence[int]) -> bool:
        return square(puzzle.size).is_filled_by(values) and all(
            clue in (0, _count_seen(line, values))
            for clue, line in zip(puzzle.clues, _sight_lines(puzzle.size), strict=True)
        )

    def logic(self, puzzle: SkyscrapersPuzzle) -> solver.Logic:
        grid = square(puzzle.size)
        clue_of = dict(zip(_sight_lines(puzzle.size), puzzle.clues, strict=True))
        one_end = [(line, clue, 0) for line, clue in clue_of.items() if clue]
        both_ends = [(line, clue_of[line], clue_of[line[::-1]]) for line in grid.lines]
        whole_lines = partial(_try_orders, [v for v in both_ends if v[1] or v[2]], puzzle.size)
        return solver.Logic(
            grid.start(puzzle.givens),
            [
                ("easy", grid.cross_out),
                ("easy", grid.only_place),
                ("easy", partial(_keep_tall_ones_back, one_end)),
                ("easy", partial(_try_orders, one_end, 2)),
                ("medium", partial(_try_orders, one_end, 3)),
                ("hard", whole_lines),
                ("hard", grid.subsets),
                ("hard", grid.x_wing),
            ],
            pruning=(grid.cross_out, grid.only_place, whole_lines),
        )

    def attempt(self, size: int, level: Level, rng: Random) -> SkyscrapersPuzzle | None:
        answer = square(size).lopsided_filling(rng)
        counts = [_count_seen(line, answer) for line in _sight_lines(size)]

        def showing(clues: Collection[int], cells: Collection[int]) -> SkyscrapersPuzzle:
            return SkyscrapersPuzzle(
                size,
                tuple(count if at in clues else 0 for at, count in enumerate(counts)),
                tuple(digit if cell in cells else 0 for cell, digit in enumerate(answer)),
            )

        clues = rng.sample(range(4 * size), 4 * size)
        cells = solver.thin(
            rng.sample(range(size * size), size * size),
            lambda rest, cell: solver.solves(self.logic(showing(clues, rest)), level, cell),
            keep=EASY_GIVENS[size] if level == "easy" else 0,
        )
        # Take away clues only until the level is reached, and a few more for variety.
        for spare in tuple(clues) if level != "easy" else ():
            if len(clues) <= 3 * size and solver.needs(self.logic(showing(clues, cells)), level):
                break
            rest = [clue for clue in clues if clue != spare]
            if solver.solves(self.logic(showing(rest, cells)), level):
                clues = rest
        return showing(clues, cells)

    def turned(self, puzzle: SkyscrapersPuzzle, turn: Turn) -> SkyscrapersPuzzle:
        size, lines = puzzle.size, _sight_lines(puzzle.size)
        moved = {
            tuple(turn.cell(cell, size, size) for cell in line): clue
            for line, clue in zip(lines, puzzle.clues, strict=True)
        }
        clues = tuple(moved[line] for line in lines)
        return SkyscrapersPuzzle(size, clues, turn.grid(puzzle.givens, size, size))

    def read_id(self, game_id: str) -> SkyscrapersPuzzle:
        params, description = codecs.split_id(game_id, r"(\d+)(?:d[ehxu])?")
        size = square_size(int(params[1]), int(params[1]))
        edge, comma, grid = description.partition(",")
        clues = tuple(codecs.read_number(field or "0") for field in edge.split("/"))
        if len(clues) != 4 * size or max(clues) > size:
            raise codecs.damaged()
        givens = codecs.read_digit_grid(grid, size) if comma else (0,) * size**2
        return SkyscrapersPuzzle(size, clues, givens)

    def write_id(self, puzzle: SkyscrapersPuzzle) -> str:
        edge = "/".join(str(clue or "") for clue in puzzle.clues)
        grid = f",{codecs.write_digit_grid(puzzle.givens)}" if any(puzzle.givens) else ""
        return f"{puzzle.size}:{edge}{grid}"

    def read_puzzlink(self, width: int, height: int, body: str) -> SkyscrapersPuzzle:
        size = square_size(width, height)
        clues, rest = codecs.read_number_list(body, 4 * size)
        givens: Sequence[int | None] = [None] * size**2
        if rest:
            givens, rest = codecs.read_number_list(rest, size**2)
        if rest:
            raise codecs.damaged()
        return SkyscrapersPuzzle(size, puzzlink_digits(clues, size), puzzlink_digits(givens, size))


@cache
def _sight_lines(size: int) -> tuple[Line, ...]:
    """The cells that each clue looks along, nearest first."""
    down, across = columns(size, size), rows(size, size)
    return (*down, *(line[::-1] for line in down), *across, *(line[::-1] for line in across))


def _count_seen(line: Line, heights: Sequence[int]) -> int:
    return len(set(accumulate((heights[cell] for cell in line), max)))


def _keep_tall_ones_back(views: Sequence[View], cells: Cells) -> bool:
    """A 1 stands beside the tallest; a larger clue needs room for that many rising steps."""
    changed = False
    for line, clue, _ in views:
        if clue == 1:
            changed |= narrow(cells, line[0], 1 << len(line))
        for distance in range(clue - 1):
            tallest = len(line) - clue + 1 + distance
            changed |= narrow(cells, line[distance], (2 << tallest) - 1)
    return changed


def _try_orders(views: Sequence[View], most_gaps: int, cells: Cells) -> bool:
    """In lines with few enough empty cells, keep the heights of the orders that fit the clues."""
    changed = False
    for line, front, back in views:
        masks = tuple([cells[cell] for cell in line])
        if len([mask for mask in masks if mask & (mask - 1)]) <= most_gaps:
            fitting = _fitting_heights(masks, front, back)
            if fitting != masks:
                for cell, keep in zip(line, fitting, strict=True):
                    changed |= narrow(cells, cell, keep)
    return changed


@lru_cache(maxsize=4096)
def _fitting_heights(masks: tuple[int, ...], front: int, back: int) -> tuple[int, ...]:
    # Whether a building is seen from either end depends only on the set of heights before it, so
    # orders that share such a set share their work. A row of nine has 512 sets but 362,880 orders.
    everything = (2 << len(masks)) - 2
    fitting = [0] * len(masks)
    known: dict[tuple[int, int, int], bool] = {}

    def can_finish(used: int, from_front: int, from_back: int) -> bool:
        if used == everything:
            return from_front == front and from_back == back
        state = (used, from_front, from_back)
        if state not in known:
            known[state] = False
            at = used.bit_count()
            for height in bits(masks[at] & ~used):
                ahead = from_front + (front > 0 and height > used)
                behind = from_back + (back > 0 and height > everything ^ used ^ height)
                if ahead <= front and behind <= back and can_finish(used | height, ahead, behind):
                    fitting[at] |= height
                    known[state] = True
        return known[state]

    can_finish(0, 0, 0)
    return tuple(fitting)
