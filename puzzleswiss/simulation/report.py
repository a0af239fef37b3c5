"""What the simulated players saw."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any, NamedTuple


class SimulationError(Exception):
    pass


class Answer(NamedTuple):
    """An answer that the server told its player had counted."""

    player: str
    round_number: int
    #: As the page showed it, which is rounded down to a tenth of a second.
    shown_ms: int
    #: From the grid's appearing to the first press of Check with the right answer.
    own_ms: float
    #: From pressing Start to the grid's appearing.
    start_wait_ms: float


class Failure(NamedTuple):
    player: str
    kind: str
    reason: str


@dataclass
class Report:
    players: int = 0
    joined: int = 0
    #: How many reached the final table.
    finished: int = 0
    #: Milliseconds from when a request was due to its answer, by kind: join, poll (less the
    #: time for which it asked to be held), start, save, check and extra (a finisher's puzzle).
    latencies: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    #: Every request that got no answer or an error, even if trying again then worked.
    failures: list[Failure] = field(default_factory=list)
    counted: list[Answer] = field(default_factory=list)
    #: When each Start was pressed, in seconds on the monotonic clock, by round number.
    starts: dict[int, list[float]] = field(default_factory=lambda: defaultdict(list))
    #: When each screen came to a stage, on the same clock, by stage and round number.
    arrivals: dict[tuple[str, int], dict[str, float]] = field(default_factory=dict)
    solved: Counter[int] = field(default_factory=Counter)

    def stored_ms(self, record: Mapping[str, Any]) -> list[tuple[Answer, int | None]]:
        """Each answer that was told "counted", with its time in the contest's record."""
        ids = {player["name"]: player["id"] for player in record["players"]}
        times = {round_["number"]: round_["solve_ms"] for round_ in record["rounds"]}
        return [
            (answer, times.get(answer.round_number, {}).get(ids.get(answer.player)))
            for answer in self.counted
        ]

    def lost(self, record: Mapping[str, Any]) -> list[Answer]:
        """The answers that the record lacks, or holds with a worse time than was shown."""
        return [
            answer
            for answer, stored in self.stored_ms(record)
            if stored is None or stored // 100 > answer.shown_ms // 100
        ]


def percentile(values: Sequence[float], percent: float) -> float:
    """The smallest value that at least this share of the values does not exceed."""
    return sorted(values)[max(0, ceil(len(values) * percent / 100) - 1)] if values else 0.0
