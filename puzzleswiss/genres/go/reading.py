"""Reading ahead: can the attacker force the capture of a target stone?

The attacker tries only likely moves, and the defender every move that could help. So "yes" is a
proof, while "no" means that no ladder, net or throw-in was found.
"""

from collections.abc import Iterator
from typing import NamedTuple

from puzzleswiss.genres.go.bitboard import Grid
from puzzleswiss.genres.solver import bits

#: The most moves by the attacker that a proof may need.
HORIZON = 9


class Fight(NamedTuple):
    attackers: int
    defenders: int
    #: The point that the side to move may not play.
    ko: int = 0


class Reader:
    """``budget`` counts positions, not time, so every machine gives the same verdicts."""

    def __init__(self, grid: Grid, targets: int, budget: int) -> None:
        self.grid = grid
        self.targets = targets
        self.budget = budget
        self._known: dict[tuple[Fight, int, int], bool] = {}

    def empty(self, fight: Fight) -> int:
        return self.grid.full & ~(fight.attackers | fight.defenders)

    def target_groups(self, fight: Fight) -> list[tuple[int, int]]:
        return self.grid.groups(self.targets, fight.defenders, self.empty(fight))

    def after_attack(self, fight: Fight, move: int) -> Fight | None:
        played = not move & fight.ko and self.grid.play(fight.attackers, fight.defenders, move)
        return Fight(*played) if played else None

    def after_defence(self, fight: Fight, move: int) -> Fight | None:
        played = not move & fight.ko and self.grid.play(fight.defenders, fight.attackers, move)
        return Fight(played[1], played[0], played[2]) if played else None

    def captures(self, fight: Fight, moves: int = HORIZON, quiet: int = 1) -> bool:
        """Whether the attacker, to move, wins within ``moves``, ``quiet`` of them not ataris."""
        key = (fight, moves, quiet)
        if key not in self._known:
            self._known[key] = any(self.winning_moves(fight, moves, quiet))
        return self._known[key]

    def moves_needed(self, fight: Fight, quiet: int = 1) -> int | None:
        if not self.captures(fight, HORIZON, quiet):
            return None
        return next(n for n in range(1, HORIZON + 1) if self.captures(fight, n, quiet))

    def winning_moves(self, fight: Fight, moves: int = HORIZON, quiet: int = 1) -> Iterator[int]:
        self.budget -= 1
        takes = ataris = surrounded = 0
        for group, liberties in self.target_groups(fight):
            if liberties.bit_count() == 1:
                takes |= liberties
            elif liberties.bit_count() == 2:
                ataris |= liberties
                surrounded |= group
        if takes := takes & ~fight.ko:
            yield from bits(takes)
            return
        if moves < 2 or not ataris or self.budget < 0:
            return
        tries = [(move, quiet) for move in bits(ataris)]
        if quiet and moves > 2:
            loose = self.grid.near(ataris) | self._attacker_liberties(fight, surrounded, 1)
            tries += [(move, quiet - 1) for move in bits(loose & self.empty(fight) & ~ataris)]
        for move, quiet_left in tries:
            after = self.after_attack(fight, move)
            if after and self.is_doomed(after, moves - 1, quiet_left):
                yield move

    def is_doomed(self, fight: Fight, moves: int = HORIZON, quiet: int = 1) -> bool:
        """Whether the defender, to move, loses a target whatever they do."""
        for move in self.defences(fight):
            after = self.after_defence(fight, move)
            if after and not self.captures(after, moves, quiet):
                return False
        return True

    def defences(self, fight: Fight) -> Iterator[int]:
        """Every move that could save the targets, the likeliest first. 0 is a pass."""
        groups = self.target_groups(fight)
        for group, liberties in groups:
            if liberties.bit_count() == 1:
                # In atari, all but running and taking a neighbour lose at once.
                yield from bits(liberties | self._attacker_liberties(fight, group, 1))
                return
        local = self.local_defences(fight)
        yield from local
        yield 0
        yield from bits(self.empty(fight) & ~sum(local))

    def local_defences(self, fight: Fight) -> list[int]:
        stones = self.grid.group(self.targets, fight.defenders)
        liberties = self.grid.near(stones) & self.empty(fight)
        further = self.grid.near(liberties) | self._attacker_liberties(fight, stones, 2)
        return [*bits(liberties), *bits(further & self.empty(fight) & ~liberties)]

    def _attacker_liberties(self, fight: Fight, beside: int, at_most: int) -> int:
        """The liberties of the attacker's weak groups that touch ``beside``."""
        found = 0
        touching = self.grid.near(beside)
        for _, liberties in self.grid.groups(touching, fight.attackers, self.empty(fight)):
            if liberties.bit_count() <= at_most:
                found |= liberties
        return found
