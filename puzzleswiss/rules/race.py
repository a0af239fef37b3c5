"""How a duel stands while its round is open."""

from typing import Literal, NamedTuple

#: The first three tell what the opponent has done. The others say how the duel is decided.
Race = Literal["waiting", "started", "finished", "won", "lost", "level"]

#: A right answer may have arrived this long ago, and not be stored yet.
STORING_MS = 2000


class Runner(NamedTuple):
    #: The time that a solve would count as now. None until their timer runs.
    running_ms: int | None
    solve_ms: int | None
    is_hinted: bool


def race(own: Runner, other: Runner, trust_times: bool = True) -> Race:
    """Timers start apart, so the first to finish has not always won."""
    both_solved = own.solve_ms is not None and other.solve_ms is not None
    if _beats(own, other, trust_times):
        return "won"
    if _beats(other, own, trust_times):
        return "lost"
    if both_solved and (trust_times or own.is_hinted):
        return "level"
    if other.solve_ms is not None:
        return "finished"
    return "waiting" if other.running_ms is None else "started"


def ms_until_beaten(running: Runner, solved: Runner) -> int | None:
    """How long the one still at work may yet take, if only that time can decide the duel."""
    if running.running_ms is None or running.solve_ms is not None:
        return None
    if solved.solve_ms is None or solved.is_hinted or running.is_hinted:
        return None
    ms = solved.solve_ms + STORING_MS - running.running_ms
    return ms if ms >= 0 else None


def _beats(one: Runner, other: Runner, trust_times: bool) -> bool:
    if one.solve_ms is None or one.is_hinted:
        return False
    at_best = (other.running_ms or 0) - STORING_MS if other.solve_ms is None else other.solve_ms
    return other.is_hinted or (trust_times and one.solve_ms < at_best)
