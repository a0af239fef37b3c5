"""The contest record: the JSON from which anyone can recompute a table."""

from collections.abc import Mapping
from typing import Any

from puzzleswiss.rules.table import RoundResult, standings

RECORD_FORMAT = 1


def standings_from_record(record: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Compute a record's ``standings`` from its players and rounds."""
    results = [
        RoundResult(
            pairs=[(first, second) for first, second in round_["pairs"]],
            bye=round_["bye"],
            solve_ms=round_["solve_ms"],
            length_ms=round_.get("round_ms", record["round_ms"]),
            hints=round_.get("hints", {}),
            estimate_ms={
                player: puzzle["estimate_ms"]
                for puzzle in round_.get("puzzles", ())
                for player in puzzle["players"]
            },
        )
        for round_ in record["rounds"]
    ]
    drawn = sorted(record["players"], key=lambda player: player.get("draw", 0))
    return [
        {
            "id": row.player,
            "place": row.place,
            "points": row.points,
            "buchholz": row.buchholz,
            "total_ms": row.total_ms,
        }
        for row in standings([player["id"] for player in drawn], results)
    ]
