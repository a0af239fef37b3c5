"""A grid cut into connected regions or cages: making such a cut, turning it, and its text."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from random import Random

from puzzleswiss.genres import codecs
from puzzleswiss.genres.bitgrid import bit_grid, bit_set
from puzzleswiss.genres.geometry import Line, Turn, columns, linked, neighbours, rows

#: For each cell, the number of its region. Regions count from 0, by their first cells.
Regions = tuple[int, ...]

#: By the number of open edges before the wall. Tatham's own code disagrees about z.
_WALLS = "_abcdefghijklmnopqrstuvwxy"


def numbered(labels: Sequence[Hashable]) -> Regions:
    """From any label for each cell."""
    numbers = {label: number for number, label in enumerate(dict.fromkeys(labels))}
    return tuple(numbers[label] for label in labels)


def cells_of(regions: Regions) -> tuple[Line, ...]:
    return tuple(
        tuple(cell for cell, own in enumerate(regions) if own == number)
        for number in range(max(regions) + 1)
    )


def bit_sets(regions: Regions) -> list[int]:
    return [bit_set(cells) for cells in cells_of(regions)]


def joined(area: int, pairs: Iterable[tuple[int, int]]) -> Regions:
    """The regions that come of joining these pairs of cells."""
    labels = list(range(area))
    for one, other in pairs:
        labels = [labels[one] if label == labels[other] else label for label in labels]
    return numbered(labels)


def turned(regions: Regions, size: int, turn: Turn) -> Regions:
    return numbered(turn.grid(regions, size, size))


def is_connected(size: int, labels: Sequence[int], label: int) -> bool:
    """Whether the cells with this label hang together, as they must after a cell changes hands."""
    cells = bit_set(cell for cell, own in enumerate(labels) if own == label)
    return bit_grid(size, size).is_connected(cells)


def small_groups(
    size: int, lengths: Sequence[int], singles: int, rng: Random, digits: Sequence[int] = ()
) -> list[list[int]]:
    """Cages of about these lengths, and some of one cell. None repeats one of the ``digits``."""
    beside, digits = neighbours(size, size), digits or range(size * size)
    free = rng.sample(range(size * size), size * size)
    groups = [[free.pop()] for _ in range(singles)]
    while free:
        # Starting where there is least room leaves few cells stranded.
        group = [min(free, key=lambda cell: sum(other in free for other in beside[cell]))]
        free.remove(group[0])
        for _ in range(rng.choice(lengths) - 1):
            held = {digits[cell] for cell in group}
            near = (other for cell in group for other in beside[cell] if other in free)
            if reachable := [cell for cell in near if digits[cell] not in held]:
                group.append(rng.choice(reachable))
                free.remove(group[-1])
        groups.append(group)
    return groups


def read_walls(text: str, size: int) -> Regions:
    """Tatham's letters for the open edges before each wall, and before one more at the end."""
    edges = _edges(size)
    if len(text) > len(edges) + 1 or not set(text) <= set(_WALLS):
        raise codecs.damaged()
    pattern = "".join("." * _WALLS.index(symbol) + "|" for symbol in text)
    if len(pattern) != len(edges) + 1:
        raise codecs.damaged()
    regions = joined(size**2, (e for e, sign in zip(edges, pattern, strict=False) if sign == "."))
    # A wall inside a region is dropped on writing, which must not make a run too long to write.
    write_walls(regions, size)
    return regions


def write_walls(regions: Regions, size: int) -> str:
    runs = "".join("|."[regions[a] == regions[b]] for a, b in _edges(size)).split("|")
    if max(map(len, runs)) >= len(_WALLS):
        raise codecs.damaged()
    return "".join(_WALLS[len(run)] for run in runs)


def read_borders(body: str, size: int) -> Regions:
    """puzz.link's bit for each pair of neighbouring cells, set where a border parts them."""
    open_links: list[tuple[int, int]] = []
    for links in linked(size, size):
        walls, body = codecs.read_bits(body, len(links))
        open_links += (link for link, wall in zip(links, walls, strict=True) if wall == "0")
    if body:
        raise codecs.damaged()
    return joined(size * size, open_links)


def write_borders(regions: Regions, size: int) -> str:
    walls = (["01"[regions[a] != regions[b]] for a, b in links] for links in linked(size, size))
    return "".join(codecs.write_bits("".join(each)) for each in walls)


def _edges(size: int) -> list[tuple[int, int]]:
    """The inner edges, in the order of a game ID."""
    return [pair for line in rows(size, size) + columns(size, size) for pair in pairwise(line)]
