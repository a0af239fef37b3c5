"""The ``puzzleswiss`` command, with faults that a file in its data folder switches on."""

import mmap
import os
import signal
import time
from pathlib import Path

from puzzleswiss.app import create_wsgi_app
from puzzleswiss.cli import main
from puzzleswiss.models.base import db
from puzzleswiss.services.contests import seeding
from puzzleswiss.worker import queues

DIE_IN_MID_JOB = "die-in-mid-job"
DELIVER_TWICE = "deliver-twice"
#: Holds the seconds by which these processes take the machine's clock to be off.
CLOCK_ERROR = "clock-error"


def plant_clock(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / CLOCK_ERROR).open("a+b") as file:
        file.truncate(8)
        error = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")
    true_ns = time.time_ns
    time.time_ns = lambda: true_ns() + error[0] * 10**9
    time.time = lambda: time.time_ns() / 1e9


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


def wsgi_app():
    plant_clock(Path(os.environ["PUZZLESWISS_DATA"]))
    return create_wsgi_app()


if __name__ == "__main__":
    plant_clock(Path(os.environ["PUZZLESWISS_DATA"]))
    plant_faults(Path(os.environ["PUZZLESWISS_DATA"]))
    main()
