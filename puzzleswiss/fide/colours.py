"""Who gets which colour once a pair is fixed."""

from enum import Enum, auto

from puzzleswiss.fide.cards import Colour
from puzzleswiss.fide.history import State, Strength


class Ground(Enum):
    """The rule that decided."""

    BOTH_GRANTED = auto()
    ONLY_PREFERENCE = auto()
    STRONGER = auto()
    ALTERNATION = auto()
    HIGHER_RANK = auto()
    LOT = auto()


def allocate(one: State, other: State, initial: Colour) -> tuple[State, Colour, Ground]:
    """Return the player whose claim decides, the colour that they get, and why."""
    higher, lower = (one, other) if one.rank < other.rank else (other, one)
    first, second = higher.preference, lower.preference
    if first.colour is None:
        if second.colour:
            return lower, second.colour, Ground.ONLY_PREFERENCE
        return higher, initial if higher.number % 2 else initial.opposite, Ground.LOT
    if first.colour is not second.colour:
        return (
            higher,
            first.colour,
            Ground.BOTH_GRANTED if second.colour else Ground.ONLY_PREFERENCE,
        )
    if first.strength is not second.strength:
        return higher if first.strength > second.strength else lower, first.colour, Ground.STRONGER
    if first.strength is Strength.ABSOLUTE and first.imbalance != second.imbalance:
        claimant = higher if first.imbalance > second.imbalance else lower
        return claimant, first.colour, Ground.STRONGER
    for mine, theirs in zip(reversed(higher.colours), reversed(lower.colours), strict=False):
        if mine is not theirs:
            return higher if theirs is first.colour else lower, first.colour, Ground.ALTERNATION
    return higher, first.colour, Ground.HIGHER_RANK
