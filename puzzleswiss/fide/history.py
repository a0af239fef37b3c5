"""What the earlier rounds mean for each player when a round is paired."""

from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from puzzleswiss.fide.cards import Colour, Entry, Float, Outcome, PlayerId


class Strength(IntEnum):
    NONE = 0
    MILD = 1
    STRONG = 2
    ABSOLUTE = 3


class Preference(NamedTuple):
    """The colour that a player is due, and how badly."""

    colour: Colour | None
    strength: Strength
    imbalance: int = 0  # how many more games with one colour than with the other
    twice: Colour | None = None  # the colour of the last two games, if it was the same


def preference_after(colours: Sequence[Colour]) -> Preference:
    if not colours:
        return Preference(None, Strength.NONE)
    difference = 2 * colours.count(Colour.WHITE) - len(colours)
    rarer = Colour.BLACK if difference > 0 else Colour.WHITE
    twice = colours[-1] if len(colours) > 1 and colours[-1] is colours[-2] else None
    if abs(difference) > 1:
        return Preference(rarer, Strength.ABSOLUTE, abs(difference), twice)
    if twice:
        return Preference(twice.opposite, Strength.ABSOLUTE, abs(difference), twice)
    if difference:
        return Preference(rarer, Strength.STRONG, 1)
    return Preference(colours[-1].opposite, Strength.MILD)


class State:
    """A player just before a round. Scores are in tenths."""

    def __init__(self, player: PlayerId, entries: Sequence[Entry], win: int) -> None:
        games = [entry for entry in entries if entry.played]
        self.id = player
        self.number = 0  # among those who have been paired so far, or are now
        self.points = sum(entry.tenths for entry in entries)
        self.score = self.points  # with any virtual points
        self.opponents = [game.opponent for game in games]
        self.forbidden: set[PlayerId] = set()
        self.colours = [game.colour for game in games if game.colour]
        self.preference = preference_after(self.colours)
        self.floats: list[Float] = []
        self.byes = sum(entry.outcome is Outcome.BYE for entry in entries)
        self.may_have_bye = not self.byes and not any(
            entry.tenths >= win for entry in entries if not entry.played
        )
        self.is_topscorer = False

    @property
    def rank(self) -> tuple[int, int]:
        return -self.score, self.number

    @property
    def must_have(self) -> Colour | None:
        """The colour over which this player cannot meet another who must have it too (C3)."""
        binding = self.preference.strength is Strength.ABSOLUTE and not self.is_topscorer
        return self.preference.colour if binding else None

    def floated(self, direction: Float, rounds_ago: int) -> bool:
        return len(self.floats) >= rounds_ago and self.floats[-rounds_ago] is direction


def states_before(
    round: int,
    entries: Mapping[PlayerId, Sequence[Entry]],
    present: Collection[PlayerId],
    *,
    win: int,
    loss: int,
    is_final: bool = False,
    virtual: Mapping[tuple[PlayerId, int], int] | None = None,
) -> dict[PlayerId, State]:
    """Sum up ``entries``, which holds every earlier round of each player, in starting order."""
    virtual = virtual or {}
    states = {player: State(player, past, win) for player, past in entries.items()}
    totals = dict.fromkeys(entries, 0)
    for index in range(round - 1):
        scores = {p: total + virtual.get((p, index + 1), 0) for p, total in totals.items()}
        for player, past in entries.items():
            entry = past[index]
            lead = scores[player] - scores[entry.opponent] if entry.played else 0
            if lead > 0 or (not entry.played and entry.tenths > loss):
                derived = Float.DOWN
            else:
                derived = Float.UP if lead else Float.NONE
            states[player].floats.append(entry.stated_float or derived)
            totals[player] += entry.tenths

    number = 0
    for player, state in states.items():
        if player in present or state.byes or any(e.opponent is not None for e in entries[player]):
            number += 1
        state.number = number
        state.score += virtual.get((player, round), 0)
        state.is_topscorer = is_final and 2 * state.score > (round - 1) * win
    return states
