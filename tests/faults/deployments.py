"""The three ways to run PuzzleSwiss, each on servers of its own."""

import sys
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace

from sqlalchemy import text

from puzzleswiss.config import Config
from puzzleswiss.models.base import db, writing
from puzzleswiss.simulation import Host
from tests.servers import Gunicorn, Postgres, Redis, Serve, WebProcess, Worker, wait_until

#: laptop: `serve` alone. redis: `serve`, Redis and two workers.
#: final: gunicorn, PostgreSQL, Redis and three workers. Each worker has a clock.
WORKERS = {"laptop": 0, "redis": 2, "final": 3}
WITH_FAULTS = [sys.executable, "-m", "tests.faults.launcher"]
AUDITED = {
    "closed": ("UPDATE OF closed_at ON round", "id"),
    "seated": ("INSERT ON seat", "round_id"),
}


@dataclass
class Deployment:
    kind: str
    web: WebProcess
    workers: list[Worker]
    redis: Redis | None
    postgres: Postgres | None
    host: Host

    def revive(self):
        """Start whatever has died, as systemd or the teacher would."""
        for process in filter(None, [self.postgres, self.redis, self.web, *self.workers]):
            process.start()

    def call(self, service, *args):
        with self.host.app.app_context():
            return service(*args)

    def times_stored(self, event, round_id):
        """How many closes or seats of a round the database itself has seen committed."""
        query = text("SELECT count(*) FROM audit WHERE event = :event AND round_id = :id")
        return self.call(lambda: db.session.scalar(query, {"event": event, "id": round_id}))


@contextmanager
def deployment(kind, folder):
    with ExitStack() as stack:
        redis = stack.enter_context(Redis()) if kind != "laptop" else None
        postgres = stack.enter_context(Postgres(durable=False)) if kind == "final" else None
        settings = {"REDIS_URL": redis and redis.url, "DATABASE_URL": postgres and postgres.url}
        if postgres:
            web = Gunicorn(
                folder, "--workers", 2, app="tests.faults.launcher:wsgi_app()", **settings
            )
        else:
            web = Serve(folder, WITH_FAULTS, **settings)
        workers = [Worker(folder, WITH_FAULTS, **settings) for _ in range(WORKERS[kind])]
        for process in (web, *workers):  # all together, on an empty database
            stack.callback(process.launch().close)
        for process in (web, *workers):
            wait_until(lambda process=process: process.is_ready() or not process.is_running)
            assert process.is_running, process.log
        wait_until(web.is_healthy)

        config = Config.for_folder(web.data_dir)
        config = replace(config, database_url=postgres.url) if postgres else config
        site = Deployment(
            kind, web, workers, redis, postgres, stack.enter_context(closing(Host(config)))
        )
        site.call(_add_audit)
        yield site


def _add_audit():
    with writing():
        run = db.session.connection().exec_driver_sql
        run("CREATE TABLE audit (event TEXT, round_id INTEGER)")
        for event, (cause, column) in AUDITED.items():
            note = f"INSERT INTO audit VALUES ('{event}', NEW.{column});"
            action = f"BEGIN {note} END"
            if db.engine.name == "postgresql":
                body = f"$$ BEGIN {note} RETURN NULL; END $$"
                run(f"CREATE FUNCTION {event}() RETURNS trigger LANGUAGE plpgsql AS {body}")
                action = f"EXECUTE FUNCTION {event}()"
            run(f"CREATE TRIGGER {event} AFTER {cause} FOR EACH ROW {action}")
