"""A grid cut into connected regions or cages: making such a cut, turning it, and its text."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import pairwise
from random import Random

from puzzleswiss.genres import codecs
from puzzleswiss.genres.bitgrid import any_of, bit_grid, bit_set
from puzzleswiss.genres.deduction import members
from puzzleswiss.genres.geometry import Line, Turn, columns, linked, neighbours, rows
from puzzleswiss.genres.solver import bits

#: For each cell, the number of its region. Regions count from 0, by their first cells.
Regions = tuple[int, ...]

MOST_SETBACKS = 15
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


def paired(size: int, ends: int, rng: Random) -> list[int]:
    """Small areas, each two of these cells and a path between them. Empty if one is left over."""
    grid = bit_grid(size, size)

    def near(cells: int, within: int) -> int:
        return cells | grid.beside(cells) & within

    areas: list[int] = []
    while ends:
        free = grid.all & ~(ends | sum(areas))
        # The end with the fewest others within three steps chooses first.
        reach = {end: near(near(near(end, free), free), ends) & ends ^ end for end in bits(ends)}
        end = min(reach, key=lambda end: reach[end].bit_count())
        if not reach[end]:
            return []
        other = any_of(reach[end], rng)
        if not (path := grid.beside(end) & grid.beside(other) & free):
            path = any_of(near(near(end, free), free) & grid.beside(other), rng)
            path |= any_of(grid.beside(path) & grid.beside(end) & free, rng)
        areas.append(end | path | other)
        ends ^= end | other
    return areas


def grown(
    size: int, seeds: Sequence[int], accepts: Callable[[list[int], int], bool], rng: Random
) -> Regions | None:
    """A region round each seed, a cell at a time. ``accepts`` gets the areas and the new cell."""
    grid = bit_grid(size, size)
    areas, refused, stuck, setbacks = list(seeds), [0] * len(seeds), 0, 0
    while free := grid.all & ~sum(areas):
        rims = [grid.beside(area) & free & ~no for area, no in zip(areas, refused, strict=True)]
        if not any(rims):
            # One region starts again, and the cells that were left over go first.
            if (setbacks := setbacks + 1) > MOST_SETBACKS:
                return None
            at = rng.randrange(len(seeds))
            areas[at], refused, stuck = seeds[at], [0] * len(seeds), free
            continue
        if any(rim & stuck for rim in rims):
            rims = [rim & stuck for rim in rims]
        eager = [bool(rim) / area.bit_count() ** 2 for rim, area in zip(rims, areas, strict=True)]
        (at,) = rng.choices(range(len(seeds)), eager)
        cell = rng.choice(list(members(rims[at])))
        areas[at] |= 1 << cell
        if not accepts(areas, cell):
            areas[at] ^= 1 << cell
            refused[at] |= 1 << cell
    return numbered([next(area for area in areas if area & cell) for cell in bits(grid.all)])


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
