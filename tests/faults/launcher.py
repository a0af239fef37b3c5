"""The ``puzzleswiss`` command, with two faults that a file in its data folder switches on."""

import os
import signal
from pathlib import Path

from puzzleswiss.cli import main
from puzzleswiss.models.base import db
from puzzleswiss.services.contests import seeding
from puzzleswiss.worker import queues

DIE_IN_MID_JOB = "die-in-mid-job"
DELIVER_TWICE = "deliver-twice"


def plant_faults(folder):
    seat_players, enqueue = seeding.seat_players, queues.enqueue

    def seat_players_and_die(*args):
        seat_players(*args)
        db.session.flush()  # one round is closed and the next paired, but nothing is committed
        try:
            (folder / DIE_IN_MID_JOB).unlink()
        except FileNotFoundError:
            return
        os.kill(os.getpid(), signal.SIGKILL)

    def enqueue_twice(*args):
        for _ in range(2 if (folder / DELIVER_TWICE).exists() else 1):
            enqueue(*args)

    seeding.seat_players, queues.enqueue = seat_players_and_die, enqueue_twice


if __name__ == "__main__":
    plant_faults(Path(os.environ["PUZZLESWISS_DATA"]))
    main()
