"""Pair the rounds of board tournaments."""

from puzzleswiss.services.boards import pairing
from puzzleswiss.services.runtime import runtime
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 500


def due(now: int) -> dict[int, int]:
    return pairing.waiting()


def run(tournament_id: int) -> None:
    pairing.pair(tournament_id, runtime().config.clock())
