"""Make the puzzles that nobody should wait for: rounds' own, and the shelf's slow ones."""

from puzzleswiss.services.contests import puzzles, supply
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 500
#: No contest has this id.
SHELF = 0


def due(now: int) -> dict[int, object]:
    """Contests first. The shelf gets one puzzle a job, so that they never wait long."""
    wanted = supply.next_to_make()
    return dict.fromkeys(puzzles.contests_in_need()) | ({SHELF: wanted} if wanted else {})


def run(subject: int) -> None:
    if subject == SHELF:
        supply.make_one()
    else:
        puzzles.stock(subject)
