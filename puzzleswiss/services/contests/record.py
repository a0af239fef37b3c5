"""A contest as the JSON record described in docs/rules.md."""

from collections import defaultdict
from typing import Any

from sqlalchemy import select

from puzzleswiss.models.attempt import Attempt, GivenHint
from puzzleswiss.models.base import db
from puzzleswiss.rules.record import RECORD_FORMAT
from puzzleswiss.services.contests.state import ContestState, RoundInfo


def record_of(state: ContestState) -> dict[str, Any]:
    players = [state.players[player_id] for player_id in sorted(state.positions)]
    return {
        "format": RECORD_FORMAT,
        "name": state.contest.name,
        "round_ms": state.contest.round_ms,
        "pairing": state.contest.pairing_rule,
        "style": state.contest.style,
        "players": [
            {"id": _id(player.id), "name": player.name, "draw": player.draw} for player in players
        ],
        "rounds": [_round(state, round_) for round_ in state.counted_rounds],
        "void_rounds": [_round(state, round_) for round_ in state.rounds if round_.is_void],
        "standings": [
            {
                "id": _id(row.player),
                "place": row.place,
                "points": row.points,
                "buchholz": row.buchholz,
                "total_ms": row.total_ms,
            }
            for row in state.table
        ],
    }


def _round(state: ContestState, round_: RoundInfo) -> dict[str, Any]:
    seeding = sorted(round_.seats, key=lambda player_id: round_.seats[player_id].seed)
    entry = {
        "number": round_.number,
        "seeding": [_id(player_id) for player_id in seeding],
        "pairs": [[_id(first), _id(second)] for first, second in round_.pairs],
        "bye": None if round_.bye is None else _id(round_.bye),
        "solve_ms": {_id(player_id): round_.solve_ms.get(player_id) for player_id in seeding},
        "repeats": round_.repeats,
        "genre": round_.genre.key,
        "puzzle": round_.puzzle_text,
    }
    if state.contest.style == "friendly":
        entry["hints"] = {_id(player_id): round_.hints.get(player_id, 0) for player_id in seeding}
        asked = hint_times(round_.id)
        entry["hint_ms"] = {_id(player_id): asked[player_id] for player_id in seeding}
        entry["puzzles"] = [
            {
                "players": [_id(player_id) for player_id in table],
                "puzzle": round_.texts[round_.seats[table[0]].puzzle_id],
                "estimate_ms": round_.estimate_ms[table[0]],
            }
            for table in round_.tables
        ]
    if round_.times.length_ms != state.contest.round_ms:
        entry["round_ms"] = round_.times.length_ms
    return entry


def hint_times(round_id: int) -> defaultdict[int, list[int]]:
    """By player, when each hint was asked for."""
    hints = select(Attempt.player_id, GivenHint.asked_ms).join_from(Attempt, GivenHint)
    in_round = hints.where(Attempt.round_id == round_id).order_by(GivenHint.id)
    times = defaultdict[Any, list[int]](list)
    for player_id, asked_ms in db.session.execute(in_round):
        times[player_id].append(asked_ms)
    return times


def _id(player_id: int) -> str:
    return f"p{player_id}"
