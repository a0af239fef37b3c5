"""The two set-ups that the load benchmarks measure, each started afresh on loopback."""

import os
import tempfile
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import psutil

from puzzleswiss.config import Config
from puzzleswiss.simulation import Host
from puzzleswiss.web.servers.server import allow_open_files
from tests.servers import Gunicorn, Postgres, Process, Redis, Serve, Worker, wait_until

SETUPS = ("default", "large")
WORKERS = 2


@dataclass
class Site:
    url: str
    host: Host
    parts: list[Process]

    def cpu_seconds(self):
        return sum(self._each(lambda process: sum(process.cpu_times()[:4])))

    def cpu_by_part(self):
        for part in self.parts:
            yield f"{type(part).__name__} {replace(self, parts=[part]).cpu_seconds():.0f} s"

    def memory_mb(self):
        """Of every process, the database and Redis too. Pages that they share count once."""
        if len(self.parts) == 1:
            return sum(self._each(lambda process: process.memory_info().rss)) / 1e6
        return sum(self._each(lambda process: process.memory_full_info().pss)) / 1e6

    def _each(self, measure):
        for process in [member for part in self.parts for member in part.family]:
            with suppress(psutil.NoSuchProcess):
                yield measure(process)


@contextmanager
def running(setup, adapt=lambda web: None):
    """``adapt`` may change the web server's command before it starts."""
    allow_open_files(30_000)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="puzzleswiss-")))
        config = Config.for_folder(folder / "data")
        if setup == "default":
            web, stores, workers = Serve(folder), [], []
        else:
            postgres, redis = stores = [stack.enter_context(kind()) for kind in (Postgres, Redis)]
            settings = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
            config = replace(config, database_url=postgres.url)
            web = Gunicorn(folder, **settings)
            workers = [Worker(folder, **settings) for _ in range(WORKERS)]
        adapt(web)
        for process in (web, *workers):
            stack.enter_context(process)
        wait_until(web.is_healthy)
        host = stack.enter_context(closing(Host(config)))
        print(f"Set-up: {setup}. Load average before: {psutil.getloadavg()[0]:.1f} on", end=" ")
        print(os.cpu_count(), "cores.", flush=True)
        yield Site(web.url, host, [web, *stores, *workers])
        if "Traceback" in web.log:
            print(web.log)
