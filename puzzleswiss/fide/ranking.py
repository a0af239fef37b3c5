"""The standings, which are also the rows of the cross table."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from puzzleswiss.fide.cards import Entry, Player, PlayerId, tenths
from puzzleswiss.fide.tiebreaks import DEFAULT_TIEBREAKS, Calculator, Sum, Tiebreak
from puzzleswiss.fide.tournament import Tournament


class Standing(NamedTuple):
    place: int  # players who are level on everything share it
    player: Player
    number: int  # the pairing number
    points: float
    tiebreaks: dict[Tiebreak, Sum]
    decided_by: Tiebreak | None  # the last one needed to part this player from others
    rounds: list[Entry]


def standings(
    tournament: Tournament,
    tiebreaks: Sequence[Tiebreak] = DEFAULT_TIEBREAKS,
    after_round: int | None = None,
) -> list[Standing]:
    """The table after a round: by default, after the last one that has all its results."""
    entries = tournament.entries(tournament.rounds_finished if after_round is None else after_round)
    points = tournament.points
    ratings = {player.id: player.rating for player in tournament.players}
    calculator = Calculator(entries, tenths(points.win), tenths(points.draw), ratings)
    sums: dict[PlayerId, dict[Tiebreak, Sum]] = {player: {} for player in entries}
    decided_by: dict[PlayerId, Tiebreak] = {}

    def split(group: list[PlayerId], tiebreak: Tiebreak) -> list[list[PlayerId]]:
        if tiebreak is Tiebreak.DIRECT_ENCOUNTER:
            members = set(group)
            found = {player: calculator.encounters(player, members) for player in group}
            parts = calculator.split_by_encounters(group)
        else:
            found = {player: calculator.sum(tiebreak, player) for player in group}
            parts = list(_level_groups({player: total.value for player, total in found.items()}))
        for player in group:
            sums[player][tiebreak] = found[player]
            if len(parts) > 1:
                decided_by[player] = tiebreak
        return parts

    groups = list(_level_groups(calculator.scores))
    for tiebreak in map(Tiebreak, tiebreaks):
        groups = [part for group in groups for part in split(group, tiebreak)]

    numbers = tournament.pairing_numbers
    rows: list[Standing] = []
    for group in groups:
        place = len(rows) + 1
        rows += [
            Standing(
                place,
                tournament.player(player),
                numbers[player],
                calculator.scores[player] / 10,
                sums[player],
                decided_by.get(player),
                entries[player],
            )
            for player in sorted(group, key=numbers.__getitem__)
        ]
    return rows


def _level_groups(values: Mapping[PlayerId, float]) -> Iterator[list[PlayerId]]:
    order = sorted(values, key=lambda player: -values[player])
    return (list(group) for _, group in groupby(order, key=values.get))
