"""Minesweeper, on paper: every number is shown from the start, and counts the mines round it."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from random import Random

from puzzleswiss.genres import codecs, counting, shading
from puzzleswiss.genres.bitgrid import bit_grid, bit_set
from puzzleswiss.genres.board import Board, Choice, Clue, art, places
from puzzleswiss.genres.clued import Clued, NumberGenre, Numbers, numbers_beside
from puzzleswiss.genres.counting import Tally
from puzzleswiss.genres.deduction import Finding, Logic, members
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.shading import technique
from puzzleswiss.genres.solver import EITHER, OFF, ON, Breaches, Values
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


class Minesweeper(NumberGenre):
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
    help = N_("Tap a cell for a mine, again to mark it safe, and again to clear it.")
    default_size = 6
    offers = {3: LEVELS[:1], 4: LEVELS[:2]} | dict.fromkeys((5, 6, 7, 8, 10), LEVELS)
    presets = by_age((5, "easy"), (6, "medium"), (8, "medium"))
    numbers = range(9)
    puzzlink_types = ("mines",)

    def rules_for(self, puzzle: Numbers) -> tuple[str, ...]:
        unknown = N_("A cell with a number or a question mark never holds a mine.")
        return (*self.rules[:2], unknown) if codecs.QUESTION_MARK in puzzle.cells else self.rules

    def fixed(self, puzzle: Numbers) -> dict[int, int]:
        return {cell: 0 for cell, clue in enumerate(puzzle.cells) if clue is not None}

    def breaches(self, puzzle: Numbers, values: Values) -> Breaches:
        return counting.miscounts(_numbers(puzzle), values)

    def logic(self, puzzle: Numbers) -> Logic:
        numbers = _numbers(puzzle)
        zeros, others = ([n for n in numbers if bool(n.wanted) == kind] for kind in (False, True))
        quick = [
            technique(N_("Around a zero"), "easy", counting.count(zeros, OFF), 0.3),
            technique(N_("Just enough room"), "easy", counting.count(others, ON), 0.8),
            technique(N_("All found"), "easy", counting.count(others, OFF), 0.6),
        ]
        comparing = [
            technique(N_("Shared cells"), "medium", partial(_pairs, others, True)),
            technique(N_("Overlap"), "hard", partial(_pairs, others, False), 0.7),
            technique(N_("Three numbers"), "hard", partial(_threes, others), 1.5),
        ]
        start = [EITHER if clue is None else OFF for clue in puzzle.cells]
        return Logic(start, quick + comparing, pruning=quick)

    def attempt(self, size: int, level: Level, rng: Random) -> Numbers | None:
        grid, area = bit_grid(size, size), size * size
        order, count = rng.sample(range(area), area), round(area * MINED_SHARE)
        mines, safe = bit_set(order[:count]), order[count:]
        counts = {cell: (grid.touching(1 << cell) & mines).bit_count() for cell in safe}
        if level != "easy":  # A 0 gives too much away.
            safe.sort(key=lambda cell: counts[cell] > 0)
        full = Clued(size, size, tuple(map(counts.get, range(area))))
        return self.thinned(full.showing, safe, level, area * NUMBERED_SHARE[level])

    def draw(self, puzzle: Numbers) -> Board:
        numbers = _numbers(puzzle)

        def beside(cell: int) -> list[Message]:
            return numbers_beside(str(each.wanted) for each in numbers if each.slots >> cell & 1)

        choices = Choice("1", N_("mine"), _MINE), art.DOT._replace(name=N_("safe"))
        slots = self.slots(puzzle, choices, beside)
        board = self.drawn(puzzle, slots, [Clue(spot, text) for spot, text in puzzle.clues.items()])
        return replace(board, tinted=list(puzzle.clues))


def _numbers(puzzle: Numbers) -> list[Tally]:
    shape = puzzle.width, puzzle.height
    rings, spots = bit_grid(*shape).rings, places.cells(*shape)
    return [
        Tally(rings[cell], clue, [spots[cell]], _FULL if clue else _ZERO, _TIGHT)
        for cell, clue in enumerate(puzzle.cells)
        if clue is not None and clue != codecs.QUESTION_MARK
    ]


#: A number with its open cells, and the mines that it still needs there.
_Need = tuple[Tally, int, int]


def _rivals(numbers: list[Tally], on: int, off: int) -> Iterator[tuple[_Need, list[_Need]]]:
    """Each unfinished number, and those that share an open cell with it."""
    needs = list(counting.needs(numbers, on, off))
    for own in needs:
        yield own, [other for other in needs if other[1] & own[1] and other is not own]


def _compared(cells: int, needed: int, others: int, theirs: int) -> dict[int, int]:
    """If ``cells`` need all that they do not share, the shared ones hold all of ``theirs``."""
    if needed - theirs != (cells & ~others).bit_count():
        return {}
    return shading.setting(cells & ~others, ON) | shading.setting(others & ~cells, OFF)


def _resting_on(why: str, keep: dict[int, int], *numbers: Tally) -> Finding:
    slots: Iterable[int] = (cell for number in numbers for cell in members(number.slots))
    spots = [number.clues[0] for number in numbers]
    return Finding(why, keep, slots, spots, clue=numbers[0].wanted, other_clue=numbers[1].wanted)


def _pairs(numbers: list[Tally], nested: bool, on: int, off: int) -> Iterator[Finding]:
    for (number, cells, needed), rivals in _rivals(numbers, on, off):
        for other, others, theirs in rivals:
            if keep := _compared(cells, needed, others, theirs):
                if not nested:
                    yield _resting_on(_OVERLAP, keep, number, other)
                elif not cells & ~others:
                    yield _resting_on(_SHARED_FULL, keep, other, number)
                elif not others & ~cells:
                    yield _resting_on(_SHARED_TIGHT, keep, number, other)


def _threes(numbers: list[Tally], on: int, off: int) -> Iterator[Finding]:
    """Two numbers with no open cell in common count as one."""
    for (number, *own), rivals in _rivals(numbers, on, off):
        for one, other in combinations(rivals, 2):
            if not one[1] & other[1]:
                both = one[1] | other[1], one[2] + other[2]
                if keep := _compared(own[0], own[1], *both) or _compared(*both, own[0], own[1]):
                    yield _resting_on(_THREE, keep, number, one[0], other[0])
