"""How people solve battleships, and how the search does."""

from collections.abc import Iterable, Iterator
from functools import partial, reduce
from operator import and_, or_

from puzzleswiss.genres import shading
from puzzleswiss.genres.battleships import fleet
from puzzleswiss.genres.battleships.fleet import BattleshipsPuzzle, Berth
from puzzleswiss.genres.board import places
from puzzleswiss.genres.deduction import Finding, Logic, Technique, members
from puzzleswiss.genres.solver import EITHER, OFF, ON, Budget, Contradiction, bits
from puzzleswiss.messages import N_

_ZERO = N_("A line with a 0 is all water.")
_FULL = N_("This line has all its ship cells, so the rest of it is water.")
_TIGHT = N_("This line needs a ship in every cell that is left.")
_CORNERS = N_("Ships are straight and never touch, so there is water at this part’s corners.")
_SINGLE = N_("A round part is a whole ship, so there is water all around it.")
_END = N_("This is a ship’s end. The ship goes on from its flat side, with water around it.")
_LONGEST = N_("No ship is longer than this one, so there is water at both its ends.")
_MIDDLE = N_("A square part is a ship’s middle. It goes on to both sides, and only this way fits.")
_USES = N_("There are few places left for a ship of length %(length)d. This spot is always used.")
_TOUCHES = N_("There are few places left for a ship of length %(length)d. One always touches here.")
_NO_SHIP = N_("None of the ships that are still missing fits here, so this is water.")
_GOES_ON = N_("Try each missing ship on the marked part. All those that fit agree on this.")


def logic(puzzle: BattleshipsPuzzle) -> Logic:
    sea, sets = Sea(puzzle), shading.on_sets
    return Logic(
        [EITHER if part is None else OFF if part == fleet.WATER else ON for part in puzzle.givens],
        [
            Technique(N_("Count"), "easy", sets(sea.count), 0.6),
            Technique(N_("Keep apart"), "easy", sets(sea.keep_apart), 0.3),
            Technique(N_("Read the parts"), "easy", sets(sea.ends), 0.4),
            Technique(N_("Middle of a ship"), "medium", sets(sea.middles), 0.5),
            Technique(N_("Longest ship"), "medium", sets(partial(sea.few_places, True)), 1.5),
            Technique(N_("Count the fleet"), "hard", sets(sea.missing_ships), 2),
            Technique(N_("Count the fleet"), "hard", sets(partial(sea.few_places, False)), 3),
        ],
    )


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def _both(ships: int, water: int) -> dict[int, int]:
    return shading.setting(ships, ON) | shading.setting(water, OFF)


