"""Who is named at the end, besides the winners. No honour says or implies a low place."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import select

from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.columns import packed, unpacked
from puzzleswiss.rules.table import Standing
from puzzleswiss.services.contests.state import ContestState

Title = Literal["improved", "persistent", "closest"]

#: A duel is close if the faster time is at least this share of the slower.
CLOSE_SHARE = 0.85

_working_out = threading.Lock()


class Played(NamedTuple):
    player_id: int
    round_id: int
    solve_ms: int | None
    checks: int
    hints: int
    is_corrected: bool
    has_entries: bool


#: By player and round id.
Attempts = Mapping[tuple[int, int], Played]


class Honours(NamedTuple):
    #: Each title that somebody has earned, with its players by name.
    named: dict[Title, list[int]]
    #: They worked on every round and solved none. Only they and the teacher are told.
    kept_trying: list[int]

    def of(self, player_id: int) -> list[Title]:
        titles = [title for title, players in self.named.items() if player_id in players]
        return [*titles, "persistent"] if player_id in self.kept_trying else titles


def honours_of(state: ContestState) -> Honours:
    if state.contest.finished_at is None:
        return Honours({}, [])
    if "honours" not in state.memo:
        with _working_out:  # a whole hall asks at once, and one request does it for all
            if "honours" not in state.memo:
                state.memo["honours"] = _work_out(state)
    found: Honours = state.memo["honours"]
    return found


def _work_out(state: ContestState) -> Honours:
    rounds = [round_.id for round_ in state.counted_rounds]
    played = select(
        *(Attempt.player_id, Attempt.round_id, Attempt.solve_ms, Attempt.checks),
        *(Attempt.hints, Attempt.is_corrected, (Attempt.entries != "").label("has_entries")),
    ).where(Attempt.round_id.in_(rounds))
    rows = map(Played._make, unpacked(db.session.execute(packed(played)).one()))
    attempts = {(row.player_id, row.round_id): row for row in rows}
    players = {
        player.id: player
        for player in state.players.values()
        if not (player.is_computer or player.is_erased or player.status == "removed")
    }
    table = [row for row in state.table if row.player in players]
    own = {
        row.player: [attempts[key] for id_ in rounds if (key := (row.player, id_)) in attempts]
        for row in table
    }
    # Whoever sat idle through a round has neither persisted nor, by joining in, improved.
    steady = [
        row for row in table if len(own[row.player]) > 1 and all(map(_tried, own[row.player]))
    ]
    duels = [duel for duel in _close_duels(state, attempts) if set(duel[1]) <= players.keys()]
    found: dict[Title, Sequence[int]] = {
        "improved": _best({row.player: _gain(row) for row in steady}),
        "persistent": _best({row.player: _comebacks(own[row.player]) for row in steady}),
        "closest": max(duels)[1] if duels else (),
    }
    named = {
        title: sorted(ids, key=lambda id_: players[id_].shown_name.casefold())
        for title, ids in found.items()
        if ids
    }
    return Honours(named, [row.player for row in steady if not row.points])


def _tried(attempt: Played) -> bool:
    return bool(attempt.has_entries or attempt.solve_ms is not None)


def _best(scores: Mapping[int, int]) -> list[int]:
    most = max(scores.values(), default=0)
    return [player_id for player_id, score in scores.items() if score == most > 0]


def _gain(row: Standing[int]) -> int:
    """The points of the later half of a player's rounds, less those of the earlier half."""
    points = [game.points for game in row.games if game]
    half = len(points) // 2
    return sum(points[-half:]) - sum(points[:half])


def _comebacks(attempts: Sequence[Played]) -> int:
    """Puzzles solved after a wrong Check, or right after an unsolved round."""
    was_unsolved = [False, *(each.solve_ms is None for each in attempts)]
    return sum(
        each.solve_ms is not None and (each.checks > 1 or is_after_miss)
        for each, is_after_miss in zip(attempts, was_unsolved, strict=False)
    )


def _close_duels(state: ContestState, attempts: Attempts) -> Iterator[tuple[float, Sequence[int]]]:
    """Only times that the clock gave count: not hinted, corrected or levelled for an outage."""
    for round_ in state.counted_rounds:
        for pair in round_.pairs:
            both = [attempts.get((player_id, round_.id)) for player_id in pair]
            times = [
                a.solve_ms for a in both if a and a.solve_ms and not (a.hints or a.is_corrected)
            ]
            if len(times) == 2 and not (times[0] == times[1] and state.timeline.outages):
                share = min(times) / max(times)
                if share >= CLOSE_SHARE:
                    yield share, pair
