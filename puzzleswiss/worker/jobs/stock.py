"""Make the puzzles that nobody should wait for: for rounds, homework and the practice shelf."""

from time import monotonic

from puzzleswiss.services.contests import puzzles, supply
from puzzleswiss.services.homework import making
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 500
#: Homework and the shelf. No contest has this id.
SHARED = 0
#: Then they give way, so that a contest never waits long.
TURN_SECONDS = 0.5


def due(now: int) -> dict[int, object]:
    waiting = making.first_without_kind() or supply.first_empty()
    return dict.fromkeys(puzzles.contests_in_need()) | ({SHARED: waiting.id} if waiting else {})


def run(subject: int) -> None:
    if subject != SHARED:
        puzzles.stock(subject)
        return
    end = monotonic() + TURN_SECONDS
    while monotonic() < end:
        if assignment := making.first_without_kind():
            making.give_kind(assignment)
        elif place := supply.first_empty():
            supply.fill(place)
        else:
            break
