"""Keep a backup on each day that the server runs."""

from puzzleswiss.services.runtime import runtime
from puzzleswiss.services.site import backups
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 600_000


def due(now: int) -> dict[int, None]:
    return {0: None} if backups.is_daily_due(now) else {}


def run(_nothing: int) -> None:
    backups.keep_daily(runtime().config.clock())
