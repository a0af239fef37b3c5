"""The quality criteria C6 to C21, as the weights of a bracket's possible pairs.

Each criterion is one digit of a mixed-radix number, with a radix above anything that a whole
matching can add up to in it. So no gain on a later criterion makes up for an earlier one.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from puzzleswiss.fide.cards import Float
from puzzleswiss.fide.history import Preference, State, Strength
from puzzleswiss.fide.matching import Edges


class Bracket(NamedTuple):
    """Vertices are places in rank order. The bye, if there is one, is the vertex after the last."""

    players: Sequence[State]
    barred: Sequence[set[int]]
    moved_down: list[int]
    residents: list[int]
    next_group: list[int]
    lower: list[int]  # the rest of the field, and the bye

    @property
    def members(self) -> list[int]:
        return self.moved_down + self.residents


class _Digits:
    """Hands out place values, from the least significant up."""

    def __init__(self) -> None:
        self.unit = 1

    def take(self, greatest_total: int) -> int:
        unit = self.unit
        self.unit *= greatest_total + 1
        return unit

    def take_by_level(self, scores: list[int]) -> dict[int, int]:
        return {score: self.take(count) for score, count in sorted(Counter(scores).items())}


def _colour_faults(one: Preference, other: Preference) -> tuple[bool, bool, bool, bool]:
    """Whether a pair counts against C10, C11, C12 and C13."""
    if one.colour is None or one.colour is not other.colour:
        return False, False, False, False
    weaker = min(one.strength, other.strength)
    if one.imbalance == other.imbalance:
        third_running = one.twice is not None and one.twice is other.twice
    else:
        denied = one if one.imbalance < other.imbalance else other
        third_running = denied.twice is one.colour.opposite
    return (
        min(one.imbalance, other.imbalance) > 1,
        weaker is Strength.ABSOLUTE and third_running,
        True,
        weaker is Strength.STRONG,
    )


def weigh(bracket: Bracket, *, spare_bye: bool = False) -> Edges:
    """Weigh every legal pair. ``spare_bye`` applies C9, which keeps the bye from absentees."""
    players, barred, moved_down, residents, next_group, lower = bracket
    members = bracket.members
    digits = _Digits()
    paired = dict.fromkeys(members, 0)  # what pairing this player inside the bracket gains
    # What it costs to set each resident against a player moved down from each score.
    lifted = {players[m].score: dict.fromkeys(residents, 0) for m in moved_down}

    def floaters(among: list[int], direction: Float, rounds_ago: int) -> list[int]:
        return [v for v in among if players[v].floated(direction, rounds_ago)]

    def scores(vertices: list[int]) -> list[int]:
        return [players[v].score for v in vertices]

    def reward_by_level(vertices: list[int]) -> None:
        units = digits.take_by_level(scores(vertices))
        for v in vertices:
            paired[v] += units[players[v].score]

    for rounds_ago in 2, 1:  # C21 and C20, then C19 and C18
        if again := floaters(residents, Float.UP, rounds_ago):
            for score, unit in digits.take_by_level(scores(moved_down)).items():
                for v in again:
                    lifted[score][v] += unit
        reward_by_level(floaters(moved_down, Float.DOWN, rounds_ago))
    for rounds_ago in 2, 1:  # C17 and C16, then C15 and C14
        again = floaters(residents, Float.UP, rounds_ago)
        unit = digits.take(min(len(again), len(moved_down)))
        for costs in lifted.values():
            for v in again:
                costs[v] += unit
        reward_by_level(floaters(residents, Float.DOWN, rounds_ago))

    kind, clash = _colour_costs([players[v].preference for v in members], digits)  # C13 to C10
    kinds = dict(zip(members, kind, strict=True))
    game = digits.take(max(len(players[v].opponents) for v in members)) if spare_bye else 0  # C9
    onward = digits.take_by_level(scores(members)) if next_group else {}  # C8
    next_pair = digits.take(len(next_group))
    reward_by_level(moved_down)  # C7
    pair = digits.unit  # C6

    edges: Edges = []
    for position, a in enumerate(members):
        base, colours, out = pair + paired[a], clash[kinds[a]], barred[a]
        if position < len(moved_down):
            costs = lifted[players[a].score]
            edges += [
                (a, b, base + paired[b] - colours[kinds[b]] - costs[b])
                for b in residents
                if b not in out
            ]
        else:
            later = members[position + 1 :]
            edges += [(a, b, base + paired[b] - colours[kinds[b]]) for b in later if b not in out]
        edges += [(a, b, next_pair + onward[players[a].score]) for b in next_group if b not in out]
        games = game * len(players[a].opponents)
        edges += [(a, b, games if b == len(players) else 0) for b in lower if b not in out]
    for a in next_group:
        edges += [(a, b, next_pair) for b in next_group if a < b and b not in barred[a]]
    for a in next_group + lower:
        edges += [(a, b, 0) for b in lower if a < b and b not in barred[a]]
    return edges


def _colour_costs(
    preferences: list[Preference], digits: _Digits
) -> tuple[list[int], list[list[int]]]:
    """Sort the players into kinds, and give the cost of pairing each kind with each."""
    kinds = {wish: kind for kind, wish in enumerate(dict.fromkeys(preferences))}
    faults = [[_colour_faults(one, other) for other in kinds] for one in kinds]
    costs = [[0] * len(kinds) for _ in kinds]
    for criterion in reversed(range(4)):
        at_risk = sum(any(f[criterion] for f in faults[kinds[wish]]) for wish in preferences)
        unit = digits.take(at_risk // 2)
        for cost_row, fault_row in zip(costs, faults, strict=True):
            for other, fault in enumerate(fault_row):
                cost_row[other] += unit * fault[criterion]
    return [kinds[wish] for wish in preferences], costs
