"""The clock and the RQ workers as threads, which works in any process and on Windows."""

import logging
import threading
from collections.abc import Iterable
from typing import Any

from flask import Flask
from redis import Redis
from rq import SimpleWorker
from rq.job import Job
from rq.serializers import JSONSerializer
from rq.timeouts import TimerDeathPenalty

from puzzleswiss.services.site.health import queue_named
from puzzleswiss.worker.clock import Clock
from puzzleswiss.worker.jobs import SLOW, URGENT

RESTART_SECONDS = 0.5
#: A worker that has died, or a connection that has gone quiet, is given up after about this long.
WORKER_TTL_SECONDS = 30

logger = logging.getLogger(__name__)


class ThreadWorker(SimpleWorker):
    death_penalty_class = TimerDeathPenalty
    max_connection_wait_time = 1.0
    app: Flask

    def _install_signal_handlers(self) -> None:
        """Only the main thread may handle signals."""

    def subscribe(self) -> None:
        """Nobody sends these workers commands, so they need no thread to listen for them."""

    def perform_job(self, *args: Any, **kwargs: Any) -> bool:
        with self.app.app_context():
            return super().perform_job(*args, **kwargs)


def make_worker(app: Flask, queue_name: str) -> ThreadWorker:
    process = app.extensions["puzzleswiss"]
    # RQ lengthens its connection's timeout to wait for jobs, so it gets one of its own.
    url = process.config.redis_url
    redis = Redis.from_url(url) if url else process.redis
    # On a single queue RQ waits with BLMOVE, which fakeredis answers at once: it would spin.
    worker = ThreadWorker(
        [queue_named(queue_name, redis), queue_named("unused", redis)],
        connection=redis,
        serializer=JSONSerializer,
        exception_handlers=[_note_cause],
        worker_ttl=WORKER_TTL_SECONDS,
    )
    worker.app = app
    return worker


def start_background(app: Flask, *, with_workers: bool) -> threading.Event:
    """Start the clock, and the workers if asked. Setting the returned event stops the clock.

    The threads end with the process. A job cut short is a transaction that never happened.
    """
    stop = threading.Event()
    clock = Clock(app, sends_jobs=with_workers)
    clock.tick()  # before any request, which must find the time agreed
    threading.Thread(target=clock.run, args=(stop,), name="clock", daemon=True).start()
    for name in (URGENT, SLOW) if with_workers else ():
        threading.Thread(target=_work, args=(app, name, stop), name=name, daemon=True).start()
    return stop


class BackgroundOnDemand:
    """WSGI middleware that starts the background threads in the process that serves requests."""

    def __init__(self, app: Flask) -> None:
        self._app = app
        self._wsgi_app = app.wsgi_app
        self._first_call = threading.Lock()

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        self.start()
        return self._wsgi_app(environ, start_response)

    def start(self) -> None:
        if self._first_call.acquire(blocking=False):
            config = self._app.extensions["puzzleswiss"].config
            start_background(self._app, with_workers=config.redis_url is None)


def _note_cause(job: Job, kind: type[BaseException], *_: object) -> None:
    job.meta["cause"] = kind.__name__
    job.save_meta()


def _work(app: Flask, queue_name: str, stop: threading.Event) -> None:
    while not stop.is_set():  # RQ's loop ends on any unexpected error
        try:
            make_worker(app, queue_name).work(logging_level="WARNING")
        except Exception as error:
            logger.error("The %s worker stopped and will start again: %s", queue_name, error)
        stop.wait(RESTART_SECONDS)
