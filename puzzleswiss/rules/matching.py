"""Maximum matching by Edmonds' blossom method, for graphs that are nearly complete.

Ten thousand players can form fifty million pairs, too many to list for a graph library. Here a
set of vertices is an integer with one bit for each, so a step handles all neighbours at once, and
a matching is mended after a small change instead of being found again.
"""

from collections.abc import Iterable, Sequence

NOBODY = -1


def lowest(vertices: int) -> int:
    return (vertices & -vertices).bit_length() - 1


def highest(vertices: int) -> int:
    return vertices.bit_length() - 1


class Matching:
    """Disjoint edges among the vertices that are ``present``. ``single`` ones have no mate."""

    def __init__(self, neighbours: Sequence[int]) -> None:
        self.neighbours = neighbours
        self.present = self.single = (1 << len(neighbours)) - 1
        self.mate = [NOBODY] * len(neighbours)
        self.size = 0

    def join(self, a: int, b: int) -> None:
        """Match two single neighbours."""
        self.mate[a], self.mate[b] = b, a
        self.single ^= 1 << a | 1 << b
        self.size += 1

    def remove(self, vertex: int) -> None:
        mate = self.mate[vertex]
        self.present ^= 1 << vertex
        if mate == NOBODY:
            self.single ^= 1 << vertex
        else:
            self.mate[vertex] = self.mate[mate] = NOBODY
            self.single |= 1 << mate
            self.size -= 1

    def restore(self, vertex: int) -> None:
        self.present |= 1 << vertex
        self.single |= 1 << vertex

    def grow_to(self, size: int, near: Sequence[int]) -> bool:
        """Try to reach ``size`` edges. Searches begin ``near`` the last change, to be short."""
        while self.size < size:
            if not Forest(self).augment(near):
                return False
        return True

    def maximise(self) -> "Forest":
        """Grow as far as possible, and return the search which proves that."""
        while True:
            forest = Forest(self)
            if not forest.augment():
                return forest


class Forest:
    """One search for an alternating path between two single vertices.

    When it fails, it holds the Gallai-Edmonds decomposition. Every maximum matching leaves only
    ``outer`` vertices single, at most one in a blossom, and matches ``inner`` ones to outer ones.
    """

    def __init__(self, matching: Matching) -> None:
        self._matching = matching
        self.outer = matching.single
        self._unreached = matching.present ^ matching.single
        self._reached_from: dict[int, int] = {}
        self._merged_into: dict[int, int] = {}
        self._members: dict[int, int] = {}

    @property
    def inner(self) -> int:
        """Valid until the matching next changes."""
        return self._matching.present & ~(self.outer | self._unreached)

    def blossom(self, vertex: int) -> int:
        base = self._base(vertex)
        return self._members.get(base) or 1 << base

    def augment(self, near: Iterable[int] = ()) -> bool:
        """Add one edge to the matching, if that is possible."""
        roots = self._matching.single
        for root in near:
            if root != NOBODY and roots >> root & 1:
                roots ^= 1 << root
                if self._explore(root):
                    return True
        while roots:
            root = highest(roots)
            roots ^= 1 << root
            if self._explore(root):
                return True
        return False

    def _explore(self, root: int) -> bool:
        # Depth first and one neighbour at a time: in a dense graph the first try usually works.
        neighbours, mate = self._matching.neighbours, self._matching.mate
        stack = [root]
        while stack:
            vertex = stack[-1]
            if others := neighbours[vertex] & self.outer & ~self.blossom(vertex):
                other = highest(others)
                base = self._common_base(vertex, other)
                if base == NOBODY:
                    self._flip(vertex, other)
                    return True
                stack += self._contract(vertex, other, base)
            elif others := neighbours[vertex] & self._unreached:
                other = highest(others)
                self._reached_from[other] = vertex
                self._unreached ^= 1 << other | 1 << mate[other]
                self.outer |= 1 << mate[other]
                stack.append(mate[other])
            else:
                stack.pop()
        return False

    def _base(self, vertex: int) -> int:
        base = vertex
        while base in self._merged_into:
            base = self._merged_into[base]
        while vertex != base:
            parent = self._merged_into[vertex]
            self._merged_into[vertex] = base
            vertex = parent
        return base

    def _common_base(self, a: int, b: int) -> int:
        """Where the paths from two outer vertices to their roots meet, if they do."""
        mate = self._matching.mate
        seen = set()
        while a != NOBODY or b != NOBODY:
            if a != NOBODY:
                a = self._base(a)
                if a in seen:
                    return a
                seen.add(a)
                a = NOBODY if mate[a] == NOBODY else self._reached_from[mate[a]]
            a, b = b, a
        return NOBODY

    def _contract(self, a: int, b: int, base: int) -> list[int]:
        """Make one blossom of the odd cycle closed by the edge a-b. Return new outer vertices."""
        mate = self._matching.mate
        cycle = []
        for vertex, across in (a, b), (b, a):
            while self._base(vertex) != base:
                self._reached_from[vertex] = across
                across = mate[vertex]
                cycle += [vertex, across]
                vertex = self._reached_from[across]
        newly_outer = [vertex for vertex in cycle if not self.outer >> vertex & 1]
        members = self.blossom(base)
        for part in {self._base(vertex) for vertex in cycle}:
            members |= self._members.pop(part, 1 << part)
            self._merged_into[part] = base
        self._members[base] = members
        self.outer |= members
        return newly_outer

    def _flip(self, a: int, b: int) -> None:
        """Swap matched and unmatched edges from a's root, across a-b, to b's root."""
        matching, mate = self._matching, self._matching.mate
        for end in a, b:
            root, loose = end, mate[end]
            while loose != NOBODY:
                root = self._reached_from[loose]
                following = mate[root]
                mate[loose], mate[root] = root, loose
                loose = following
            matching.single ^= 1 << root
        mate[a], mate[b] = b, a
        matching.size += 1
