"""Delete data whose retention period is over: at the server's start, then every hour."""

from puzzleswiss.services.privacy import retention
from puzzleswiss.services.runtime import runtime
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 3_600_000


def due(now: int) -> dict[int, None]:
    return dict.fromkeys(retention.organisers_to_check(now))


def run(organiser_id: int) -> None:
    retention.delete_expired(organiser_id, runtime().config.clock())
