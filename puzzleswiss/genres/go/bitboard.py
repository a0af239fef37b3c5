"""Sets of points as the bits of an integer, which makes reading ahead fast enough in Python."""

from collections.abc import Iterable

from puzzleswiss.go.board import Board, Colour
from puzzleswiss.go.points import Point


class Grid:
    """The geometry of one board size. A spare bit ends each row, so that shifts do not wrap."""

    def __init__(self, width: int, height: int) -> None:
        self.stride = width + 1
        self.full = sum(((1 << width) - 1) << (row * self.stride) for row in range(height))

    def bits(self, points: Iterable[Point]) -> int:
        return sum(1 << (row * self.stride + column) for column, row in set(points))

    def point(self, bit: int) -> Point:
        row, column = divmod(bit.bit_length() - 1, self.stride)
        return Point(column, row)

    def stones(self, board: Board, colour: Colour) -> int:
        return self.bits(point for point, found in board.stones().items() if found == colour)

    def near(self, bits: int) -> int:
        """Every point next to one of ``bits``."""
        return (bits << 1 | bits >> 1 | bits << self.stride | bits >> self.stride) & self.full

    def group(self, seed: int, stones: int) -> int:
        stride = self.stride
        while True:
            grown = (seed | seed << 1 | seed >> 1 | seed << stride | seed >> stride) & stones
            if grown == seed:
                return seed
            seed = grown

    def groups(self, seeds: int, stones: int, empty: int) -> list[tuple[int, int]]:
        """Each group of ``stones`` that includes one of ``seeds``, with its liberties."""
        found = []
        seeds &= stones
        while seeds:
            group = self.group(seeds & -seeds, stones)
            found.append((group, self.near(group) & empty))
            seeds &= ~group
        return found

    def play(self, mine: int, theirs: int, move: int) -> tuple[int, int, int] | None:
        """Both sides' stones after a move (0 passes), and any ko point. None for self-capture."""
        if not move:
            return mine, theirs, 0
        mine |= move
        empty = self.full & ~(mine | theirs)
        around = self.near(move)
        taken = 0
        for group, liberties in self.groups(around, theirs, empty):
            if not liberties:
                taken |= group
        if taken:
            is_ko = taken.bit_count() == 1 and not around & (mine | empty)
            return mine, theirs ^ taken, taken if is_ko else 0
        if around & empty or self.near(self.group(move, mine)) & empty:
            return mine, theirs, 0
        return None
