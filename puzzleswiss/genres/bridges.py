"""Bridges: join all the islands, each by as many bridges as its number.

A *lane* is the way between two islands that see each other. All its links hold the same value.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial, reduce
from operator import and_
from random import Random

from puzzleswiss.genres import codecs, shading
from puzzleswiss.genres.bitgrid import bit_set
from puzzleswiss.genres.board import Board, Clue, art, places
from puzzleswiss.genres.clued import EMPTY, Clued, SignGenre, Signs
from puzzleswiss.genres.deduction import Finding, Logic, Technique, members
from puzzleswiss.genres.geometry import Spot
from puzzleswiss.genres.graph import Graph, meetings
from puzzleswiss.genres.protocol import LEVELS, Level, by_age
from puzzleswiss.genres.solver import Breaches, Cells, Contradiction, Values
from puzzleswiss.messages import N_, Message

NONE, ONE, TWO, ANY = 1, 2, 4, 7
#: By a lane's candidates, the fewest and the most bridges that it may have.
_LEAST, _MOST = (0, 0, 1, 0, 2, 0, 1, 0), (0, 0, 1, 1, 2, 2, 2, 2)
_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))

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
    help = N_("Tap between two islands: one bridge, two, then none.")
    drag_help = N_("Or drag to draw.")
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
        return dict.fromkeys(_sea(puzzle).unused, 0)

    def followers(self, puzzle: Signs) -> Mapping[int, int]:
        lanes = _sea(puzzle).slots.items()
        return {slot: lane for lane, slots in lanes for slot in slots if slot != lane}

    def breaches(self, puzzle: Signs, values: Values) -> Breaches:
        """Too few bridges mark no slot, since a single bridge may yet be doubled."""
        sea, built = _sea(puzzle), dict[int, int]()
        for lane, slots in sea.slots.items():
            if len(seen := {n for slot in slots if (n := values[slot]) is not None}) > 1:
                yield slots
            built.update({lane: max(seen)} if seen else {})
        used, full = bit_set(lane for lane in built if built[lane]), set()
        for lane, others in sea.crossings.items():
            if built.get(lane) and others & used:
                yield sea.links(others & used | 1 << lane)
        for island, count in sea.counts.items():
            lanes = sea.lanes[island]
            if (total := sum(built.get(lane, 0) for lane in lanes)) > count:
                yield sea.links(bit_set(lanes) & used)
            elif total == count:
                full.add(island)
            elif sum(built.get(lane, 2) for lane in lanes) < count:
                yield []
        if sea.is_split(sea.islands, used | ~bit_set(built)):
            yield []
        for group in sea.trees(full, used):
            if group.keys() <= full and len(group) < len(sea.islands):
                yield [slot for at in group for slot in sea.links(bit_set(sea.lanes[at]) & used)]

    def logic(self, puzzle: Signs) -> Logic:
        sea = _sea(puzzle)
        start = [NONE if slot in sea.unused else ANY for slot in range(len(self.spots(puzzle)))]
        techniques = [
            Technique(N_("Whole bridge"), "easy", sea.whole, 0.3, routine=True),
            Technique(N_("Count"), "easy", sea.count, 0.5),
            Technique(N_("No crossing"), "easy", sea.crossing, 0.3),
            Technique(N_("At least one"), "medium", sea.at_least),
            Technique(N_("Lonely pair"), "medium", partial(sea.groups, 2), 0.6),
            Technique(N_("Stay connected"), "hard", partial(sea.groups, len(start))),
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
        reaches_rim = all({0, size - 1} <= set(axis) for axis in zip(*counts, strict=True))
        if len(counts) < wanted - 2 or not reaches_rim:
            return None
        cells = (str(counts.get(divmod(cell, size), EMPTY)) for cell in range(size * size))
        return Clued(size, size, "".join(cells))

    def draw(self, puzzle: Signs) -> Board:
        sea, spots = _sea(puzzle), self.spots(puzzle)
        ends = {spots[lane]: pair for lane, pair in sea.ends.items()}

        def joins(lane: int) -> Iterator[Message]:
            words = N_("To island %(count)s in row %(row)d, column %(column)d.")
            for island in sea.ends[lane]:
                yield Message(words, count=sea.islands[island], **places.numbers(island))

        slots = self.slots(puzzle, lambda spot: art.bridge_choices(spot, *ends[spot]), joins)
        clues = [Clue(spot, text, art.island(text)) for spot, text in sea.islands.items()]
        return self.drawn(puzzle, slots, clues)

    def read_puzzlink(self, width: int, height: int, body: str) -> Signs:
        shading.require_size(width, height)
        numbers = codecs.read_numbers(body, width * height, range(1, 10))
        return Clued(width, height, "".join(codecs.shown(number or EMPTY) for number in numbers))


class _Sea(Graph):
    """The islands and lanes, and the techniques. A lane is known by its middle slot."""

    def __init__(self, puzzle: Signs) -> None:
        self.islands = puzzle.clues
        self.counts = {spot: int(n) for spot, n in self.islands.items() if n.isdigit()}
        slot_at = {spot: at for at, spot in enumerate(places.links(puzzle.width, puzzle.height))}
        lines = places.sight_lines(puzzle.width, puzzle.height, self.islands)
        paths = {slot_at[path[1::2][(len(path) - 3) // 4]]: path for path in lines}
        super().__init__({lane: (path[0], path[-1]) for lane, path in paths.items()})
        self.lanes = {island: list(members(self.dots.get(island, 0))) for island in self.islands}
        self.slots = {lane: [slot_at[spot] for spot in path[1::2]] for lane, path in paths.items()}
        self.unused = set(slot_at.values()).difference(*self.slots.values())
        self.crossings = meetings({lane: path[1:-1] for lane, path in paths.items()})

    def links(self, lanes: int) -> list[int]:
        return [slot for lane in members(lanes) for slot in self.slots[lane]]

    def _finding(self, why: str, keep: dict[int, int], *islands: Spot) -> Finding:
        slots = (slot for at in islands for slot in self.links(self.dots[at]))
        kept = {slot: mask for lane, mask in keep.items() for slot in self.slots[lane]}
        return Finding(why, kept, slots, islands, count=self.counts.get(islands[0]))

    def whole(self, cells: Cells) -> Iterator[Finding]:
        for slots in self.slots.values():
            if len(masks := {cells[slot] for slot in slots}) > 1:
                yield Finding(_WHOLE, dict.fromkeys(slots, reduce(and_, masks)), slots)

    def crossing(self, cells: Cells) -> Iterator[Finding]:
        for lane, others in self.crossings.items():
            if _LEAST[cells[lane]]:
                yield Finding(_CROSSING, dict.fromkeys(self.links(others), NONE), self.slots[lane])

    def _needs(self, cells: Cells) -> Iterator[tuple[Spot, list[int], int, int]]:
        """Each unfinished island, its open lanes, what it lacks, and how many more would fit."""
        for island, count in self.counts.items():
            lanes = self.lanes[island]
            lacking = count - sum([_LEAST[cells[lane]] for lane in lanes])
            spare = sum([_MOST[cells[lane]] for lane in lanes]) - count
            if lacking < 0 or spare < 0:
                raise Contradiction
            if lacking + spare:
                yield island, [at for at in lanes if cells[at].bit_count() > 1], lacking, spare

    def count(self, cells: Cells) -> Iterator[Finding]:
        for island, lanes, lacking, spare in self._needs(cells):
            if not lacking or len(lanes) == 1:
                keep = {lane: 1 << _LEAST[cells[lane]] + lacking for lane in lanes}
                why = _ONLY if len(self.lanes[island]) == 1 else _LAST if lacking else _FULL
                yield self._finding(why, keep, island)
            elif not spare:
                yield self._finding(_TIGHT, {at: 1 << _MOST[cells[at]] for at in lanes}, island)
            elif lacking == 1 and (wide := [at for at in lanes if cells[at] == ANY]):
                yield self._finding(_AT_MOST, dict.fromkeys(wide, NONE | ONE), island)

    def at_least(self, cells: Cells) -> Iterator[Finding]:
        for island, lanes, _, spare in self._needs(cells):
            if spare == 1 and (wide := [at for at in lanes if cells[at] == ANY]):
                yield self._finding(_SOME, dict.fromkeys(wide, ONE | TWO), island)

    def groups(self, largest: int, cells: Cells) -> Iterator[Finding]:
        """A lane must not finish the last two unfinished islands of a group."""
        position, built = tuple(cells), bit_set(lane for lane in self.ends if _LEAST[cells[lane]])
        lacks = dict.fromkeys(self.counts, 0) | {at: n for at, _, n, _ in self._needs(cells)}
        for lane, (start, end) in self.ends.items():
            least, most = _LEAST[position[lane]], _MOST[position[lane]]
            if most > least and lacks.get(start) == lacks.get(end) == most - least:
                group = self.tree(start, built | 1 << lane).keys()
                is_shut = all(lacks.get(at) == 0 for at in group - {start, end})
                if is_shut and len(group) < len(self.islands) and len(group) <= largest:
                    yield self._finding(_SHUT[most], {lane: ~(1 << most)}, *sorted(group))

    def exits(self, cells: Cells) -> Iterator[Finding]:
        usable = bit_set(lane for lane in self.ends if cells[lane] != NONE)
        if self.is_split(self.islands, usable):
            raise Contradiction
        for lane, side in self.only_ways(usable):
            if cells[lane] & NONE:
                yield self._finding(_EXIT, {lane: ONE | TWO}, *sorted(side))

    def balance(self, cells: Cells) -> Iterable[Finding]:
        """Only for the search, which is otherwise slow to refute a mistyped number."""
        open_ = bit_set(lane for lane in self.ends if cells[lane].bit_count() > 1)
        if not self.can_pair_up({at: n for at, _, n, _ in self._needs(cells)}, open_):
            raise Contradiction
        return ()


_sea = lru_cache(maxsize=16)(_Sea)
