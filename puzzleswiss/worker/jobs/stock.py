"""Generate puzzles ahead of their rounds."""

from puzzleswiss.services.contests import puzzles
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 500


def due(now: int) -> dict[int, None]:
    return dict.fromkeys(puzzles.contests_in_need())


def run(contest_id: int) -> None:
    puzzles.stock(contest_id)
