"""Bridges: join all the islands, each by as many bridges as its number.

A *lane* is the way between two islands that see each other. All its links hold the same value.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from puzzleswiss.genres import codecs, shading
from puzzleswiss.genres.bitgrid import bit_set
from puzzleswiss.genres.board import Board, Choice, Clue, art, places
from puzzleswiss.genres.clued import EMPTY, Clued, SignGenre, Signs
from puzzleswiss.genres.deduction import Finding, Logic, Technique
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.loops import only_ways
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.solver import Breaches, Cells, Contradiction, Values
from puzzleswiss.messages import N_, Message

ANY_COUNT = "?"
NONE, ONE, TWO = 1, 2, 4
#: By a lane's candidates, the fewest and the most bridges that it may have.
_LEAST, _MOST = (0, 0, 1, 0, 2, 0, 1, 0), (0, 0, 1, 1, 2, 2, 2, 2)

_WHOLE = N_("A bridge runs all the way from one island to the next.")
_CROSSING = N_("A bridge here would cross another.")
_FULL = N_("This %(count)d already has all its bridges.")
_TIGHT = N_("This %(count)d needs every bridge that still fits.")
_LAST = N_("The bridges that this %(count)d still needs can only go this way.")
_ONLY = N_("This %(count)d has only one neighbour, so all its bridges go there.")
_AT_MOST = N_("Two bridges here would be too many for this %(count)d.")
_SOME = N_("The other ways are not enough for this %(count)d, so at least one bridge goes here.")
_SHUT = {
    1: N_("A bridge here would finish these islands, and cut them off from the rest."),
    2: N_("Two bridges here would finish these islands, and cut them off from the rest."),
}
_EXIT = N_("This is the only way left from these islands to the rest, so it needs a bridge.")


class Bridges(SignGenre):
    key = tatham_name = "bridges"
    name = N_("Bridges")
    family = "lines"
    rules = (
        N_("Join islands with one or two straight bridges, across or down. Bridges never cross."),
        N_("A number tells how many bridges end at its island."),
        N_("In the end, you can walk from any island to any other."),
    )
    example = "4x4m2:4b3d2f1"
    example_hint = N_("The 4 in the corner has only two neighbours, so each gets two bridges.")
    ideas: Mapping[str, str] = {
        _ONLY: N_("One neighbour"),
        _TIGHT: N_("Just enough room"),
        _LAST: N_("Last way"),
    }
    gesture = "span"
    help = N_("Drag from an island, or tap between two: one bridge, two, then none.")
    ruling = "faint"
    colour = "#eaf6ff"
    default_size = 7
    offers = {4: LEVELS[:1], 5: LEVELS[:2]} | dict.fromkeys((6, 7, 9, 10), LEVELS)
    presets = by_age((6, "easy"), (7, "medium"), (9, "medium"))
    layout = staticmethod(places.links)
    id_signs, id_options = "1-9?", r"(?:i\d+)?(?:e\d+)?(?:m\d+)?L?(?:d\d)?"
    id_rules, id_variants = "m2", r"L|m(?!2(?!\d))"
    puzzlink_types = ("hashi", "hashikake", "bridges")
    marks_empty = False
    growths = ((1, 2),)

    def symbols(self, puzzle: Signs) -> str:
        return "012"

    def fixed(self, puzzle: Signs) -> Mapping[int, int]:
        used = {slot for slots in _sea(puzzle).slots.values() for slot in slots}
        return {slot: 0 for slot in range(len(self.spots(puzzle))) if slot not in used}

    def followers(self, puzzle: Signs) -> Mapping[int, int]:
        lanes = _sea(puzzle).slots.items()
        return {slot: lane for lane, slots in lanes for slot in slots if slot != lane}

    def breaches(self, puzzle: Signs, values: Values) -> Breaches:
        """Too few bridges mark no slot, since a single bridge may yet be doubled."""
        sea = _sea(puzzle)
        built: dict[int, int] = {}
        for lane, slots in sea.slots.items():
            if len(seen := {n for slot in slots if (n := values[slot]) is not None}) > 1:
                yield slots
            built.update({lane: max(seen)} if seen else {})
        for lane, others in sea.crossings.items():
            if crossed := [other for other in others if built.get(lane) and built.get(other)]:
                yield sea.links([lane, *crossed])
        full = set()
        for island, count in sea.counts.items():
            lanes = sea.lanes[island]
            if (total := sum(built.get(lane, 0) for lane in lanes)) > count:
                yield sea.links(lane for lane in lanes if built.get(lane))
            elif total == count:
                full.add(island)
            elif sum(built.get(lane, 2) for lane in lanes) < count:
                yield []
        for island in list(sea.lanes)[:1]:
            if len(sea.group(island, lambda lane: built.get(lane, 1))) < len(sea.lanes):
                yield []
        while full:
            group = sea.group(min(full), built.get)
            if group <= full and len(group) < len(sea.lanes):
                yield sea.links(lane for at in group for lane in sea.lanes[at] if built.get(lane))
            full -= group

    def logic(self, puzzle: Signs) -> Logic:
        sea, start = _sea(puzzle), [NONE] * len(self.spots(puzzle))
        for slot in sea.links(sea.slots):
            start[slot] = NONE | ONE | TWO
        techniques = [
            Technique(N_("Whole bridge"), "easy", sea.whole, 0.3, routine=True),
            Technique(N_("Count"), "easy", sea.count, 0.5),
            Technique(N_("No crossing"), "easy", sea.crossing, 0.3),
            Technique(N_("At least one"), "medium", sea.at_least),
            Technique(N_("Lonely pair"), "medium", sea.pairs, 0.6),
            Technique(N_("Stay connected"), "hard", sea.groups),
            Technique(N_("Only way out"), "hard", sea.exits),
        ]
        return Logic(start, techniques, pruning=[*techniques, Technique("", "hard", sea.balance)])

    def attempt(self, size: int, level: Level, rng: Random) -> Signs | None:
        counts = {(rng.randrange(size), rng.randrange(size)): 0}
        taken, wanted = set(counts), round(size * size * 0.2) + 2
        for _ in range(30 * wanted):
            (y, x), (dy, dx) = rng.choice(list(counts)), rng.choice(_STEPS)
            path = [(y + dy * far, x + dx * far) for far in range(1, rng.randint(2, 4) + 1)]
            end = row, column = path.pop()
            is_new = end not in taken and len(counts) < wanted and 0 <= min(end) <= max(end) < size
            # Islands side by side leave no room to draw a bridge.
            is_free = is_new and not any((row + a, column + b) in counts for a, b in _STEPS)
            if taken.isdisjoint(path) and (is_free or (end in counts and rng.random() < 0.5)):
                bridges = rng.choice((1, 1, 2) if level == "hard" else (1, 2))
                counts[y, x] += bridges
                counts[end] = counts.get(end, 0) + bridges
                taken.update(path, [end])
        if len(counts) < wanted - 2 or any(
            {0, size - 1} - set(at) for at in zip(*counts, strict=True)
        ):
            return None
        cells = (str(counts.get(divmod(cell, size), EMPTY)) for cell in range(size * size))
        return Clued(size, size, "".join(cells))

    def draw(self, puzzle: Signs) -> Board:
        sea, spots = _sea(puzzle), self.spots(puzzle)
        ends = {spots[lane]: pair for lane, pair in sea.ends.items()}

        def choices(spot: Spot) -> Sequence[Choice]:
            return art.bridge_choices(spot, *ends[spot])

        def joins(lane: int) -> Iterator[Message]:
            for island in sea.ends[lane]:
                words = N_("To island %(count)s in row %(row)d, column %(column)d.")
                row, column = (half // 2 + 1 for half in island)
                yield Message(words, count=sea.islands[island], row=row, column=column)

        slots = self.slots(puzzle, choices, joins)
        clues = [Clue(spot, text, art.island(text)) for spot, text in sea.islands.items()]
        return self.drawn(puzzle, slots, clues)

    def read_puzzlink(self, width: int, height: int, body: str) -> Signs:
        shading.require_size(width, height)
        numbers = codecs.read_numbers(body, width * height, range(1, 10))
        return Clued(width, height, "".join(codecs.shown(number or EMPTY) for number in numbers))


_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class _Sea:
    """The islands and lanes, and the techniques. A lane is known by its middle slot."""

    def __init__(self, puzzle: Signs) -> None:
        self.islands = puzzle.clues
        self.counts = {spot: int(n) for spot, n in self.islands.items() if n != ANY_COUNT}
        self.lanes: dict[Spot, list[int]] = {spot: [] for spot in self.islands}
        self.slots: dict[int, list[int]] = {}
        self.ends: dict[int, tuple[Spot, Spot]] = {}
        self.crossings: dict[int, list[int]] = defaultdict(list)
        slot_at = {spot: at for at, spot in enumerate(places.links(puzzle.width, puzzle.height))}
        passing: dict[Spot, int] = {}
        for start in self.islands:
            for dy, dx in _STEPS[:2]:
                path = [start]
                while len(path) < 2 or (path[-2] in slot_at and path[-1] not in self.islands):
                    y, x = path[-1]
                    path += Spot(y + dy, x + dx), Spot(y + 2 * dy, x + 2 * dx)
                if path[-1] in self.islands:
                    slots = [slot_at[spot] for spot in path[1::2]]
                    lane = slots[(len(slots) - 1) // 2]
                    self.slots[lane], self.ends[lane] = slots, (start, path[-1])
                    for end in self.ends[lane]:
                        self.lanes[end].append(lane)
                    for cell in path[2:-1:2]:
                        if (other := passing.setdefault(cell, lane)) != lane:
                            self.crossings[lane].append(other)
                            self.crossings[other].append(lane)

    def links(self, lanes: Iterable[int]) -> list[int]:
        return [slot for lane in lanes for slot in self.slots[lane]]

    def group(self, island: Spot, is_used: Callable[[int], object]) -> set[Spot]:
        """The islands that these lanes lead to."""
        group, todo = {island}, [island]
        for here in todo:
            ends = (end for lane in self.lanes[here] if is_used(lane) for end in self.ends[lane])
            todo += (new := set(ends) - group)
            group |= new
        return group

    def _finding(self, why: str, keep: dict[int, int], *islands: Spot) -> Finding:
        slots = (slot for at in islands for slot in self.links(self.lanes[at]))
        kept = {slot: mask for lane, mask in keep.items() for slot in self.slots[lane]}
        return Finding(why, kept, slots, islands, count=self.counts.get(islands[0]))

    def whole(self, cells: Cells) -> Iterator[Finding]:
        for slots in self.slots.values():
            mask = cells[slots[0]]
            for slot in slots:
                if cells[slot] != mask:
                    yield Finding(_WHOLE, dict.fromkeys(slots, mask & cells[slot]), slots)

    def crossing(self, cells: Cells) -> Iterator[Finding]:
        for lane, others in self.crossings.items():
            if _LEAST[cells[lane]] and (crossed := [at for at in others if cells[at] != NONE]):
                yield Finding(_CROSSING, dict.fromkeys(self.links(crossed), NONE), self.slots[lane])

    def _needs(self, cells: Cells) -> Iterator["_Need"]:
        for island, count in self.counts.items():
            lacking, spare, open_ = count, -count, []
            for lane in self.lanes[island]:
                least, most = _LEAST[cells[lane]], _MOST[cells[lane]]
                lacking, spare = lacking - least, spare + most
                if least < most:
                    open_.append(lane)
            if lacking < 0 or spare < 0:
                raise Contradiction
            if open_:
                yield _Need(island, open_, lacking, spare)

    def count(self, cells: Cells) -> Iterator[Finding]:
        for island, lanes, lacking, spare in self._needs(cells):
            if not lacking or len(lanes) == 1:
                keep = {lane: 1 << _LEAST[cells[lane]] + lacking for lane in lanes}
                why = _ONLY if len(self.lanes[island]) == 1 else _LAST if lacking else _FULL
                yield self._finding(why, keep, island)
            elif not spare:
                yield self._finding(_TIGHT, {at: 1 << _MOST[cells[at]] for at in lanes}, island)
            elif lacking == 1 and (wide := [at for at in lanes if cells[at] == NONE | ONE | TWO]):
                yield self._finding(_AT_MOST, dict.fromkeys(wide, NONE | ONE), island)

    def at_least(self, cells: Cells) -> Iterator[Finding]:
        for island, lanes, _, spare in self._needs(cells):
            if spare == 1 and (wide := [at for at in lanes if cells[at] == NONE | ONE | TWO]):
                yield self._finding(_SOME, dict.fromkeys(wide, ONE | TWO), island)

    def pairs(self, cells: Cells) -> Iterator[Finding]:
        for lane, ends in self.ends.items() if len(self.islands) > 2 else ():
            first, second = map(self.counts.get, ends)
            if first == second and first in _SHUT and cells[lane] >> first & 1:
                yield self._finding(_SHUT[first], {lane: ~(1 << first)}, *ends)

    def groups(self, cells: Cells) -> Iterator[Finding]:
        """A lane must not finish the last two unfinished islands of a group."""
        position = tuple(cells)
        built = {lane for lane in self.slots if _LEAST[cells[lane]]}
        lacks = dict.fromkeys(self.counts, 0) | {n.island: n.lacking for n in self._needs(cells)}
        for lane, (start, end) in self.ends.items():
            least, most = _LEAST[position[lane]], _MOST[position[lane]]
            if most > least and lacks.get(start) == lacks.get(end) == most - least:
                group = self.group(start, (built | {lane}).__contains__)
                others = (lacks.get(at) for at in group - {start, end})
                if len(group) < len(self.islands) and all(lack == 0 for lack in others):
                    yield self._finding(_SHUT[most], {lane: ~(1 << most)}, *sorted(group))

    def exits(self, cells: Cells) -> Iterator[Finding]:
        usable = bit_set(lane for lane in self.slots if cells[lane] != NONE)
        lanes_at = {island: bit_set(lanes) & usable for island, lanes in self.lanes.items()}
        for island in list(self.lanes)[:1]:
            if len(self.group(island, lambda lane: usable >> lane & 1)) < len(self.lanes):
                raise Contradiction
        for lane, side in only_ways(lanes_at, self.ends):
            if cells[lane] & NONE:
                yield self._finding(_EXIT, {lane: ONE | TWO}, *sorted(side))

    def balance(self, cells: Cells) -> Iterable[Finding]:
        """For the search: every bridge has two ends, so what linked islands lack must pair up."""
        lacks = {need.island: need.lacking for need in self._needs(cells)}
        while lacks:
            sides, is_two_sided = {min(lacks): 1}, True
            for here in (todo := list(sides)):
                for lane in (at for at in self.lanes[here] if cells[at].bit_count() > 1):
                    there = self.ends[lane][self.ends[lane][0] == here]
                    todo += [] if there in sides else [there]
                    is_two_sided &= sides.setdefault(there, -sides[here]) != sides[here]
            excess = sum(side * lacks.pop(island, 0) for island, side in sides.items())
            if sides.keys() <= self.counts.keys() and (excess if is_two_sided else excess % 2):
                raise Contradiction
        return ()


class _Need(NamedTuple):
    island: Spot
    open_lanes: list[int]
    #: The bridges that it still lacks, and how many more than those would fit.
    lacking: int
    spare: int


_sea = lru_cache(maxsize=16)(_Sea)
