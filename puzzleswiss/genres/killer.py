"""Killer sudoku: dashed cages add up to their totals, and repeat no digit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import permutations
from random import Random

from puzzleswiss.genres import codecs, regions
from puzzleswiss.genres.bitgrid import bit_grid, bit_set
from puzzleswiss.genres.board import Board, Clue, places
from puzzleswiss.genres.cages import ADD, Cage, described
from puzzleswiss.genres.deduction import Finding, Logic, Technique, members, one_of
from puzzleswiss.genres.geometry import Turn, neighbours
from puzzleswiss.genres.latin import square
from puzzleswiss.genres.protocol import Level, by_age, offered
from puzzleswiss.genres.regions import Regions
from puzzleswiss.genres.solver import Breaches, Cells, Contradiction, Values, deduce
from puzzleswiss.genres.sudoku import BOX_WIDTHS, BoxedGenre, SudokuPuzzle, split_solo_id
from puzzleswiss.genres.sums import Sum, Sums, only
from puzzleswiss.messages import N_

CAGE_SIZES: dict[Level, tuple[int, ...]] = {
    "easy": (2, 2, 2, 2, 3),
    "medium": (2, 2, 3),
    "hard": (2, 3, 3, 4),
}
#: The least and the most. Easy puzzles get a start, and large ones are rare without any.
GIVENS: dict[int, dict[Level, tuple[int, int]]] = {
    4: {"easy": (2, 3), "medium": (0, 0)},
    6: {"easy": (8, 8), "medium": (0, 0), "hard": (0, 0)},
    9: {"easy": (28, 28), "medium": (0, 8), "hard": (0, 4)},
}

_STICKS_IN = N_(
    "All the numbers in the marked area add up to %(total)d. The cages and numbers inside it"
    " make %(known)d, so this cell is %(digit)d."
)
_STICKS_OUT = N_(
    "All the numbers in the marked area add up to %(total)d. With this cell, which sticks out,"
    " its cages and numbers make %(known)d. So this cell is %(digit)d."
)
_TWO_CELLS = N_(
    "All the numbers in the marked area add up to %(total)d. Comparing that with its cages leaves"
    " %(rest)d for this cell and one other, so this cell can only be %(digits)s."
)
_CLAIM = N_("This cage needs a %(digit)d. Wherever that goes, it rules out a %(digit)d here.")


@dataclass(frozen=True)
class KillerPuzzle(SudokuPuzzle):
    cages: Regions
    totals: tuple[int, ...]


class _Cages(Sums):
    def __init__(self, size: int, box_width: int, cages: Regions, totals: Sequence[int]) -> None:
        groups, spots = regions.cells_of(cages), places.cells(size, size)
        pairs = zip(groups, totals, strict=True)
        sums = [Sum(cells, total, spots[cells[0]]) for cells, total in pairs]
        self.grid, self.bit_sets = square(size, box_width), regions.bit_sets(cages)
        super().__init__(sums, size, (*self.grid.units, *groups))

    @cached_property
    def peers(self) -> list[int]:
        return [bit_set(self.units.peers(cell)) for cell in range(self.grid.size**2)]

    @cached_property
    def areas(self) -> tuple[list[int], list[int]]:
        """Single units, and then those with neighbouring lines and boxes taken together."""
        grid = self.grid
        units, boxes = [*map(bit_set, grid.units)], [*map(bit_set, grid.boxes)]
        bands = {
            sum(map(bit_set, lines[first:last]))
            for lines in (grid.rows, grid.columns)
            for first in range(grid.size)
            for last in range(first + 2, min(first + 4, grid.size) + 1)
        }
        beside = bit_grid(grid.size, grid.size).beside
        pairs = {one | other for one in boxes for other in boxes if beside(one) & other}
        return units, [*units, *sorted((bands | pairs) - set(units), key=int.bit_count)]

    def totals(self, is_hard: bool, cells: Cells) -> Iterator[Finding]:
        """An area's total, less its cages, is in the empty cells that stick in or out."""
        gaps = bit_set(cell for cell, mask in enumerate(cells) if mask & (mask - 1))
        digits = [0 if mask & (mask - 1) else mask.bit_length() - 1 for mask in cells]
        splits = zip(self.sums, self.bit_sets, strict=True)
        cages = [(own, held & gaps, own.split(cells)[1]) for own, held in splits if held & gaps]
        for area in self.areas[is_hard]:
            touching = [cage for cage in cages if cage[1] & area]
            crossing = sum(empty for _, empty, _ in touching if empty & ~area)
            for ends, is_out in ((crossing & area, False), (crossing & ~area, True)):
                if 0 < ends.bit_count() <= 1 + is_hard:
                    used = [cage for cage in touching if is_out or not cage[1] & ~area]
                    known = sum(rest for *_, rest in used) + sum(digits[c] for c in members(area))
                    total = area.bit_count() * (self.grid.size + 1) // 2
                    rest, values = abs(total - known), {"total": total, "known": known}
                    slots, clues = [*members(area | ends)], [own.spot for own, *_ in used]
                    one, *others = members(ends)
                    if not others:
                        why = _STICKS_OUT if is_out else _STICKS_IN
                        yield Finding(why, {one: only(rest)}, slots, clues, digit=rest, **values)
                    for cell, other in permutations((one, *others), 2):
                        keep = cells[cell] & sum(only(rest - d) for d in members(cells[other]))
                        if not keep:
                            raise Contradiction
                        said = {"total": total, "rest": rest, "digits": one_of(keep)}
                        yield Finding(_TWO_CELLS, {cell: keep}, slots, clues, **said)

    def claims(self, cells: Cells) -> Iterator[Finding]:
        for own in self.sums:
            for digit in members(self.needed(own, cells) & ~own.split(cells)[2]):
                bit, seen = 1 << digit, (1 << len(cells)) - 1
                for cell in own.cells:
                    if cells[cell] & bit:
                        seen &= self.peers[cell]
                if keep := {cell: ~bit for cell in members(seen) if cells[cell] & bit}:
                    yield Finding(_CLAIM, keep, own.cells, [own.spot], digit=digit)


