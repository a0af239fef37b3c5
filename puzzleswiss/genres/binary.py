"""Binary puzzle: each line is half 0s and half 1s, and never has three alike together."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations
from operator import and_
from random import Random

from puzzleswiss.genres import codecs, counting, shading, solver
from puzzleswiss.genres.bitgrid import bit_set
from puzzleswiss.genres.board import Board, Choice, Clue, art
from puzzleswiss.genres.counting import Tally
from puzzleswiss.genres.deduction import Finding, Logic, Technique, solves
from puzzleswiss.genres.geometry import TURNS, Turn
from puzzleswiss.genres.protocol import LEVELS, Level, PuzzleError, by_age
from puzzleswiss.genres.solver import EITHER, OFF, ON, Breaches, Cells, Contradiction, Values
from puzzleswiss.messages import N_

# Techniques decide the level. This share of cells stays given only to keep the puzzle short.
GIVEN_SHARE: dict[Level, float] = {"easy": 0.45, "medium": 0.33, "hard": 0.25}

_PAIR = N_("Two %(digit)ds stand side by side, so the cell next to them must be %(other)d.")
_BETWEEN = N_("A %(digit)d between these two would make three alike, so it must be %(other)d.")
_HALF = N_("This line already has all its %(digit)ds, so fill what is left with %(other)d.")
_LAST_ONE = N_(
    "This line’s last %(digit)d must go in the three marked cells, or they would be all alike,"
    " so every other gap is %(other)d."
)
_TWIN = N_("These two lines may not be the same, so the two gaps go the other way round.")


def _token(digit: int, colour: str, rim: str, ink: str) -> str:
    shape = f'x="-8" y="-8" width="16" height="16" rx="{3 if digit else 8}" stroke-width=".6"'
    figure = (
        "M-2-2.4l2.5-2.1v9" if digit else "M-2.7-1.8a2.7 2.7 0 0 1 5.4 0v3.6a2.7 2.7 0 0 1-5.4 0z"
    )
    return f'<rect {shape} fill="{colour}" stroke="{rim}"/>{art.stroke(figure, ink, 1.7)}'


_GIVENS = _token(0, art.SUN, art.INK, art.INK), _token(1, art.PEN, art.INK, "#fff")
_CHOICES = (
    Choice("0", "0", _token(0, "#fff3cc", "#b98700", art.INK)),
    Choice("1", "1", _token(1, art.TINT, art.PEN, art.PEN)),
)


@dataclass(frozen=True)
class BinaryPuzzle:
    width: int
    height: int
    givens: tuple[int | None, ...]
    #: Whether equal rows and equal columns are forbidden. Only imported puzzles have this rule.
    unique: bool = False


class Binary(shading.ShadingGenre[BinaryPuzzle]):
    key = "binary"
    name = N_("Binary")
    family = "shading"
    rules = (
        N_("Fill each empty cell with 0 or 1."),
        N_("Each row and each column has as many 0s as 1s."),
        N_("Three of the same number never stand side by side in a row or a column."),
    )
    example = "4x4:aaCcBBCb"
    example_hint = N_("The top row starts with two 0s, so the next cell must be 1.")
    gesture = "paint"
    help = N_("Tap a cell for 0, again for 1, and again to clear it.")
    default_size = 8
    offers = {4: LEVELS[:1]} | dict.fromkeys((6, 8, 10), LEVELS)
    presets = by_age((6, "easy"), (6, "medium"), (8, "medium"))
    tatham_name = "unruly"

    def fixed(self, puzzle: BinaryPuzzle) -> dict[int, int]:
        return {cell: value for cell, value in enumerate(puzzle.givens) if value is not None}

    def must_be_full(self, puzzle: BinaryPuzzle) -> bool:
        return True

    def breaches(self, puzzle: BinaryPuzzle, values: Values) -> Breaches:
        lines = shading.cell_lines(puzzle)
        halves = (Tally(bit_set(line), len(line) // 2) for line in lines)
        yield from counting.miscounts(halves, values)
        for line in lines:
            for three in zip(line, line[1:], line[2:], strict=False):
                if {values[cell] for cell in three} in ({0}, {1}):
                    yield three
        for parallel in (lines[: puzzle.width], lines[puzzle.width :]) if puzzle.unique else ():
            for one, other in combinations(parallel, 2):
                if all(values[a] == values[b] is not None for a, b in zip(one, other, strict=True)):
                    yield one + other

    def logic(self, puzzle: BinaryPuzzle) -> Logic:
        techniques = [
            Technique(N_("No three alike"), "easy", shading.on_lines(_no_three, puzzle), 0.5),
            Technique(N_("Last gap"), "easy", shading.on_lines(_last_cell, puzzle)),
            Technique(N_("Count"), "medium", shading.on_lines(_half_reached, puzzle), 0.5),
            Technique(N_("Look ahead"), "hard", shading.on_lines(_place_last_one, puzzle)),
        ]
        if puzzle.unique:
            techniques.append(Technique(N_("Twins"), "hard", partial(_avoid_twins, puzzle)))
        start = [EITHER if given is None else 1 << given for given in puzzle.givens]
        return Logic(start, techniques)

    def attempt(self, size: int, level: Level, rng: Random) -> BinaryPuzzle | None:
        area = size * size
        logic = self.logic(BinaryPuzzle(size, size, (None,) * area))
        answer = list(logic.start)
        try:
            for cell in range(area):
                if answer[cell] == EITHER:
                    answer[cell] = rng.choice((OFF, ON))
                    solver.deduce(answer, logic.up_to("hard"))
        except Contradiction:
            return None

        def can_drop(rest: list[int], dropped: int) -> bool:
            start = [EITHER] * area
            for cell in rest:
                start[cell] = answer[cell]
            return solves(replace(logic, start=start), level, only_cell=dropped)

        keep = round(area * GIVEN_SHARE[level])
        shown = set(solver.thin(rng.sample(range(area), area), can_drop, keep))
        values = enumerate(solver.values_of(answer))
        return BinaryPuzzle(size, size, tuple(v if cell in shown else None for cell, v in values))

    def draw(self, puzzle: BinaryPuzzle) -> Board:
        spots = self.spots(puzzle)
        givens = [
            Clue(spots[cell], str(value), _GIVENS[value], kind="plain")
            for cell, value in self.fixed(puzzle).items()
        ]
        extra = N_("Extra rule: no two rows are the same, and no two columns are the same.")
        slots = self.slots(puzzle, _CHOICES)
        return replace(self.drawn(puzzle, slots, givens), task=[extra] if puzzle.unique else [])

    def turned(self, puzzle: BinaryPuzzle, turn: Turn) -> BinaryPuzzle:
        shape = self.shape(puzzle)
        return BinaryPuzzle(*turn.shape(*shape), turn.grid(puzzle.givens, *shape), puzzle.unique)

    def copies(self, puzzle: BinaryPuzzle) -> Iterable[BinaryPuzzle]:
        swapped = replace(puzzle, givens=tuple(v if v is None else 1 - v for v in puzzle.givens))
        return (self.turned(version, turn) for version in (puzzle, swapped) for turn in TURNS)

    def read_id(self, game_id: str) -> BinaryPuzzle:
        width, height, options, description = shading.split_id(game_id, "u?(?:d[a-z])?u?")
        if width % 2 or height % 2:
            raise PuzzleError(N_("A binary puzzle must have an even number of rows and columns."))
        if not re.fullmatch("[a-zA-Z]+", description) or len(description) > width * height + 1:
            raise codecs.damaged()
        givens: list[int | None] = []
        for letter in description:
            givens += [None] * (ord(letter.lower()) - ord("a"))
            if letter not in "zZ":
                givens.append(int(letter.isupper()))
        # The text ends with an imaginary given just past the grid.
        if len(givens) != width * height + 1:
            raise codecs.damaged()
        return BinaryPuzzle(width, height, tuple(givens[:-1]), "u" in options)

    def write_id(self, puzzle: BinaryPuzzle) -> str:
        description, gap = "", 0
        for given in (*puzzle.givens, 0):
            if given is None:
                gap += 1
            else:
                description += "z" * (gap // 25) + chr(ord("aA"[given]) + gap % 25)
                gap = 0
        return f"{puzzle.width}x{puzzle.height}{'u' * puzzle.unique}:{description}"


def _other_than(
    state: int, why: str, cells: Iterable[int], rests_on: Sequence[int] = ()
) -> Finding:
    keep = dict.fromkeys(cells, EITHER ^ state)
    return Finding(why, keep, rests_on, digit=int(state == ON), other=int(state == OFF))


def _gaps(line: bytes) -> list[int]:
    return [at for at, state in enumerate(line) if state == EITHER]


@shading.line_rule
def _no_three(_clue: tuple[int, ...], line: bytes) -> Iterator[Finding]:
    for at in range(len(line) - 2):
        for why, one, two, third in ((_PAIR, 0, 1, 2), (_PAIR, 1, 2, 0), (_BETWEEN, 0, 2, 1)):
            if line[at + one] == line[at + two] != EITHER:
                yield _other_than(line[at + one], why, [at + third], [at + one, at + two])


@shading.line_rule
def _last_cell(clue: tuple[int, ...], line: bytes) -> Iterable[Finding]:
    return _half_reached(clue, line) if line.count(EITHER) <= 1 else ()


@shading.line_rule
def _half_reached(_clue: tuple[int, ...], line: bytes) -> Iterator[Finding]:
    for state in (OFF, ON):
        spare = len(line) // 2 - line.count(state)
        if spare < 0:
            raise Contradiction
        if spare == 0:
            yield _other_than(state, _HALF, _gaps(line))


@shading.line_rule
def _place_last_one(_clue: tuple[int, ...], line: bytes) -> Iterator[Finding]:
    for state in (OFF, ON):
        if line.count(state) == len(line) // 2 - 1:
            for at in range(len(line) - 2):
                if state not in line[at : at + 3]:
                    three = range(at, at + 3)
                    elsewhere = (gap for gap in _gaps(line) if gap not in three)
                    yield _other_than(state, _LAST_ONE, elsewhere, three)


def _avoid_twins(puzzle: BinaryPuzzle, cells: Cells) -> Iterator[Finding]:
    lines = shading.cell_lines(puzzle)
    for parallel in (lines[: puzzle.width], lines[puzzle.width :]):
        states = {line: bytes([cells[cell] for cell in line]) for line in parallel}
        full = [line for line in parallel if EITHER not in states[line]]
        if len({states[line] for line in full}) < len(full):
            raise Contradiction
        for line in parallel:
            gaps = _gaps(states[line])
            for twin in full if len(gaps) == 2 else ():
                if all(map(and_, states[line], states[twin])):
                    yield Finding(_TWIN, {line[at]: ~states[twin][at] for at in gaps}, line + twin)
