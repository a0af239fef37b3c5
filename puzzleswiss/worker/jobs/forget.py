"""Count the days on which the server really runs, against expired data and old copies.

A date proves nothing, so a day is earned on the monotonic clock, which nobody can set.
"""

from time import monotonic

from puzzleswiss.config import DAY_MS
from puzzleswiss.models.base import db
from puzzleswiss.services.attempts import practice
from puzzleswiss.services.privacy import retention
from puzzleswiss.services.runtime import runtime
from puzzleswiss.storage import sqlite_files
from puzzleswiss.worker.jobs import SLOW

QUEUE = SLOW
SWEEP_MS = 60_000
#: A laptop that is started for one lesson has run that day. One that is only tried has not.
FIRST_DAY_SECONDS = 600
#: Tells each process when another has earned a day, so that several earn no more than one.
LAST_DAY_KEY = "puzzleswiss:last-day"

#: This process's latest sight of that key, and when on the monotonic clock it earns the next day.
_wait: dict[object, float] = {}


def due(now: int) -> dict[int, None]:
    redis = runtime().redis
    last_day = redis.get(LAST_DAY_KEY)
    if last_day not in _wait:
        _wait_after(last_day, DAY_MS / 1000 if _wait or last_day else FIRST_DAY_SECONDS)
    if monotonic() < _wait[last_day]:
        return {}
    redis.set(LAST_DAY_KEY, now)
    _wait_after(str(now).encode(), DAY_MS / 1000)
    return {now: None}


def run(earned_at: int) -> None:
    retention.count_day(earned_at)
    practice.tidy(earned_at)
    if file := sqlite_files.file_of(db.engine):
        sqlite_files.age_copies(file, earned_at // DAY_MS)


def _wait_after(last_day: object, seconds: float) -> None:
    _wait.clear()
    _wait[last_day] = monotonic() + seconds
