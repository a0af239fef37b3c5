"""Checking the rounds of a tournament against the rules."""

from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from puzzleswiss.fide.cards import Card
from puzzleswiss.fide.errors import NoLegalPairingError
from puzzleswiss.fide.tournament import Tournament


class Difference(NamedTuple):
    """The tables of one round that are only in the record, and only in the rules' pairing."""

    round: int
    recorded: list[Card]
    expected: list[Card]  # empty if the round has no legal pairing


def differences(tournament: Tournament) -> Iterator[Difference]:
    """Pair each round again from those before it, and compare pairs, colours and bye."""
    if tournament.rounds is None and tournament.rounds_paired:
        tournament = copy(tournament)
        tournament.rounds = tournament.rounds_paired
    for round in range(1, tournament.rounds_paired + 1):
        recorded = tournament.tables(round)
        try:
            expected = tournament.pair(round) if recorded else []
        except NoLegalPairingError:
            expected = []
        seatings = {card.players for card in recorded}
        seatings |= {card.players[::-1] for card in recorded if not card.coloured}
        extra = [card for card in expected if card.players not in seatings]
        agreed = {frozenset(card.players) for card in expected if card.players in seatings}
        wrong = [card for card in recorded if frozenset(card.players) not in agreed]
        if wrong or extra:
            yield Difference(round, wrong, extra)
