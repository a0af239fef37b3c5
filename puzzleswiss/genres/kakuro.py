"""Kakuro: each run of white cells adds up to its clue, and repeats no digit."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import compress, product, starmap
from math import prod
from random import Random

from puzzleswiss.genres import codecs
from puzzleswiss.genres.bitgrid import bit_grid, bit_set, union
from puzzleswiss.genres.board import Board, Clue, art
from puzzleswiss.genres.deduction import Finding, Logic, Technique, all_of, one_of
from puzzleswiss.genres.geometry import Line, Spot, Turn, columns, rows, stretches
from puzzleswiss.genres.grid import GridGenre
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.solver import Breaches, Cells, Values
from puzzleswiss.genres.sums import Sum, Sums, only, ways
from puzzleswiss.messages import N_, Message, Nn_

#: How many cells of a generated grid are black, at least and at most.
BLACK = {2: (0, 0), 3: (1, 2), 4: (3, 6), 5: (6, 9), 6: (10, 14), 7: (14, 20)}
#: How strongly the generator leans to sums that can be made in few ways.
PULL: dict[Level, float] = {"easy": 6, "medium": 4, "hard": 4}
#: An area of more runs than this is too much to add up.
MOST_RUNS = 10

_ACROSS = Nn_("Across: %(num)d cell makes %(total)d.", "Across: %(num)d cells make %(total)d.")
_DOWN = Nn_("Down: %(num)d cell makes %(total)d.", "Down: %(num)d cells make %(total)d.")
_ONE_WAY_EACH = N_("Across needs %(across)s. Down needs %(down)s. Only %(digit)d is in both.")
_SUITS_BOTH = N_("Across allows %(across)s. Down allows %(down)s. Only %(digit)d suits both.")
_DIFFERENCE = N_(
    "The marked sums still need %(across)d across and %(down)d down. They share all their empty"
    " cells but this one, so it is the difference, %(digit)d."
)


@dataclass(frozen=True)
class KakuroPuzzle:
    width: int
    height: int
    white: tuple[bool, ...]
    #: One for each of ``_runs``, with 0 where no sum is given.
    totals: tuple[int, ...]

    @property
    def sums(self) -> codecs.RunSums:
        runs = zip(_runs(self.width, self.height, self.white), self.totals, strict=True)
        return {(spot, is_down): total for (_, spot, is_down), total in runs}


@lru_cache(maxsize=64)
def _runs(width: int, height: int, white: tuple[bool, ...]) -> list[tuple[Line, Spot, bool]]:
    """Each run's cells, the spot of its clue, and whether it goes down."""
    return [
        (run, Spot.of_cell(run[0] // width - is_down, run[0] % width - (not is_down)), is_down)
        for is_down, lines in ((False, rows(width, height)), (True, columns(width, height)))
        for run in stretches(lines, white)
    ]


class _Runs(Sums):
    def __init__(self, puzzle: KakuroPuzzle) -> None:
        runs, totals = _runs(puzzle.width, puzzle.height, puzzle.white), puzzle.totals
        sums = [Sum(run[0], total, run[1]) for run, total in zip(runs, totals, strict=True)]
        #: Each cell's run across, and its run down, with or without a total.
        self.through: tuple[dict[int, Sum], dict[int, Sum]] = {}, {}
        for own, (cells, _, is_down) in zip(sums, runs, strict=True):
            self.through[is_down].update(dict.fromkeys(cells, own))
        super().__init__([own for own in sums if own.total], 9, [own.cells for own in sums])

    def crossings(self, is_easy: bool, cells: Cells) -> Iterator[Finding]:
        """With no pencil marks: the only digit that suits both runs of a cell."""
        ways_of = ((run, found) for run, *_, found in self.choices(cells))
        options = {run: union(found) for run, found in ways_of if len(found) == 1 or not is_easy}
        for cell, across in self.through[0].items():
            down = self.through[1][cell]
            both = options.get(across, 0) & options.get(down, 0)
            if both.bit_count() == 1 and cells[cell].bit_count() > 1:
                why, listed = (_ONE_WAY_EACH, all_of) if is_easy else (_SUITS_BOTH, one_of)
                values = {"across": listed(options[across]), "down": listed(options[down])}
                slots, clues = across.cells + down.cells, (across.spot, down.spot)
                yield Finding(
                    why, {cell: both}, slots, clues, digit=both.bit_length() - 1, **values
                )

    def differences(self, cells: Cells) -> Iterator[Finding]:
        """Where one empty cell is all that joins some runs to the rest."""
        for link in (cell for cell, mask in enumerate(cells) if mask & (mask - 1)):
            for way in (0, 1):
                area, needs = [(way, self.through[way][link])], [0, 0]
                for is_down, run in area:
                    gaps, rest, _ = run.split(cells)
                    needs[is_down] += rest
                    met = [(1 - is_down, self.through[1 - is_down][c]) for c in gaps if c != link]
                    area += [other for other in met if other not in area]
                    is_loop = (1 - way, self.through[1 - way][link]) in met
                    if is_loop or not run.total or len(area) > MOST_RUNS:
                        break
                else:
                    digit, (across, down) = needs[way] - needs[1 - way], needs
                    slots = [cell for _, run in area for cell in run.cells]
                    clues, keep = [run.spot for _, run in area], {link: only(digit)}
                    yield Finding(
                        _DIFFERENCE, keep, slots, clues, across=across, down=down, digit=digit
                    )
                    break


_runs_of = lru_cache(maxsize=64)(_Runs)


class Kakuro(GridGenre[KakuroPuzzle]):
    key = "kakuro"
    family = "numbers"
    name = N_("Kakuro")
    rules = (
        N_("Fill each white cell with a number from 1 to 9."),
        N_("Each run of white cells adds up to the sum on its left, or the sum above it."),
        N_("No number may appear twice in one run."),
    )
    example = "https://puzz.link/p?kakuro/2/2/n4637"
    example_hint = N_(
        "Only 1 and 2 make 3, and only 1 and 3 make 4. So the cell where those runs cross is 1."
    )
    default_size = 5
    offers = dict.fromkeys((2, 3), LEVELS[:2]) | dict.fromkeys((4, 5, 6, 7), LEVELS)
    presets = by_age((3, "easy"), (4, "easy"), (5, "medium"))
    puzzlink_types = ("kakuro",)

    def symbols(self, puzzle: KakuroPuzzle) -> str:
        return "123456789"

    def fixed(self, puzzle: KakuroPuzzle) -> Mapping[int, int]:
        return {cell: 0 for cell, is_white in enumerate(puzzle.white) if not is_white}

    def breaches(self, puzzle: KakuroPuzzle, values: Values) -> Breaches:
        yield from ([at] for at, white in enumerate(puzzle.white) if white and values[at] == 0)
        yield from _runs_of(puzzle).breaches(values)

    def logic(self, puzzle: KakuroPuzzle) -> Logic:
        runs = _runs_of(puzzle)
        cross_out = runs.units.cross_out()
        difference = Technique(N_("Across minus down"), "hard", runs.differences, 2)
        easy = [runs.last_cell, runs.one_way, cross_out]
        # These two add nothing to the others but a move in one step.
        glances = [
            Technique(N_("Where sums cross"), "easy", partial(runs.crossings, True), 1.4),
            Technique(runs.ways.name, "medium", partial(runs.crossings, False), 0.9),
        ]
        return Logic(
            [runs.digits if is_white else 1 << 0 for is_white in puzzle.white],
            [*easy, runs.ways, runs.fit_few, runs.fit, difference, *glances],
            pruning=[runs.fit, cross_out],
        )

    def attempt(self, size: int, level: Level, rng: Random) -> KakuroPuzzle | None:
        white = _random_pattern(size, rng)
        runs = [cells for cells, *_ in _runs(size, size, white)]

        def refilled(old: list[int], cells: list[int]) -> list[int] | None:
            answer = list(old)
            for cell in cells:
                crossing = [[answer[at] for at in run] for run in runs if cell in run]
                if not (odds := _odds(crossing, answer[cell], level)):
                    return None
                (answer[cell],) = rng.choices(list(odds), list(odds.values()))
            return answer

        def change(answer: list[int], stuck: list[int]) -> list[int] | None:
            own = rng.choice([run for run in runs if not set(run).isdisjoint(stuck)])
            return refilled(answer, [cell for cell in own if cell in stuck])

        def showing(answer: list[int]) -> KakuroPuzzle:
            return KakuroPuzzle(size, size, white, tuple(sum(answer[c] for c in r) for r in runs))

        first = refilled([0] * size**2, 3 * [cell for cell in range(size**2) if white[cell]])
        slack = partial(rng.expovariate, 1)  # Now and then a step back gets out of a dead end.
        return self.repaired(first, showing, change, level, 2 * size**2, slack)

    def draw(self, puzzle: KakuroPuzzle) -> Board:
        width, height, runs, sums = puzzle.width, puzzle.height, _runs_of(puzzle), puzzle.sums
        spots = starmap(Spot.of_cell, product(range(-1, height), range(-1, width)))
        white = set(compress(self.spots(puzzle), puzzle.white))
        clues = [
            Clue(spot, "#", art.sums(sums.get((spot, True)), sums.get((spot, False))), kind="plain")
            for spot in spots
            if spot not in white
        ]

        def sums_at(cell: int) -> Iterator[Message]:
            for words, through in zip((_ACROSS, _DOWN), runs.through, strict=True):
                if total := through[cell].total:
                    yield Message(words, num=len(through[cell].cells), total=total)

        return Board(width, height, self.name, self.digit_slots(puzzle, sums_at), clues)

    def turned(self, puzzle: KakuroPuzzle, turn: Turn) -> KakuroPuzzle:
        old = puzzle.width, puzzle.height
        shape, white = turn.shape(*old), turn.grid(puzzle.white, *old)
        runs = zip(_runs(*old, puzzle.white), puzzle.totals, strict=True)
        totals = {
            (min(turn.cell(cell, *old) for cell in cells), is_down != turn.transpose): total
            for (cells, _, is_down), total in runs
        }
        moved = (totals[cells[0], is_down] for cells, _, is_down in _runs(*shape, white))
        return KakuroPuzzle(*shape, white, tuple(moved))

    def read_puzzlink(self, width: int, height: int, body: str) -> KakuroPuzzle:
        codecs.require_size(width, height, 2, 50)
        white, sums = codecs.read_sum_grid(body, width, height)
        totals = (sums.get((spot, is_down), 0) for _, spot, is_down in _runs(width, height, white))
        return KakuroPuzzle(width, height, white, tuple(totals))

    def write_id(self, puzzle: KakuroPuzzle) -> str:
        body = codecs.write_sum_grid(puzzle.white, puzzle.width, puzzle.sums)
        return codecs.write_link("kakuro", puzzle.width, puzzle.height, body)


def _odds(runs: list[list[int]], old: int, level: Level) -> dict[int, float]:
    """For each new digit where these runs cross. Those that leave few ways to add up do best."""
    return {
        digit: prod(len(ways(sum(run) - old + digit, len(run))) or 1 for run in runs)
        ** -PULL[level]
        for digit in range(1, 10)
        if not any(digit in run for run in runs)
    }


def _random_pattern(size: int, rng: Random) -> tuple[bool, ...]:
    """All in one piece, reaching every side, and with no run of one cell."""
    grid, (least, most) = bit_grid(size, size), BLACK[size]
    while True:
        white, wanted = grid.all, rng.randint(least, most)
        for cell in rng.sample(range(size**2), size**2):
            # From 5 up there are patterns enough among the symmetrical ones, which look best.
            rest = white & ~bit_set({cell, size**2 - 1 - cell if size > 4 else cell})
            while True:
                left, right, up, down = grid.side_steps(rest)
                if rest == (rest := rest & (left | right) & (up | down)):
                    break
            is_whole = all(rest & line for line in grid.rows + grid.columns)
            if size**2 - rest.bit_count() <= wanted and is_whole and grid.is_connected(rest):
                white = rest
        if size**2 - white.bit_count() >= least:
            return tuple(bool(white >> cell & 1) for cell in range(size**2))
