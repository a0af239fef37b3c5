"""Between contests, clear deleted names from PostgreSQL's files: daily, and after an erasure."""

from puzzleswiss.services.privacy import vacuum
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 30_000


def due(now: int) -> dict[int, None]:
    return {0: None} if vacuum.is_due(now) else {}


def run(_nothing: int) -> None:
    vacuum.run_if_due()