class Sea(fleet.Harbour):
    """The techniques, over bit sets."""

    def __init__(self, puzzle: BattleshipsPuzzle) -> None:
        super().__init__(puzzle)
        self.puzzle, self.spots = puzzle, places.cells(puzzle.width, puzzle.height)
        self.parts = [(cell, part) for cell, part in enumerate(puzzle.givens) if part]
        lines = enumerate(self.grid.columns + self.grid.rows)
        self.margins = {line: shading.margin_spot(puzzle.width, at) for at, line in lines}

    def count(self, on: int, off: int) -> Iterator[Finding]:
        for line, count in self.counts.items():
            full = _FULL if count else _ZERO
            if found := shading.counted(line, count, on, off, self.margins[line], full, _TIGHT):
                yield found

    def keep_apart(self, on: int, off: int) -> Iterator[Finding]:
        grid = self.grid
        for part in bits(on & grid.diagonal_to(grid.all & ~off)):
            yield Finding(_CORNERS, shading.setting(grid.diagonal_to(part), OFF), members(part))
        for body, halo, *_ in self.berths[max(self.wanted)]:
            if not body & ~on and halo & ~off:
                yield Finding(_LONGEST, shading.setting(halo, OFF), members(body))

    def ends(self, on: int, off: int) -> Iterator[Finding]:
        for cell, part in self.parts:
            left, right, up, down = self.grid.side_steps(1 << cell)
            onward = {fleet.TOP: down, fleet.BOTTOM: up, fleet.LEFT: right, fleet.RIGHT: left}
            if part in onward or part == fleet.SINGLE:
                ship = onward.get(part, 0)
                water = self.grid.rings[cell] & ~ship
                if ship & ~on or water & ~off:
                    why = _END if part in onward else _SINGLE
                    yield Finding(why, _both(ship, water), [cell], [self.spots[cell]])

    def middles(self, on: int, off: int) -> Iterator[Finding]:
        for cell in (cell for cell, part in self.parts if part == fleet.MIDDLE):
            left, right, up, down = self.grid.side_steps(1 << cell)
            across, upright = left | right, up | down
            ways = [
                (ship, water)
                for ship, water in ((across, upright), (upright, across))
                if (ship & ~off).bit_count() == 2 and not water & on
            ]
            if not ways:
                raise Contradiction
            if len(ways) == 1:
                yield Finding(
                    _MIDDLE, _both(*ways[0]), members(across | upright), [self.spots[cell]]
                )

    def missing(self, on: int, off: int) -> Iterator[tuple[int, int, list[Berth], list[Berth]]]:
        """For each length: how many ships are not found, their places, and those that are found."""
        for length, wanted in self.wanted.items():
            possible = self.still(self.berths[length], on, off)
            found = fleet.found(possible, on, off)
            if not len(found) <= wanted <= len(possible):
                raise Contradiction
            needed = wanted - len(found)
            yield length, needed, [b for b in possible if b not in found] if needed else [], found

    def few_places(self, longest_only: bool, on: int, off: int) -> Iterator[Finding]:
        """A cell is settled if too few of a length's places would leave it otherwise."""
        unknown = ~(on | off)
        for length, needed, left, _ in self.missing(on, off):
            if needed:
                bodies, halos = [berth.body for berth in left], [berth.halo for berth in left]
                for why, state, sets in ((_USES, ON, bodies), (_TOUCHES, OFF, halos)):
                    cells = bits(_union(sets[:needed]) & unknown)
                    if sure := sum(c for c in cells if sum(not c & s for s in sets) < needed):
                        keep = shading.setting(sure, state)
                        yield Finding(why, keep, members(_union(bodies)), length=length)
                if longest_only:
                    return

    def missing_ships(self, on: int, off: int) -> Iterator[Finding]:
        lengths, unknown = list(self.missing(on, off)), self.grid.all & ~(on | off)
        left = [berth for *_, berths, _ in lengths for berth in berths]
        done = _union(berth.body for *_, found in lengths for berth in found)
        for part in bits(on & ~done):
            if not (over := [berth for berth in left if berth.body & part]):
                raise Contradiction
            ships = reduce(and_, (berth.body for berth in over), unknown)
            water = reduce(and_, (berth.halo for berth in over), unknown)
            if ships | water:
                yield Finding(_GOES_ON, _both(ships, water), members(part))
        if useless := unknown & ~_union(berth.body for berth in left):
            yield Finding(_NO_SHIP, shading.setting(useless, OFF), members(done or useless))

    def search(self, budget: Budget) -> Iterator[int]:
        """The ship cells of what may be solutions, each once. Whole ships are tried, not cells."""
        puzzle, grid = self.puzzle, self.grid
        for counts in (puzzle.columns, puzzle.rows):
            spare = sum(puzzle.fleet) - sum(filter(None, counts))
            if spare < 0 or (spare and None not in counts):
                return
        on = sum(1 << cell for cell, _ in self.parts)
        water = sum(1 << cell for cell, part in enumerate(puzzle.givens) if part == fleet.WATER)
        tallies = list(self.counts.items())
        # The lines without a number hold, between them, all that the others leave.
        for lines in (grid.columns, grid.rows):
            if rest := sum(line for line in lines if line not in self.counts):
                tallies.append(
                    (rest, sum(puzzle.fleet) - sum(self.counts.get(n, 0) for n in lines))
                )
        stack = [(on, water, 0, dict(self.wanted), self.berths)]
        while stack:
            budget.spend()
            on, off, placed, needed, left = stack.pop()
            before = None
            while before != (on, off) and not on & off:
                before, off = (on, off), off | grid.diagonal_to(on)
                for cells, count in tallies:
                    has, most = (cells & on).bit_count(), (cells & ~off).bit_count()
                    if not has <= count <= most:
                        on = off = grid.all
                        break
                    if has == count:
                        off |= cells & ~on
                    elif most == count:
                        on |= cells & ~off
                if before == (on, off):
                    left = {n: self.still(left[n], on, off | placed) for n in left if needed[n]}
                    off |= grid.all & ~_union(b.body for n in left for b in left[n]) & ~placed
            if on & off or any(len(left[n]) < needed[n] for n in left):
                continue
            if not left:
                yield on
                continue
            # Take a berth from the shortest list that must hold a ship: it is used, or it is not.
            lists = [left[n][needed[n] - 1 :] for n in left]
            lists += ([b for n in left for b in left[n] if b.body & c] for c in bits(on & ~placed))
            berth = min(lists, key=len)[0]
            length = len(berth.parts)
            left = {**left, length: [other for other in left[length] if other is not berth]}
            stack.append((on, off, placed, needed, left))
            fewer = {**needed, length: needed[length] - 1}
            stack.append((on | berth.body, off | berth.halo, placed | berth.body, fewer, left))
