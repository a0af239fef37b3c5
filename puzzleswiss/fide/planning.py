"""Advice for before a tournament starts."""

from puzzleswiss.messages import N_, Message


def too_many_rounds(players: int, rounds: int) -> Message | None:
    """A warning for when a field may run out of new opponents, or None if it will not."""
    seats = players + players % 2
    if rounds >= seats:
        return Message(
            N_(
                "There are too many rounds for this many players. After round %(most)d everyone "
                "will have met everyone else, so some games must be repeated."
            ),
            most=max(1, seats - 1),
        )
    # While each player has half the field still to meet, new opponents can be found for all.
    if rounds > seats // 2:
        return Message(
            N_(
                "That is a lot of rounds for this many players. After round %(safe)d, some "
                "players may have to meet again."
            ),
            safe=seats // 2,
        )
    return None
