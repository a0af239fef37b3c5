"""Play the computer players of rehearsals."""

from contextlib import suppress

from puzzleswiss.services.desk import rehearsal
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 1000
due = rehearsal.with_moves_due


def run(contest_id: int) -> None:
    with suppress(NotFound):  # deleted meanwhile
        rehearsal.play_computers(contest_id, runtime().config.clock())
