"""Get homework ready, a step a job."""

from puzzleswiss.services.homework import making
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 500


def due(now: int) -> dict[int, object]:
    return making.in_need()


def run(subject: int) -> None:
    making.step(subject)
