"""Skyscrapers: clues outside a Latin square count the buildings seen from there."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from itertools import accumulate, takewhile
from random import Random

from puzzleswiss.genres import codecs
from puzzleswiss.genres.board import Board, Choice, Clue, art
from puzzleswiss.genres.deduction import Finding, Logic, Technique, fitted
from puzzleswiss.genres.digits import DigitGenre, puzzlink_digits, split_id, square_size
from puzzleswiss.genres.geometry import Line, Spot, Turn, columns, rows
from puzzleswiss.genres.latin import square
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.solver import Breaches, Cells, Values, bits
from puzzleswiss.messages import N_, Message

# Easy puzzles keep spare givens, so that they are short as well as simple.
EASY_GIVENS = {3: 1, 4: 2, 5: 5, 6: 12}

#: A line, with the clues at its start and at its end. 0 is no clue.
View = tuple[Line, int, int]

_SEES_ONE = N_("This clue sees only one building, so the tallest, %(digit)d, stands beside it.")
_SEES_ALL = N_("This clue sees every building, so they go up in order from 1.")
_KEEP_BACK = N_(
    "The clue %(clue)d must see that many buildings, so this one can be at most %(digit)d high."
)
_ORDERS = N_("Try the ways to finish this line: the view is only right with %(digits)s here.")

#: For each side's clues: their words, the turn of their arrow, and the step out to the margin.
_VIEWS = (
    (N_("From the top you see %(count)d."), 0, -1, 0),
    (N_("From the bottom you see %(count)d."), 180, 1, 0),
    (N_("From the left you see %(count)d."), 270, 0, -1),
    (N_("From the right you see %(count)d."), 90, 0, 1),
)


@dataclass(frozen=True)
class SkyscrapersPuzzle:
    size: int
    #: Top, bottom, left, right; each from the left or from the top. 0 is no clue.
    clues: tuple[int, ...]
    givens: tuple[int, ...]


class Skyscrapers(DigitGenre[SkyscrapersPuzzle]):
    key = "skyscrapers"
    name = N_("Skyscrapers")
    family = "numbers"
    rules = (
        N_("Fill each row and column with the numbers from 1 up, using each number once."),
        N_("Each number is the height of a building, and tall ones hide shorter ones behind them."),
        N_("A clue outside the grid says how many buildings you can see from there."),
    )
    example = "4:4/2/1/2/1/2/3/3/3/3/2/1/2/1/2/4"
    example_hint = N_("The 4 above the first column sees every building, so they go 1, 2, 3, 4.")
    default_size = 5
    offers = {3: LEVELS[:1]} | dict.fromkeys((4, 5, 6), LEVELS)
    presets = by_age((4, "easy"), (4, "medium"), (5, "medium"))
    tatham_name = "towers"
    puzzlink_types = ("skyscrapers", "skyscraper", "building")

    def breaches(self, puzzle: SkyscrapersPuzzle, values: Values) -> Breaches:
        yield from square(puzzle.size).breaches(values)
        for clue, line in zip(puzzle.clues, _sight_lines(puzzle.size), strict=True):
            front = tuple(takewhile(lambda cell: values[cell] is not None, line))
            heights = [values[cell] or 0 for cell in front]
            # The tallest building is always seen, and hides all the rest.
            seen = _count_seen([*heights, puzzle.size])
            if clue and (seen > clue or (seen < clue and puzzle.size in heights)):
                yield front

    def logic(self, puzzle: SkyscrapersPuzzle) -> Logic:
        grid = square(puzzle.size)
        clue_of = dict(zip(_sight_lines(puzzle.size), puzzle.clues, strict=True))
        one_end = [(line, clue, 0) for line, clue in clue_of.items() if clue]
        both_ends = [(line, clue_of[line], clue_of[line[::-1]]) for line in grid.lines]
        orders = partial(_try_orders, [v for v in both_ends if v[1] or v[2]], puzzle.size)
        whole_lines = Technique(N_("Try the orders"), "hard", orders)
        return Logic(
            grid.start(puzzle.givens),
            [
                *grid.singles(),
                Technique(N_("Read a clue"), "easy", partial(_keep_tall_ones_back, one_end), 0.5),
                Technique(whole_lines.name, "easy", partial(_try_orders, one_end, 2), 2),
                Technique(whole_lines.name, "medium", partial(_try_orders, one_end, 3), 1.5),
                grid.last_gap,
                whole_lines,
                grid.sets,
                grid.x_wing,
            ],
            pruning=(*grid.singles(), whole_lines),
        )

    def attempt(self, size: int, level: Level, rng: Random) -> SkyscrapersPuzzle | None:
        answer = square(size).lopsided_filling(rng)
        counts = [_count_seen(answer[cell] for cell in line) for line in _sight_lines(size)]
        clues, order = (rng.sample(range(count), count) for count in (4 * size, size * size))
        full = SkyscrapersPuzzle(size, tuple(counts), tuple(answer))
        if level == "easy":
            return self.with_few_givens(full, order, level, EASY_GIVENS[size])
        puzzle = self.with_few_givens(full, order, level)

        def having(kept: list[int]) -> SkyscrapersPuzzle:
            return replace(puzzle, clues=tuple(n * (at in kept) for at, n in enumerate(counts)))

        # A few more clues go than the level asks for, for variety.
        return self.hardened(having, clues, level, most=3 * size)

    def draw(self, puzzle: SkyscrapersPuzzle) -> Board:
        size = puzzle.size
        towers = {d: _tower(int(d) / size) for d in self.symbols(puzzle)}
        clues = [
            given._replace(picture=towers[given.text] + art.number(given.text))
            for given in self.given_clues(puzzle)
        ]
        labels: list[list[Message]] = [[] for _ in puzzle.givens]
        for at, (count, line) in enumerate(zip(puzzle.clues, _sight_lines(size), strict=True)):
            if count:
                words, degrees, down, across = _VIEWS[at // size]
                row, column = divmod(line[0], size)
                arrow = art.turned(f'<path d="M-2.2 6h4.4L0 8.4z" fill="{art.PEN}"/>', degrees)
                picture = art.number(count, size=10.5) + arrow
                clues.append(Clue(Spot.of_cell(row + down, column + across), str(count), picture))
                for cell in line:
                    labels[cell].append(Message(words, count=count))
        choices = [Choice(digit, digit, tower) for digit, tower in towers.items()]
        return Board(size, size, self.name, self.slots(puzzle, choices, labels.__getitem__), clues)

    def turned(self, puzzle: SkyscrapersPuzzle, turn: Turn) -> SkyscrapersPuzzle:
        size, lines = puzzle.size, _sight_lines(puzzle.size)
        moved = {
            tuple(turn.cell(cell, size, size) for cell in line): clue
            for line, clue in zip(lines, puzzle.clues, strict=True)
        }
        return replace(super().turned(puzzle, turn), clues=tuple(moved[line] for line in lines))

    def read_id(self, game_id: str) -> SkyscrapersPuzzle:
        size, _, description = split_id(game_id, "(?:d[ehxu])?")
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
        clues, rest = puzzlink_digits(body, 4 * size, size)
        givens, rest = puzzlink_digits(rest, size**2, size) if rest else ((0,) * size**2, "")
        if rest:
            raise codecs.damaged()
        return SkyscrapersPuzzle(size, clues, givens)


def _tower(share: float) -> str:
    """A building with lit windows. It is pale, since its height is written over it."""
    top = round(10 - 17.5 * share, 1)
    windows = "".join(f"M-6.8 {y}h1.8M3.6 {y}h1.8" for y in range(8, round(top) + 1, -3))
    return (
        f'<path d="M-8.4 10V{top}H6.8V10z" fill="#cfe6ff"/>'
        f'<path d="M6.8 10V{top}l2-1.5V10z" fill="#86b4ea"/>'
        f'<path d="M-8.4 {top}l2-1.5H8.8l-2 1.5z" fill="#9cc5f5"/>'
        + art.stroke(windows, "#86b4ea", 1.5, ' stroke-linecap="butt"')
    )


@cache
def _sight_lines(size: int) -> tuple[Line, ...]:
    """The cells that each clue looks along, nearest first."""
    down, across = columns(size, size), rows(size, size)
    return (*down, *(line[::-1] for line in down), *across, *(line[::-1] for line in across))


@cache
def _clue_spot(line: Line) -> Spot:
    (y, x), (next_y, next_x) = divmod(line[0], len(line)), divmod(line[1], len(line))
    return Spot.of_cell(2 * y - next_y, 2 * x - next_x)


def _count_seen(heights: Iterable[int]) -> int:
    return len(set(accumulate(heights, max)))


def _keep_tall_ones_back(views: Sequence[View], cells: Cells) -> Iterator[Finding]:
    """A 1 stands beside the tallest; a larger clue needs room for that many rising steps."""
    for line, clue, _ in views:
        size = len(line)
        if clue == 1 and cells[line[0]] != 1 << size:
            yield Finding(_SEES_ONE, {line[0]: 1 << size}, line, [_clue_spot(line)], digit=size)
        elif clue == size:
            rising = {cell: 2 << distance for distance, cell in enumerate(line)}
            yield Finding(_SEES_ALL, rising, line, [_clue_spot(line)])
        else:
            for tallest, cell in enumerate(line[: clue - 1], size - clue + 1):
                if cells[cell] >> tallest + 1:
                    keep = {cell: (2 << tallest) - 1}
                    yield Finding(
                        _KEEP_BACK, keep, line, [_clue_spot(line)], clue=clue, digit=tallest
                    )


def _try_orders(views: Sequence[View], most_gaps: int, cells: Cells) -> Iterator[Finding]:
    """In lines with few enough empty cells, keep the heights of the orders that fit the clues."""
    for line, front, back in views:
        masks = tuple([cells[cell] for cell in line])
        gaps = len([mask for mask in masks if mask & (mask - 1)])
        if gaps <= most_gaps and (fitting := _fitting_heights(masks, front, back)) != masks:
            spots = [_clue_spot(end) for end, clue in ((line, front), (line[::-1], back)) if clue]
            yield from fitted(_ORDERS, cells, line, fitting, spots)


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