_cached_cages = lru_cache(maxsize=64)(_Cages)


def _cages(puzzle: KillerPuzzle) -> _Cages:
    return _cached_cages(puzzle.size, puzzle.box_width, puzzle.cages, puzzle.totals)


class Killer(BoxedGenre[KillerPuzzle]):
    key = "killer"
    family = "numbers"
    name = N_("Killer sudoku")
    rules = (
        N_("Fill each empty cell with a number, from 1 up to the width of the grid."),
        N_("No number may appear twice in a row, a column, a thick box or a dashed cage."),
        N_("The numbers in a dashed cage add up to the small number in its corner."),
    )
    example = "2x2k:a1n,a_________abdb_,5a6_8_6_9h6a"
    example_hint = N_("The top left cage adds up to 5 and has a 1, so its other cell must be 4.")
    default_size = 6
    offers = offered(GIVENS)
    presets = by_age((4, "easy"), (6, "easy"), (6, "medium"))
    tatham_name = "solo"

    def breaches(self, puzzle: KillerPuzzle, values: Values) -> Breaches:
        yield from _cages(puzzle).grid.strays(values)
        yield from _cages(puzzle).breaches(values)

    def logic(self, puzzle: KillerPuzzle) -> Logic:
        cages = _cages(puzzle)
        grid = cages.grid
        singles = [cages.units.cross_out(effort=1.5), grid.singles()[1]]
        easy = [*singles, cages.last_cell, cages.one_way, grid.last_gap]
        locked = replace(grid.locked, level="medium", effort=2)
        claims = Technique(locked.name, "medium", cages.claims, 2)
        total = Technique(N_("Add up an area"), "medium", partial(cages.totals, False), 1.2)
        totals = Technique(total.name, "hard", partial(cages.totals, True))
        medium = [cages.fit_few, cages.ways, claims, locked, total]
        return Logic(
            grid.start(puzzle.givens),
            [*easy, *medium, cages.fit, totals, grid.sets, grid.x_wing],
            pruning=[*singles, cages.fit, claims, locked, totals],
        )

    def attempt(self, size: int, level: Level, rng: Random) -> KillerPuzzle | None:
        answer = square(size, BOX_WIDTHS[size]).lopsided_filling(rng)
        if not (cages := _random_cages(size, level, answer, rng)):
            return None
        totals = tuple(sum(answer[cell] for cell in cage) for cage in regions.cells_of(cages))
        puzzle = KillerPuzzle(size, BOX_WIDTHS[size], (0,) * size**2, cages, totals)
        logic, (least, most) = self.logic(puzzle), GIVENS[size][level]
        cells, givens = list(logic.start), [0] * size**2
        for count in range(most + 1):
            deduce(cells, logic.up_to(level))
            stuck = [cell for cell, mask in enumerate(cells) if mask & (mask - 1)]
            if not stuck and count >= least:
                return replace(puzzle, givens=tuple(givens))
            # No cage is given whole.
            shown = {cages[cell] for cell, digit in enumerate(givens) if digit}
            spare = [cell for cell in range(size**2) if cages[cell] not in shown]
            if not (choices := stuck or spare):
                break
            cell = rng.choice(choices)
            givens[cell], cells[cell] = answer[cell], 1 << answer[cell]
        return None

    def draw(self, puzzle: KillerPuzzle) -> Board:
        board, sums = super().draw(puzzle), _cages(puzzle).sums
        labels = [[described(Cage(own.cells, ADD, own.total), at)] for at, own in enumerate(sums)]
        slots = self.digit_slots(puzzle, lambda cell: labels[puzzle.cages[cell]])
        totals = [Clue(own.spot, str(own.total), kind="corner") for own in sums]
        return replace(board, slots=slots, clues=[*board.clues, *totals], cages=puzzle.cages)

    def turned(self, puzzle: KillerPuzzle, turn: Turn) -> KillerPuzzle:
        moved = turn.grid(puzzle.cages, puzzle.size, puzzle.size)
        totals = tuple(puzzle.totals[cage] for cage in dict.fromkeys(moved))
        return replace(super().turned(puzzle, turn), cages=regions.numbered(moved), totals=totals)

    def read_id(self, game_id: str) -> KillerPuzzle:
        size, width, description = split_solo_id(game_id, "k")
        if description.count(",") != 2:
            raise codecs.damaged()
        givens, walls, sums = description.split(",")
        cages = regions.read_walls(walls, size)
        corners = zip(cages, codecs.read_digit_grid(sums, size, 45), strict=True)
        totals = sorted((cage, total) for cage, total in corners if total)
        if [cage for cage, _ in totals] != list(range(max(cages) + 1)):
            raise codecs.damaged()
        digits = codecs.read_digit_grid(givens, size)
        return KillerPuzzle(size, width, digits, cages, tuple(total for _, total in totals))

    def write_id(self, puzzle: KillerPuzzle) -> str:
        size, corners = puzzle.size, {own.cells[0]: own.total for own in _cages(puzzle).sums}
        sums = codecs.write_digit_grid([corners.get(cell, 0) for cell in range(size**2)])
        givens = codecs.write_digit_grid(puzzle.givens)
        walls = regions.write_walls(puzzle.cages, size)
        return f"{puzzle.box_height}x{puzzle.box_width}k:{givens},{walls},{sums}"


def _random_cages(size: int, level: Level, answer: Sequence[int], rng: Random) -> Regions | None:
    """Tatham's program refuses a cage of one cell, so such a cell joins a neighbour."""
    groups = regions.small_groups(size, CAGE_SIZES[level], 0, rng, answer)
    group_of = {cell: group for group in groups for cell in group}
    for cell in range(size**2):
        if len(group_of[cell]) == 1:
            near = [group_of[other] for other in neighbours(size, size)[cell]]
            if not (near := [g for g in near if all(answer[at] != answer[cell] for at in g)]):
                return None
            group_of[cell] = min(near, key=len)
            group_of[cell].append(cell)
    return regions.numbered([group_of[cell][0] for cell in range(size**2)])
