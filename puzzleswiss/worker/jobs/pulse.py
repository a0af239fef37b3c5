"""Prove that the way from the clock through the queue to a worker is open."""

from puzzleswiss.services import health
from puzzleswiss.worker.jobs import URGENT

QUEUE = URGENT
SWEEP_MS = 5000


def due(now: int) -> dict[int, int]:
    return {0: now}


def run(_: int) -> None:
    health.note_worker_pulse()
