"""How many rounds a contest has, and how long they take."""

LEAD_IN_MS = 15_000
MAX_ROUNDS = 30


def automatic_rounds(players: int) -> int:
    """Enough rounds to single out a winner, but no more than there are opponents."""
    if players < 2:
        return 0
    return min(max(3, (players - 1).bit_length()), _round_robin_rounds(players))


def _round_robin_rounds(players: int) -> int:
    """The rounds in which everyone meets everyone. With more, a repeat is certain."""
    return players if players % 2 else players - 1


def may_force_rematch(players: int, rounds: int) -> bool:
    """Whether some run of results could leave no pairing without a repeat."""
    field = players + players % 2
    # Four players always complete a round robin. Otherwise a pairing is only sure to exist
    # while everyone has half the field left to meet (Dirac's theorem).
    return players >= 2 and rounds > (3 if field == 4 else field // 2)


def lead_in_ms(break_ms: int) -> int:
    return min(LEAD_IN_MS, break_ms)


def duration_ms(rounds: int, round_ms: int, break_ms: int) -> int:
    return lead_in_ms(break_ms) + rounds * (round_ms + break_ms) - break_ms if rounds else 0


def rounds_that_fit(available_ms: int, round_ms: int, break_ms: int) -> int:
    return max(0, (available_ms - lead_in_ms(break_ms) + break_ms) // (round_ms + break_ms))
