"""Points, Buchholz and places, as a pure function of the closed rounds."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

Id = TypeVar("Id", bound=Hashable)


@dataclass(frozen=True, slots=True)
class RoundResult(Generic[Id]):
    pairs: Sequence[tuple[Id, Id]]
    bye: Id | None
    #: None, or no entry, for a player with no correct answer.
    solve_ms: Mapping[Id, int | None]
    length_ms: int


class Game(NamedTuple, Generic[Id]):
    """One player's side of one round. A bye has no opponent."""

    opponent: Id | None
    solve_ms: int | None
    points: int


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


def games_of(result: RoundResult[Id]) -> dict[Id, Game[Id]]:
    games: dict[Id, Game[Id]] = {}
    for first, second in result.pairs:
        first_ms, second_ms = result.solve_ms.get(first), result.solve_ms.get(second)
        games[first] = Game(second, first_ms, points_for(first_ms, second_ms))
        games[second] = Game(first, second_ms, points_for(second_ms, first_ms))
    if result.bye is not None:
        own_ms = result.solve_ms.get(result.bye)
        games[result.bye] = Game(None, own_ms, points_for(own_ms, None))
    return games


def standings(players: Iterable[Id], rounds: Sequence[RoundResult[Id]]) -> list[Standing[Id]]:
    """The table in seeding order. The order of ``players`` is the draw that breaks last ties."""
    by_round = [games_of(result) for result in rounds]
    games = {player: tuple(played.get(player) for played in by_round) for player in players}
    points = {player: sum(game.points for game in own if game) for player, own in games.items()}
    buchholz = {
        player: sum(points[game.opponent] for game in own if game and game.opponent is not None)
        for player, own in games.items()
    }
    total_ms = {
        player: sum(
            result.length_ms if game is None or game.solve_ms is None else game.solve_ms
            for game, result in zip(own, rounds, strict=True)
        )
        for player, own in games.items()
    }

    table: list[Standing[Id]] = []
    ranked = sorted(games, key=lambda id_: (-points[id_], -buchholz[id_], total_ms[id_]))
    for position, player in enumerate(ranked, start=1):
        score = (points[player], buchholz[player])
        level = table and (table[-1].points, table[-1].buchholz) == score
        place = table[-1].place if level else position
        table.append(Standing(player, place, *score, total_ms[player], games[player]))
    return table
