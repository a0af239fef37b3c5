"""Whether an outage of the server could have changed which of a pair was faster.

The contest clock stands still in an outage, but a player who has the puzzle works on, and their
Check cannot arrive until it is over.
"""

from collections.abc import Iterable
from typing import NamedTuple

#: A Check that arrives this soon after an outage may have been waiting, or be a second try.
SECOND_TRY_MS = 8000


class Solve(NamedTuple):
    started_at: int
    solved_at: int
    solve_ms: int
    time_percent: int

    def true_range(self, outages: Iterable[tuple[int, int]]) -> tuple[int, int]:
        """The least and the most time that the player can really have needed."""
        less = more = 0
        for start, end in outages:
            if self.started_at <= start < self.solved_at:
                length = min(end, self.solved_at) - start
                since = max(0, self.solved_at - end)
                less += length if since > SECOND_TRY_MS else -since
                more += length
        least, most = (self.solve_ms + ms * 100 // self.time_percent for ms in (less, more))
        return least, most


def is_in_doubt(one: Solve, other: Solve, outages: list[tuple[int, int]]) -> bool:
    faster, slower = sorted((one, other), key=lambda solve: solve.solve_ms)
    return faster.solve_ms != slower.solve_ms and (
        faster.true_range(outages)[1] >= slower.true_range(outages)[0]
    )
