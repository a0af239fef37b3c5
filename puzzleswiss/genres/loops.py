"""What the genres of one closed loop share. A slot is a line that may join two dots."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from random import Random

from puzzleswiss.genres.bitgrid import bit_grid, bit_set
from puzzleswiss.genres.deduction import Finding, members
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.shading import setting
from puzzleswiss.genres.solver import OFF, ON, Breaches, Contradiction, Values, bits
from puzzleswiss.messages import N_

_PASSES = N_("The loop already comes in and goes out here, so no other line can join it.")
_GOES_ON = N_("The loop cannot stop here, and this is its only way on.")
_DEAD_END = N_("A line here would run into a dead end.")
_TOO_SOON = N_("A line here would close the loop too soon.")
_CLOSED = N_("The loop is closed, so there are no more lines.")


class Network:
    """Lines at ``spots``. They run along cell sides, or else ``across`` them from cell to cell."""

    def __init__(self, spots: Sequence[Spot], across: bool = False) -> None:
        self.all = (1 << len(spots)) - 1
        self.ends = [
            (Spot(y - 1, x), Spot(y + 1, x))
            if y % 2 != across
            else (Spot(y, x - 1), Spot(y, x + 1))
            for y, x in spots
        ]
        #: The lines at each dot, as a bit set.
        self.dots: dict[Spot, int] = defaultdict(int)
        for slot, ends in enumerate(self.ends):
            for dot in ends:
                self.dots[dot] |= 1 << slot

    def pieces(self, on: int) -> Iterator[tuple[int, list[Spot]]]:
        """Each connected run of lines, with its loose ends."""
        while on:
            piece, loose = on & -on, []
            todo = list(self.ends[piece.bit_length() - 1])
            for dot in todo:
                lines = self.dots[dot] & on
                if lines.bit_count() == 1:
                    loose.append(dot)
                for slot in members(lines & ~piece):
                    todo += [end for end in self.ends[slot] if end != dot]
                piece |= lines
            on &= ~piece
            yield piece, loose

    def breaches(self, values: Values) -> Breaches:
        on = bit_set(slot for slot, value in enumerate(values) if value)
        open_ = bit_set(slot for slot, value in enumerate(values) if value is None)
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

    def one_loop(self, fits: Callable[[int], bool], on: int, off: int) -> Iterable[Finding]:
        """``fits`` says whether a loop of just these lines would satisfy every clue."""
        for piece, loose in self.pieces(on):
            if not loose:
                if piece != on:
                    raise Contradiction
                yield Finding(_CLOSED, setting(self.all & ~on & ~off, OFF), members(piece))
            elif len(loose) == 2:
                gap = self.dots[loose[0]] & self.dots[loose[1]] & ~on & ~off
                if gap and not (piece == on and fits(on | gap)):
                    yield Finding(_TOO_SOON, setting(gap, OFF), members(piece))


def random_inside(width: int, height: int, rng: Random) -> int:
    """The cells inside a winding loop, as a bit set. They leave no hole, even at a corner."""
    grid = bit_grid(width, height)
    inside = 1 << rng.randrange(width * height)
    for _ in range(round(width * height * rng.uniform(0.5, 0.65))):
        frontier = list(bits(grid.beside(inside) & ~inside))
        # Growing at the tips makes arms, and so a long loop.
        frontier.sort(key=lambda cell: (grid.touching(cell) & inside).bit_count() * rng.random())
        for cell in frontier:
            outside = grid.all & ~inside & ~cell
            if grid.flood(outside & grid.edge, outside) == outside:
                inside |= cell
                break
    return inside
