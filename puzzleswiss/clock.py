"""The server's time, which does not jump when the machine's clock is changed."""

import sys
import time


def wall_clock() -> int:
    """Milliseconds since 1970, as the machine has them."""
    return time.time_ns() // 1_000_000


def _since_boot() -> int:
    """The same in every process. It counts a laptop's sleep, which must be seen as an outage."""
    if sys.platform == "win32":
        return time.perf_counter_ns() // 1_000_000
    return time.clock_gettime_ns(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)) // 1_000_000


class SteadyClock:
    """Starts at the machine's time. ``services.site.timekeeping`` sets it between contests."""

    def __init__(self) -> None:
        self.offset = wall_clock() - _since_boot()

    def __call__(self) -> int:
        return _since_boot() + self.offset

    @property
    def behind_ms(self) -> int:
        return wall_clock() - self()
