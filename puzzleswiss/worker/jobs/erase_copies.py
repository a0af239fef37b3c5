"""Between contests, take erased pupils out of the server's own backups and copies."""

from puzzleswiss.services.privacy import erasure_notes, kept_copies
from puzzleswiss.services.runtime import runtime
from puzzleswiss.services.site import health
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 30_000


def due(now: int) -> dict[int, None]:
    is_due = erasure_notes.waiting(runtime().config) and not health.has_deadline_ahead(now)
    return {0: None} if is_due else {}


def run(_nothing: int) -> None:
    kept_copies.catch_up(runtime().config)
