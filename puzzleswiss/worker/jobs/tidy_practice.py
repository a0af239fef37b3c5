"""Drop what visitors have left of their practice: at the server's start, then every hour."""

from puzzleswiss.services.attempts import practice
from puzzleswiss.services.runtime import runtime
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 3_600_000


def due(now: int) -> dict[int, None]:
    return {0: None}


def run(_subject: int) -> None:
    practice.tidy(runtime().config.clock())
