"""Prove that the way from the clock through the queue to a worker is open, and time it."""

from puzzleswiss.services.runtime import runtime
from puzzleswiss.services.site import health
from puzzleswiss.worker.jobs import URGENT

QUEUE = URGENT
SWEEP_MS = 5000


def due(now: int) -> dict[int, None]:
    return {now: None}


def run(sent_at: int) -> None:
    health.note_worker_pulse(runtime().config.clock() - sent_at)
