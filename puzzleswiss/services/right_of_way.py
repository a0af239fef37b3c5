"""Polls stand back while this process closes rounds.

Threads take turns at the interpreter. When forty classes end a round together, drawing the first
ones' results would otherwise hold up the pairing of the last.
"""

import time

#: Long enough to close one class's round and take the next job.
CLAIM_SECONDS = 0.1
PATIENCE_SECONDS = 2


class RightOfWay:
    def __init__(self) -> None:
        self._claimed_until = 0.0

    def claim(self) -> None:
        self._claimed_until = time.monotonic() + CLAIM_SECONDS

    def give_way(self) -> None:
        latest = time.monotonic() + PATIENCE_SECONDS
        while (seconds := min(self._claimed_until, latest) - time.monotonic()) > 0:
            time.sleep(seconds)
