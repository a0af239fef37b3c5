"""Within a process, Checks go before a round's close, and the close before polls.

Threads take turns at the interpreter. When forty classes end a round together, drawing the first
ones' results would otherwise hold up the pairing of the last.
"""

import time
from collections import deque
from contextlib import suppress

#: Long enough to close one class's round and take the next job.
CLAIM_SECONDS = 0.1
PATIENCE_FOR_CHECKS_SECONDS = 120


class RightOfWay:
    def __init__(self) -> None:
        self._claimed_until = 0.0
        #: When each Check that waits for a thread arrived. The web server keeps it.
        self.queued_checks: deque[float] = deque()

    def let_checks_pass(self) -> None:
        """Each one stored after the close would miss the pairing, and make the table anew."""
        began = time.monotonic()
        with suppress(IndexError):  # none is left
            while self.queued_checks[0] < began > time.monotonic() - PATIENCE_FOR_CHECKS_SECONDS:
                self.claim()
                time.sleep(0.02)

    def claim(self) -> None:
        self._claimed_until = time.monotonic() + CLAIM_SECONDS

    @property
    def is_claimed(self) -> bool:
        return time.monotonic() < self._claimed_until
