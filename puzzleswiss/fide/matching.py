"""Maximum-weight matching, and whether a set of players can all be paired."""

from collections.abc import Sequence
from importlib import import_module
from importlib.util import find_spec

# The lower vertex comes first in an edge, and is the key in a matching.
Edges = list[tuple[int, int, int]]
Matching = dict[int, int]

# rustworkx counts in 128 bits, and needs headroom for sums of doubled weights.
WEIGHT_BITS = 120
HAS_RUSTWORKX = find_spec("rustworkx") is not None  # not on Windows on Arm


def best_matching(edges: Edges, *, most_pairs: bool) -> Matching:
    """The heaviest matching; with ``most_pairs``, the heaviest of the largest."""
    if not edges:
        return {}
    firsts, seconds, weights = zip(*edges, strict=True)
    vertices = sorted({*firsts, *seconds})
    if not HAS_RUSTWORKX or max(max(weights), -min(weights)).bit_length() > WEIGHT_BITS:
        networkx = import_module("networkx")  # far slower, but its integers have no limit
        wide = networkx.Graph()
        wide.add_weighted_edges_from(edges)
        return {min(pair): max(pair) for pair in networkx.max_weight_matching(wide, most_pairs)}
    import rustworkx

    index = {vertex: position for position, vertex in enumerate(vertices)}.__getitem__
    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(vertices)
    graph.add_edges_from(list(zip(map(index, firsts), map(index, seconds), weights, strict=True)))
    pairs = rustworkx.max_weight_matching(graph, max_cardinality=most_pairs, weight_fn=int)
    return {vertices[min(pair)]: vertices[max(pair)] for pair in pairs}


def quick_pairs(vertices: Sequence[int], barred: Sequence[set[int]]) -> Matching | None:
    """Try to pair everyone with a near neighbour. None does not prove that it cannot be done."""
    waiting = list(reversed(vertices))
    pairs: list[tuple[int, int]] = []
    while waiting:
        one = waiting.pop()
        for position in range(len(waiting) - 1, -1, -1):
            if waiting[position] not in barred[one]:
                pairs.append((one, waiting.pop(position)))
                break
        else:
            if not waiting or not _split_a_pair(pairs, one, waiting.pop(), barred):
                return None
    return {min(pair): max(pair) for pair in pairs}


def _split_a_pair(
    pairs: list[tuple[int, int]], one: int, other: int, barred: Sequence[set[int]]
) -> bool:
    """Give two who cannot meet each other the members of a recent pair."""
    for position in range(len(pairs) - 1, -1, -1):
        for a, b in pairs[position], pairs[position][::-1]:
            if a not in barred[one] and b not in barred[other]:
                pairs[position] = (a, one)
                pairs.append((b, other))
                return True
    return False


def can_all_be_paired(vertices: Sequence[int], barred: Sequence[set[int]]) -> bool:
    if quick_pairs(vertices, barred) is not None:
        return True
    edges = [(a, b, 1) for a in vertices for b in vertices if a < b and b not in barred[a]]
    return 2 * len(best_matching(edges, most_pairs=True)) == len(vertices)
