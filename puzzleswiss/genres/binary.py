"""Binary puzzle: each line is half 0s and half 1s, and never has three alike together."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random

from puzzleswiss.genres import codecs, shading, solver
from puzzleswiss.genres.geometry import TURNS, Turn
from puzzleswiss.genres.grid import BLANK
from puzzleswiss.genres.protocol import LEVELS, AgeGroup, Level, PuzzleError
from puzzleswiss.genres.solver import EITHER, OFF, ON, Cells, Contradiction
from puzzleswiss.messages import N_

# Techniques decide the level. This share of cells stays given only to keep the puzzle short.
GIVEN_SHARE: dict[Level, float] = {"easy": 0.45, "medium": 0.33, "hard": 0.25}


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
    rules = (
        N_("Fill each empty cell with 0 or 1."),
        N_("Each row and each column has as many 0s as 1s."),
        N_("Three of the same number never stand side by side in a row or a column."),
    )
    example = "4x4:aaCcBBCb"
    example_hint = N_("The top row starts with two 0s, so the next cell must be 1.")
    default_size = 8
    offers = dict.fromkeys((6, 8, 10), LEVELS)
    presets: Mapping[AgeGroup, tuple[int, Level]] = {
        "7-9": (6, "easy"),
        "10-12": (6, "medium"),
        "13+": (8, "medium"),
    }
    tatham_name = "unruly"

    def fixed(self, puzzle: BinaryPuzzle) -> dict[int, int]:
        return {cell: value for cell, value in enumerate(puzzle.givens) if value is not None}

    def check(self, puzzle: BinaryPuzzle, entries: str) -> bool:
        # Here a blank cell is unfinished work, not a 0.
        pairs = zip(puzzle.givens, entries.ljust(len(puzzle.givens), BLANK), strict=False)
        filled = all(given is not None or entry in "01" for given, entry in pairs)
        return filled and super().check(puzzle, entries)

    def obeys_rules(self, puzzle: BinaryPuzzle, values: Sequence[int]) -> bool:
        lines = ["".join(map(str, values[part])) for part in shading.line_slices(puzzle)]
        columns, rows = lines[: puzzle.width], lines[puzzle.width :]
        if puzzle.unique and len(set(columns)) + len(set(rows)) < len(lines):
            return False
        return all(
            line.count("0") == line.count("1") == len(line) / 2 and not re.search("000|111", line)
            for line in lines
        )

    def logic(self, puzzle: BinaryPuzzle) -> solver.Logic:
        def on_lines(rule: shading.LineRule) -> solver.Technique:
            return shading.on_lines(rule, [()] * (puzzle.width + puzzle.height), puzzle)

        techniques: list[tuple[Level, solver.Technique]] = [
            ("easy", on_lines(_no_three)),
            ("easy", on_lines(_last_cell)),
            ("medium", on_lines(_half_reached)),
            ("hard", on_lines(_place_last_one)),
        ]
        if puzzle.unique:
            techniques.append(("hard", lambda cells: _avoid_twins(puzzle, cells)))
        start = [EITHER if given is None else 1 << given for given in puzzle.givens]
        return solver.Logic(start, techniques)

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
            return solver.solves(replace(logic, start=start), level, only_cell=dropped)

        keep = round(area * GIVEN_SHARE[level])
        shown = set(solver.thin(rng.sample(range(area), area), can_drop, keep))
        values = enumerate(solver.values_of(answer))
        return BinaryPuzzle(size, size, tuple(v if cell in shown else None for cell, v in values))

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


@lru_cache(maxsize=4096)
def _no_three(_clue: tuple[int, ...], line: bytes) -> bytes:
    """Two alike, side by side or with one cell between, force the other number."""
    keep = bytearray(line)
    for at in range(len(line) - 2):
        for first, second, third in ((0, 1, 2), (0, 2, 1), (1, 2, 0)):
            if line[at + first] == line[at + second] != EITHER:
                keep[at + third] &= ~line[at + first]
    return bytes(keep)


def _last_cell(clue: tuple[int, ...], line: bytes) -> bytes:
    return _half_reached(clue, line) if line.count(EITHER) <= 1 else line


def _half_reached(_clue: tuple[int, ...], line: bytes) -> bytes:
    """A line with all of its 0s has 1s in the other cells, and the other way round."""
    for value in (OFF, ON):
        spare = len(line) // 2 - line.count(value)
        if spare < 0:
            raise Contradiction
        if spare == 0:
            return line.replace(bytes([EITHER]), bytes([EITHER ^ value]))
    return line


@lru_cache(maxsize=4096)
def _place_last_one(_clue: tuple[int, ...], line: bytes) -> bytes:
    """A line's last 1 is needed where three 0s would otherwise meet, so it is nowhere else."""
    keep = bytearray(line)
    for value in (OFF, ON):
        if line.count(value) == len(line) // 2 - 1:
            for at in range(len(line) - 2):
                if value not in line[at : at + 3]:
                    for other in (*range(at), *range(at + 3, len(line))):
                        if line[other] == EITHER:
                            keep[other] &= ~value
    return bytes(keep)


def _avoid_twins(puzzle: BinaryPuzzle, cells: Cells) -> bool:
    """A line with two cells left must not be finished as a copy of a full one."""
    position = bytes(cells)
    parts = list(zip(shading.line_slices(puzzle), shading.cell_lines(puzzle), strict=True))
    changed = False
    for parallel in (parts[: puzzle.width], parts[puzzle.width :]):
        full = [position[part] for part, _ in parallel if EITHER not in position[part]]
        if len(set(full)) < len(full):
            raise Contradiction
        for part, line in parallel:
            if position[part].count(EITHER) != 2:
                continue
            for twin in full:
                if all(own & other for own, other in zip(position[part], twin, strict=True)):
                    for cell, value in zip(line, twin, strict=True):
                        if position[cell] == EITHER:
                            changed |= solver.narrow(cells, cell, ~value)
    return changed
