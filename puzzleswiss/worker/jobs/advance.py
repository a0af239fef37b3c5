"""Start contests, close rounds and pair the next."""

from contextlib import suppress

from puzzleswiss.services.contests import progress
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime
from puzzleswiss.worker.jobs import URGENT

QUEUE = URGENT
SWEEP_MS = 0  # on every tick
due = progress.due_contests


def run(contest_id: int) -> None:
    runtime().right_of_way.let_checks_pass()
    runtime().right_of_way.claim()
    with suppress(NotFound):  # deleted meanwhile
        progress.advance(contest_id, runtime().config.clock())
