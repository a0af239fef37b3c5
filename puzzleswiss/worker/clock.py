"""Looks for what is due and enqueues it. Any number of clocks may run."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from flask import Flask
from redis import RedisError
from sqlalchemy.exc import OperationalError

from puzzleswiss.models.base import db
from puzzleswiss.services.contests import outages, presence
from puzzleswiss.services.runtime import runtime
from puzzleswiss.services.site import health, timekeeping
from puzzleswiss.worker import queues
from puzzleswiss.worker.jobs import JobModule, all_jobs

#: Each tick asks the database, which is nearly all that an idle server spends.
TICK_MS = 200
RESTING_TICK_MS = 700
HEARTBEAT_MS = 1000
#: What is still due after this long is enqueued again, in case its job was lost.
RESEND_MS = 3000

logger = logging.getLogger(__name__)


@dataclass
class Chore:
    name: str
    every_ms: int
    do: Callable[[int], None]
    done_at: int = 0
    is_failing: bool = False

    def attempt(self, now: int) -> None:
        self.done_at = now
        try:
            self.do(now)
            self.is_failing = False
        except Exception as error:  # the clock outlives any outage
            if not self.is_failing:
                is_outage = isinstance(error, (OperationalError, RedisError))
                message = "%s failed and will be tried again: %s"
                cause = getattr(error, "orig", error)
                logger.error(message, self.name, cause, exc_info=not is_outage)
            self.is_failing = True
            db.session.remove()  # so that the next chore starts afresh


class Clock:
    def __init__(self, app: Flask, *, sends_jobs: bool = True) -> None:
        """Only a process that serves pages shows signs of life: without one, nobody can play."""
        self._app = app
        self._sent: dict[str, dict[tuple[int, object], int]] = {}
        self._chores = [
            Chore(job.__name__, job.SWEEP_MS, partial(self._sweep, job))
            for job in (all_jobs() if sends_jobs else [])
        ]
        self.tick_ms = TICK_MS
        if sends_jobs:
            self._chores.append(Chore("pace", HEARTBEAT_MS, self._set_pace))
        if app.extensions["puzzleswiss"].serves_pages:
            self._chores.insert(0, Chore("heartbeat", HEARTBEAT_MS, outages.keep_alive))
            self._chores.append(Chore("presence", HEARTBEAT_MS, lambda now: presence.share()))
        self._chores.insert(0, Chore("timekeeping", HEARTBEAT_MS, timekeeping.keep_time))

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(self.tick_ms / 1000):
            self.tick()

    def tick(self) -> None:
        with self._app.app_context():
            for chore in self._chores:
                now = runtime().config.clock()
                # abs: the machine's time may have been set back.
                if abs(now - chore.done_at) >= chore.every_ms:
                    chore.attempt(now)

    def _set_pace(self, now: int) -> None:
        self.tick_ms = TICK_MS if health.has_deadline_ahead(now) else RESTING_TICK_MS

    def _sweep(self, job: JobModule, now: int) -> None:
        before, sent = self._sent.get(job.__name__, {}), {}
        for work in job.due(now).items():
            if work in before and abs(now - before[work]) < RESEND_MS:
                sent[work] = before[work]
            else:
                queues.enqueue(
                    health.queue_named(job.QUEUE, runtime().redis), job.__name__, work[0]
                )
                sent[work] = now
        self._sent[job.__name__] = sent
