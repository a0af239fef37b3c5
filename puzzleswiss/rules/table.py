"""Points, Buchholz and places, as a pure function of the closed rounds."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum
from typing import Any, Generic, NamedTuple, TypeVar

Id = TypeVar("Id", bound=Hashable)


@dataclass(frozen=True)
class RoundResult(Generic[Id]):
    pairs: Sequence[tuple[Id, Id]]
    bye: Id | None
    #: None, or no entry, for a player with no correct answer.
    solve_ms: Mapping[Id, int | None]
    length_ms: int
    #: In the friendly style: each player's number of hints, and their puzzle's estimated time.
    hints: Mapping[Id, int] = field(default_factory=dict)
    estimate_ms: Mapping[Id, int] = field(default_factory=dict)

    @cached_property
    def games(self) -> "dict[Id, Game[Id]]":
        sides: list[tuple[Id, Id | None]] = [
            side for a, b in self.pairs for side in ((a, b), (b, a))
        ]
        sides += [] if self.bye is None else [(self.bye, None)]
        return {player: _game(self, player, opponent) for player, opponent in sides}


class Game(NamedTuple, Generic[Id]):
    """One player's side of one round. A bye has no opponent."""

    opponent: Id | None
    solve_ms: int | None
    points: int
    hints: int = 0


@dataclass(frozen=True, slots=True)
class Standing(Generic[Id]):
    player: Id
    place: int
    points: int
    buchholz: int
    total_ms: int
    #: One per round; None where the player missed it.
    games: tuple[Game[Id] | None, ...]


def points_for(own_ms: int | None, opponent_ms: int | None) -> int:
    if own_ms is None:
        return 0
    return 2 if opponent_ms is None or own_ms <= opponent_ms else 1


def _game(result: RoundResult[Id], player: Id, opponent: Id | None) -> Game[Id]:
    own_ms, hints = result.solve_ms.get(player), result.hints.get(player, 0)
    to_beat = None if opponent is None else _unaided_ms(result, opponent)
    return Game(opponent, own_ms, min(points_for(own_ms, to_beat), 1 if hints else 2), hints)


def _unaided_ms(result: RoundResult[Id], player: Id) -> int | None:
    return None if result.hints.get(player) else result.solve_ms.get(player)


def _slowness(result: RoundResult[Id], players: Sequence[Id]) -> list[float]:
    """Time over estimate. Whoever missed the round counts as failing its easiest puzzle."""
    easiest, length_ms = min(result.estimate_ms.values(), default=1), result.length_ms
    times = zip(players, map(result.games.get, players), strict=True)
    return [
        (length_ms if game is None or game.solve_ms is None or game.hints else game.solve_ms)
        / result.estimate_ms.get(player, easiest)
        for player, game in times
    ]


def standings(players: Iterable[Id], rounds: Sequence[RoundResult[Id]]) -> list[Standing[Id]]:
    """The table in seeding order. The order of ``players`` is the draw that breaks last ties."""
    players = list(players)

    def by_player(columns: Iterable[Iterable[Any]]) -> dict[Id, Any]:
        return {row[0]: row[1:] for row in zip(players, *columns, strict=True)}

    games = by_player(map(result.games.get, players) for result in rounds)
    points = {player: sum([game.points for game in own if game]) for player, own in games.items()}
    buchholz = {
        player: sum([points[game.opponent] for game in own if game and game.opponent is not None])
        for player, own in games.items()
    }
    total_ms = by_player(
        [result.length_ms if ms is None else ms for ms in map(result.solve_ms.get, players)]
        for result in rounds
    )
    slowness = by_player(_slowness(result, players) for result in rounds)

    table: list[Standing[Id]] = []
    ranked = sorted(games, key=lambda id_: (-points[id_], -buchholz[id_], fsum(slowness[id_])))
    for position, player in enumerate(ranked, start=1):
        score = (points[player], buchholz[player])
        level = table and (table[-1].points, table[-1].buchholz) == score
        place = table[-1].place if level else position
        table.append(Standing(player, place, *score, sum(total_ms[player]), games[player]))
    return table
