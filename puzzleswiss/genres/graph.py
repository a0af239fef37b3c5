"""What loops and bridges ask of their lines: where they lead, and which cannot be spared."""

from collections.abc import Iterable, Iterator, Mapping

from puzzleswiss.genres.bitgrid import bit_set
from puzzleswiss.genres.deduction import members
from puzzleswiss.genres.geometry import Spot


class Graph:
    """Lines between dots. A set of lines is a bit set."""

    def __init__(self, ends: Mapping[int, tuple[Spot, Spot]]) -> None:
        self.ends, self.all = ends, bit_set(ends)
        #: The lines at each dot.
        self.dots: dict[Spot, int] = {}
        for line, pair in ends.items():
            for dot in pair:
                self.dots[dot] = self.dots.get(dot, 0) | 1 << line

    def tree(self, root: Spot, lines: int) -> dict[Spot, tuple[int, Spot]]:
        """The dots that these lines lead to, nearest first, each with the line and dot before."""
        tree = {root: (-1, root)}
        for here in (todo := [root]):
            for line in members(self.dots.get(here, 0) & lines):
                if (there := self.ends[line][self.ends[line][0] == here]) not in tree:
                    tree[there] = line, here
                    todo.append(there)
        return tree

    def trees(self, roots: Iterable[Spot], lines: int) -> Iterator[dict[Spot, tuple[int, Spot]]]:
        """One for each set of dots that hangs together and has one of the roots."""
        seen: set[Spot] = set()
        for root in roots:
            if root not in seen:
                seen.update(tree := self.tree(root, lines))
                yield tree

    def is_split(self, dots: Iterable[Spot], lines: int) -> bool:
        return len(list(self.trees(dots, lines))) > 1

    def only_ways(self, lines: int) -> Iterator[tuple[int, set[Spot]]]:
        """Each line that is the only way between two sets of dots, with the smaller set."""
        for tree in self.trees((dot for dot, own in self.dots.items() if own & lines), lines):
            # A line with both ends in a branch of the tree cancels out, and only exits are left.
            exits = {dot: self.dots[dot] & lines for dot in tree}
            branches = {dot: {dot} for dot in tree}
            for here, (line, parent) in list(tree.items())[:0:-1]:
                exits[parent] ^= exits[here]
                branches[parent] |= branches[here]
                if exits[here] == 1 << line:
                    yield line, min(branches[here], tree.keys() - branches[here], key=len)

    def can_pair_up(self, lacks: Mapping[Spot, int], lines: int) -> bool:
        """Every line has two ends, so what linked dots lack must be even.

        Where dots alternate as on a chessboard, the dark ones must lack as much as the light ones.
        """
        for tree in self.trees(lacks, lines):
            sides: dict[Spot, int] = {}
            for dot, (_, parent) in tree.items():
                sides[dot] = -sides.get(parent, 1)
            pairs = (self.ends[line] for dot in tree for line in members(self.dots[dot] & lines))
            alternates = all(sides[one] != sides[other] for one, other in pairs)
            excess = sum(side * lacks.get(dot, 0) for dot, side in sides.items())
            if tree.keys() <= lacks.keys() and (excess if alternates else excess % 2):
                return False
        return True


def meetings(paths: Mapping[int, Iterable[Spot]]) -> dict[int, int]:
    """For each line that shares a spot with others, those others."""
    first: dict[Spot, int] = {}
    met: dict[int, int] = {}
    for line, path in paths.items():
        for other in {first.setdefault(spot, line) for spot in path} - {line}:
            met[line], met[other] = met.get(line, 0) | 1 << other, met.get(other, 0) | 1 << line
    return met
