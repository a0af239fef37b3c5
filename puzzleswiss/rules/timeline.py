"""The contest clock, which stands still during pauses.

Names ending in ``_at`` are wall-clock instants, in milliseconds since 1970. Rounds are timed by
*readings* of the contest clock, so a pause moves every later deadline without touching a row.
"""

from dataclasses import dataclass

NORMAL_TIME_PERCENT = 100


@dataclass(frozen=True, slots=True)
class Timeline:
    started_at: int
    #: In order and not overlapping. The last has no end while the contest is paused.
    pauses: tuple[tuple[int, int | None], ...] = ()
    #: The pauses that were outages and are over. A Check that was held up in one counts.
    outages: tuple[tuple[int, int | None], ...] = ()

    def reading(self, at: int) -> int:
        stood_still = sum(
            (at if end is None else min(at, end)) - start
            for start, end in self.pauses
            if start < at
        )
        return at - self.started_at - stood_still

    def instant(self, reading: int) -> int | None:
        """When the clock first shows ``reading``, or None if that waits for a pause to end."""
        at = self.started_at + reading
        for start, end in self.pauses:
            if start >= at:
                break
            if end is None:
                return None
            at += end - start
        return at

    @property
    def is_stopped(self) -> bool:
        """Whether the last pause has yet to end."""
        return bool(self.pauses) and self.pauses[-1][1] is None

    def is_paused(self, at: int) -> bool:
        return any(
            start <= at and (end is None or at < end)
            for start, end in self.pauses
            if (start, end) not in self.outages
        )


@dataclass(frozen=True, slots=True)
class RoundTimes:
    """A round's place on the contest clock."""

    #: None while the organiser holds the round back.
    opens_ms: int | None
    length_ms: int
    #: The reading at which the round was ended early.
    cut_ms: int | None = None

    def has_opened(self, reading: int) -> bool:
        return self.opens_ms is not None and reading >= self.opens_ms

    def deadline(self, time_percent: int = NORMAL_TIME_PERCENT) -> int | None:
        if self.opens_ms is None:
            return None
        full = self.opens_ms + self.length_ms * time_percent // NORMAL_TIME_PERCENT
        return full if self.cut_ms is None else min(full, self.cut_ms)

    def is_over(self, reading: int, time_percent: int = NORMAL_TIME_PERCENT) -> bool:
        deadline = self.deadline(time_percent)
        return deadline is not None and reading >= deadline


def comparable_ms(elapsed_ms: int, time_percent: int) -> int:
    """A solving time, scaled so that a player with more time can be compared with the rest."""
    return max(0, elapsed_ms) * NORMAL_TIME_PERCENT // time_percent
