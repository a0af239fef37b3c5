"""The friendly style's choice of a puzzle for a pair."""

from collections.abc import Collection, Mapping
from math import log, sqrt
from typing import TypeVar

from puzzleswiss.rules.levels import Belief

Key = TypeVar("Key")

#: The least chance of finishing with no hint. Most have more: it binds only one of a pair, and
#: puzzles come in steps. A pupil who has shown that they keep up is stretched, and one who may be
#: slow is spared another failure. ``benchmarks.levels`` shows what follows from it.
STRETCHED, SPARED = 0.52, 0.72
#: A pupil may be slow until they have shown that they need less than this many times the usual.
SLOW = 1.85


def fitting(
    pair: Collection[Belief], estimates_ms: Mapping[Key, int], round_ms: int, usual_pace: float
) -> Key:
    """The longest puzzle that both are likely to finish, or else the shortest."""
    ladder = sorted(estimates_ms, key=estimates_ms.__getitem__)
    longest = min(one.longest_ms(round_ms, _least_chance(one, usual_pace)) for one in pair)
    return next((key for key in reversed(ladder) if estimates_ms[key] <= longest), ladder[0])


def _least_chance(one: Belief, usual_pace: float) -> float:
    return SPARED if one.mean + sqrt(one.variance) > log(SLOW * usual_pace) else STRETCHED
