"""The friendly style's choice of a puzzle for a pair."""

from collections.abc import Collection, Mapping
from typing import TypeVar

from puzzleswiss.rules.levels import Belief

Key = TypeVar("Key")

#: The least chance of finishing with no hint. Most have more: it binds only the slower of a pair,
#: and puzzles come in steps. ``benchmarks.levels`` shows what follows from it.
LIKELY = 0.7


def fitting(pair: Collection[Belief], estimates_ms: Mapping[Key, int], round_ms: int) -> Key:
    """The longest puzzle that both are likely to finish, or else the shortest."""
    ladder = sorted(estimates_ms, key=estimates_ms.__getitem__)
    likely = (
        key
        for key in reversed(ladder)
        if all(one.chance(estimates_ms[key], round_ms) >= LIKELY for one in pair)
    )
    return next(likely, ladder[0])
