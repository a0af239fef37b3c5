"""What the genres of one closed loop share. A slot is a line that may join two dots."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random

from puzzleswiss.genres.bitgrid import BitGrid, bit_grid
from puzzleswiss.genres.clued import SignGenre, Signs
from puzzleswiss.genres.deduction import Finding, Logic, Technique, members
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.graph import Graph
from puzzleswiss.genres.head_start import HeadStartGenre
from puzzleswiss.genres.shading import on_and_off, setting, technique
from puzzleswiss.genres.solver import OFF, ON, Breaches, Cells, Contradiction, Values, bits
from puzzleswiss.messages import N_

_PASSES = N_("The loop already comes in and goes out here, so no other line can join it.")
_GOES_ON = N_("The loop cannot stop here, and this is its only way on.")
_DEAD_END = N_("A line here would run into a dead end.")
_TOO_SOON = N_("A line here would close the loop too soon.")
_WAY_OUT = N_("The loose ends in this area cannot all pair up, so one must leave by this last gap.")
_NO_WAY_OUT = N_("If the loop went into this area by its last gap, it could not get out again.")
_CLOSED = N_("The loop is closed, so there are no more lines.")


class Network(Graph):
    """Lines at ``spots``. They run along cell sides, or else ``across`` them from cell to cell."""

    def __init__(self, spots: Sequence[Spot], across: bool = False) -> None:
        ends = {
            slot: (Spot(y - 1, x), Spot(y + 1, x))
            if y % 2 != across
            else (Spot(y, x - 1), Spot(y, x + 1))
            for slot, (y, x) in enumerate(spots)
        }
        super().__init__(ends)

    def round(self, inside: int, width: int) -> int:
        """The lines round some of the squares that the dots make, which are ``width`` to a row."""
        first, loop = min(self.dots), 0
        for square in members(inside):
            y, x = first.row + square // width * 2, first.column + square % width * 2
            a, b, c, d = (self.dots[Spot(y + dy, x + dx)] for dy in (0, 2) for dx in (0, 2))
            loop ^= (a | d) & (b | c)
        return loop

    def piece(self, line: int, on: int) -> tuple[int, list[Spot]]:
        """The run of lines that this one is part of, with its loose ends."""
        piece, loose = line, []
        todo = list(self.ends[line.bit_length() - 1])
        for dot in todo:
            lines = self.dots[dot] & on
            if lines.bit_count() == 1:
                loose.append(dot)
            for slot in members(lines & ~piece):
                todo += [end for end in self.ends[slot] if end != dot]
            piece |= lines
        return piece, loose

    def pieces(self, on: int) -> Iterator[tuple[int, list[Spot]]]:
        while on:
            piece, loose = self.piece(on & -on, on)
            on &= ~piece
            yield piece, loose

    def breaches(self, values: Values) -> Breaches:
        on, off = on_and_off(values)
        open_ = self.all & ~(on | off)
        if not on | open_:
            yield list(range(len(values)))
        for lines in self.dots.values():
            count = (lines & on).bit_count()
            if count > 2 or (count == 1 and not lines & open_):
                yield list(members(lines & on))
        for piece, loose in self.pieces(on):
            if not loose and piece != on:
                yield list(members(piece))

    def follow(self, on: int, off: int) -> Iterator[Finding]:
        """A dot has two lines or none."""
        known = on | off
        for dot, lines in self.dots.items():
            count, unknown = (lines & on).bit_count(), lines & ~known
            if count > 2 or (count == 1 and not unknown):
                raise Contradiction
            if unknown and (count == 2 or unknown.bit_count() == 1):
                why, state = ((_DEAD_END, OFF), (_GOES_ON, ON), (_PASSES, OFF))[count]
                yield Finding(why, setting(unknown, state), members(lines), [dot])

    def closed(self, on: int, off: int) -> Iterator[Finding]:
        if on and all((lines & on).bit_count() != 1 for lines in self.dots.values()):
            if self.piece(on & -on, on)[0] != on:
                raise Contradiction
            yield Finding(_CLOSED, setting(self.all & ~on & ~off, OFF), members(on))

    def one_loop(self, fits: Callable[[int], bool], on: int, off: int) -> Iterator[Finding]:
        for piece, loose in self.pieces(on):
            if not loose and piece != on:
                raise Contradiction
            if len(loose) == 2:
                gap = self.dots[loose[0]] & self.dots[loose[1]] & ~on & ~off
                if gap and not (piece == on and fits(on | gap)):
                    yield Finding(_TOO_SOON, setting(gap, OFF), members(piece))

    def doors(self, on: int, off: int) -> Iterator[Finding]:
        """The loop leaves any area as often as it enters."""
        if on and on & ~self.piece(on & -on, self.all & ~off)[0]:
            raise Contradiction
        for door, area in self.only_ways(self.all & ~(on | off)):
            is_odd = sum((self.dots[dot] & on).bit_count() for dot in area) % 2
            slots = (slot for dot in area for slot in members(self.dots[dot]))
            yield Finding(_WAY_OUT if is_odd else _NO_WAY_OUT, {door: ON if is_odd else OFF}, slots)

    def logic(self, start: Cells, own: Sequence[Technique], fits: Callable[[int], bool]) -> Logic:
        """A genre's techniques and the loop's. ``fits``: would these lines satisfy every clue?"""
        follow = technique(N_("Follow the loop"), "easy", self.follow, 0.3)
        closed = technique(N_("One loop"), "easy", self.closed, 0.1)
        too_soon = technique(N_("One loop"), "medium", partial(self.one_loop, fits), 0.6)
        doors = technique(N_("Only way out"), "hard", self.doors)
        easy = [technique for technique in own if technique.level == "easy"]
        quick, slow = [*easy, follow, closed, too_soon], [t for t in own if t not in easy]
        return Logic(start, [*quick, *slow, doors])


class LoopGenre(SignGenre, HeadStartGenre[Signs]):
    family = "lines"
    gesture = "trace"
    puzzlink_variants = ("f",)


def random_inside(width: int, height: int, rng: Random) -> int:
    """The cells inside a winding loop, as a bit set."""
    grid = bit_grid(width, height)
    inside = 1 << rng.randrange(width * height)
    for _ in range(round(width * height * rng.uniform(0.5, 0.65))):
        frontier = list(bits(grid.beside(inside) & ~inside))
        # Growing at the tips makes arms, and so a long loop.
        frontier.sort(key=lambda cell: (grid.touching(cell) & inside).bit_count() * rng.random())
        inside |= next((cell for cell in frontier if has_one_rim(inside | cell, grid)), 0)
    return inside


def has_one_rim(inside: int, grid: BitGrid) -> bool:
    """Whether the cells hang together and leave no hole, even at a corner."""
    outside = grid.all & ~inside
    has_no_hole = grid.flood(outside & grid.edge, outside) == outside
    return inside > 0 and has_no_hole and grid.is_connected(inside)
