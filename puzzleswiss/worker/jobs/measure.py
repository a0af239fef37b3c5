"""Store each puzzle's estimated time, against which pupils' levels are worked out."""

from puzzleswiss.services.attempts import levels
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 3000


def due(now: int) -> dict[int, object]:
    waiting = levels.unmeasured()
    return {0: waiting[0].id} if waiting else {}


def run(_subject: int) -> None:
    levels.measure_some()
