"""Generate the slow puzzles that practice pages and worksheets have asked for."""

from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.services.attempts import pool
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 500

_KINDS = list(KINDS.values())


def due(now: int) -> dict[int, int]:
    wanted = pool.next_to_make()
    return {_KINDS.index(wanted[0]): wanted[1]} if wanted else {}


def run(kind_number: int) -> None:
    pool.make_one(_KINDS[kind_number])
