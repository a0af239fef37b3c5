"""Generate the slow puzzles that practice pages and worksheets have asked for."""

from puzzleswiss.services.attempts import supply
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 500


def due(now: int) -> dict[int, object]:
    wanted = supply.next_to_make()
    return {0: wanted} if wanted else {}


def run(_subject: int) -> None:
    supply.make_one()
