"""Minesweeper, on paper: every number is shown from the start, and counts the mines round it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from random import Random
from typing import NamedTuple

from puzzleswiss.genres import codecs, shading, solver
from puzzleswiss.genres.bitgrid import bit_grid, bit_set
from puzzleswiss.genres.board import Board, Choice, Clue, art, places
from puzzleswiss.genres.deduction import Finding, Logic, Technique, members, solves
from puzzleswiss.genres.geometry import Spot, Turn
from puzzleswiss.genres.protocol import LEVELS, AgeGroup, Level
from puzzleswiss.genres.solver import EITHER, OFF, ON, Breaches, Contradiction, Values
from puzzleswiss.messages import N_, Message

MINED_SHARE = 0.3
# Techniques decide the level. Spare numbers only give a beginner more places to start.
NUMBERED_SHARE: dict[Level, float] = {"easy": 0.42, "medium": 0.38, "hard": 0}

_ZERO = N_("No mine touches a 0, so all around it is safe.")
_FULL = N_("This %(count)d already has all its mines, so its other cells are safe.")
_TIGHT = N_("This %(count)d needs a mine in every cell that is left around it.")
_SHARED_FULL = N_(
    "The mines that the %(other_clue)d still needs all touch the %(clue)d too. They are enough"
    " for the %(clue)d, so its other cells are safe."
)
_SHARED_TIGHT = N_(
    "The mines that the %(clue)d shares with the %(other_clue)d are not enough for it. It needs"
    " all its other cells as well."
)
_OVERLAP = N_(
    "The %(clue)d only gets enough if it shares all the mines that the %(other_clue)d still"
    " needs, and has mines in all its other cells."
)
_THREE = N_(
    "The %(clue)d shares cells with both the other marked numbers. Compare the mines that it"
    " still needs with theirs together: only this way fits."
)

_MINE = (
    art.stroke("M0-7.3V7.3M-7.3 0H7.3M-5.2-5.2L5.2 5.2M-5.2 5.2L5.2-5.2", "#372a94", 1.6)
    + art.disc(4.8, art.PEN, "#372a94")
    + '<circle cx="-1.6" cy="-1.6" r="1.3" fill="#fff"/>'
)


@dataclass(frozen=True)
class MinesweeperPuzzle:
    width: int
    height: int
    #: For each cell: None, a count, or QUESTION_MARK for a safe cell without one.
    clues: tuple[int | None, ...]


class _Number(NamedTuple):
    spot: Spot
    mines: int
    around: int


class Minesweeper(shading.ShadingGenre[MinesweeperPuzzle]):
    key = "minesweeper"
    name = N_("Minesweeper")
    family = "placing"
    rules = (
        N_("Find the hidden mines, and mark every one."),
        N_("A number tells how many mines touch its cell, at a side or at a corner."),
        N_("A cell with a number never holds a mine."),
    )
    example = "https://puzz.link/p?mines/4/4/0h2i314h1h2"
    example_hint = N_("No mine touches the 0, so start by marking the cells around it as safe.")
    default_size = 6
    offers: Mapping[int, tuple[Level, ...]] = {
        3: LEVELS[:1],
        4: LEVELS[:2],
        **dict.fromkeys((5, 6, 7, 8, 10), LEVELS),
    }
    presets: Mapping[AgeGroup, tuple[int, Level]] = {
        "7-9": (5, "easy"),
        "10-12": (6, "medium"),
        "13+": (8, "medium"),
    }
    puzzlink_types = ("mines",)

    def rules_for(self, puzzle: MinesweeperPuzzle) -> tuple[str, ...]:
        unknown = N_("A cell with a number or a question mark never holds a mine.")
        return (*self.rules[:2], unknown) if codecs.QUESTION_MARK in puzzle.clues else self.rules

    def fixed(self, puzzle: MinesweeperPuzzle) -> dict[int, int]:
        return {cell: 0 for cell, clue in enumerate(puzzle.clues) if clue is not None}

    def breaches(self, puzzle: MinesweeperPuzzle, values: Values) -> Breaches:
        for number in _numbers(puzzle):
            yield from shading.miscounted(list(members(number.around)), values, number.mines)

    def logic(self, puzzle: MinesweeperPuzzle) -> Logic:
        numbers = _numbers(puzzle)

        def seen_by(rule: shading.SetRule, name: str, level: Level, effort: float) -> Technique:
            return Technique(name, level, shading.on_sets(rule), effort)

        zeros, others = ([n for n in numbers if bool(n.mines) == kind] for kind in (False, True))
        quick = [
            seen_by(partial(_count, zeros, OFF), N_("Around a zero"), "easy", 0.3),
            seen_by(partial(_count, others, ON), N_("Just enough room"), "easy", 0.8),
            seen_by(partial(_count, others, OFF), N_("All found"), "easy", 0.6),
        ]
        comparing = [
            seen_by(partial(_pairs, others, True), N_("Shared cells"), "medium", 1),
            seen_by(partial(_pairs, others, False), N_("Overlap"), "hard", 0.7),
            seen_by(partial(_threes, others), N_("Three numbers"), "hard", 1.5),
        ]
        start = [EITHER if clue is None else OFF for clue in puzzle.clues]
        return Logic(start, quick + comparing, pruning=quick)

    def attempt(self, size: int, level: Level, rng: Random) -> MinesweeperPuzzle | None:
        grid, area = bit_grid(size, size), size * size
        order, count = rng.sample(range(area), area), round(area * MINED_SHARE)
        mines, safe = bit_set(order[:count]), order[count:]
        counts = {cell: (grid.touching(1 << cell) & mines).bit_count() for cell in safe}

        def showing(cells: list[int]) -> MinesweeperPuzzle:
            clues = (counts[cell] if cell in cells else None for cell in range(area))
            return MinesweeperPuzzle(size, size, tuple(clues))

        def is_enough(cells: list[int], _dropped: int = 0) -> bool:
            return solves(self.logic(showing(cells)), level)

        if not is_enough(safe):
            return None
        if level != "easy":  # A 0 gives too much away.
            safe.sort(key=lambda cell: counts[cell] > 0)
        return showing(solver.thin(safe, is_enough, round(area * NUMBERED_SHARE[level])))

    def draw(self, puzzle: MinesweeperPuzzle) -> Board:
        numbers, spots = _numbers(puzzle), self.spots(puzzle)

        def beside(cell: int) -> Iterator[Message]:
            if clues := [str(number.mines) for number in numbers if number.around >> cell & 1]:
                yield Message(N_("Numbers beside it: %(clues)s."), clues=", ".join(clues))

        texts = {cell: str(puzzle.clues[cell]) for cell in self.fixed(puzzle)}
        clues = [Clue(spots[at], text if text.isdigit() else "?") for at, text in texts.items()]
        choices = Choice("1", N_("mine"), _MINE), art.DOT._replace(name=N_("safe"))
        return Board(
            *self.shape(puzzle),
            self.name,
            self.slots(puzzle, choices, beside),
            clues,
            gesture="place",
            help=N_("Tap a cell for a mine, again to mark it safe, and again to clear it."),
            tinted=[clue.spot for clue in clues],
        )

    def turned(self, puzzle: MinesweeperPuzzle, turn: Turn) -> MinesweeperPuzzle:
        shape = self.shape(puzzle)
        return MinesweeperPuzzle(*turn.shape(*shape), turn.grid(puzzle.clues, *shape))

    def write_id(self, puzzle: MinesweeperPuzzle) -> str:
        body = codecs.write_number_list(puzzle.clues)
        return codecs.write_link("mines", *self.shape(puzzle), body)

    def read_puzzlink(self, width: int, height: int, body: str) -> MinesweeperPuzzle:
        shading.require_size(width, height)
        clues, rest = codecs.read_number_list(body, width * height)
        if rest or any(clue and clue > 8 for clue in clues):
            raise codecs.damaged()
        return MinesweeperPuzzle(width, height, tuple(clues))


def _numbers(puzzle: MinesweeperPuzzle) -> list[_Number]:
    shape = puzzle.width, puzzle.height
    rings, spots = bit_grid(*shape).rings, places.cells(*shape)
    return [
        _Number(spots[cell], clue, rings[cell])
        for cell, clue in enumerate(puzzle.clues)
        if clue is not None and clue != codecs.QUESTION_MARK
    ]


def _count(numbers: list[_Number], state: int, on: int, off: int) -> Iterator[Finding]:
    """The numbers whose open cells all get this state."""
    unknown = ~(on | off)
    for spot, count, around in numbers:
        cells, needed = around & unknown, count - (around & on).bit_count()
        if not 0 <= needed <= cells.bit_count():
            raise Contradiction
        if cells and needed == (cells.bit_count() if state == ON else 0):
            why = _TIGHT if needed else _FULL if count else _ZERO
            yield Finding(why, shading.setting(cells, state), members(around), [spot], count=count)


#: A number with its open cells, and the mines that it still needs there.
_Need = tuple[_Number, int, int]


def _rivals(numbers: list[_Number], on: int, off: int) -> Iterator[tuple[_Need, list[_Need]]]:
    """Each unfinished number, and those that share an open cell with it."""
    needs = [
        (number, cells, number.mines - (number.around & on).bit_count())
        for number in numbers
        if (cells := number.around & ~(on | off))
    ]
    for own in needs:
        yield own, [other for other in needs if other[1] & own[1] and other is not own]


def _compared(cells: int, needed: int, others: int, theirs: int) -> dict[int, int]:
    """If ``cells`` need all that they do not share, the shared ones hold all of ``theirs``."""
    if needed - theirs != (cells & ~others).bit_count():
        return {}
    return shading.setting(cells & ~others, ON) | shading.setting(others & ~cells, OFF)


def _resting_on(why: str, keep: dict[int, int], *numbers: _Number) -> Finding:
    slots: Iterable[int] = (cell for number in numbers for cell in members(number.around))
    spots = [number.spot for number in numbers]
    return Finding(why, keep, slots, spots, clue=numbers[0].mines, other_clue=numbers[1].mines)


def _pairs(numbers: list[_Number], nested: bool, on: int, off: int) -> Iterator[Finding]:
    for (number, cells, needed), rivals in _rivals(numbers, on, off):
        for other, others, theirs in rivals:
            if keep := _compared(cells, needed, others, theirs):
                if not nested:
                    yield _resting_on(_OVERLAP, keep, number, other)
                elif not cells & ~others:
                    yield _resting_on(_SHARED_FULL, keep, other, number)
                elif not others & ~cells:
                    yield _resting_on(_SHARED_TIGHT, keep, number, other)


def _threes(numbers: list[_Number], on: int, off: int) -> Iterator[Finding]:
    """Two numbers with no open cell in common count as one."""
    for (number, *own), rivals in _rivals(numbers, on, off):
        for one, other in combinations(rivals, 2):
            if not one[1] & other[1]:
                both = one[1] | other[1], one[2] + other[2]
                if keep := _compared(own[0], own[1], *both) or _compared(*both, own[0], own[1]):
                    yield _resting_on(_THREE, keep, number, one[0], other[0])
