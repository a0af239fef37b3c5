"""Whether the parts that a contest needs are alive, and how far behind they are."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from redis import RedisError
from rq import Queue
from rq.job import Job
from rq.serializers import JSONSerializer
from sqlalchemy import func, select
from sqlalchemy.exc import SQLAlchemyError

from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.runtime import runtime
from puzzleswiss.storage import disk

PULSE_KEY = "puzzleswiss:pulse"
PULSE_LASTS_MS = 15_000
#: Closing rounds has a worker to itself, so that slow work never delays it.
URGENT = "urgent"
SLOW = "slow"
FAILURES_SHOWN = 20
#: A worker further behind than this is noticed by pupils.
TOLERABLE_LAG_MS = 3000


class QueueStatus(NamedTuple):
    name: str
    waiting: int
    running: int
    failed: int


class Failure(NamedTuple):
    failed_at: int
    job: str
    #: The kind of error only. Its text may quote pupils' data.
    cause: str


@dataclass(frozen=True)
class Status:
    database: str
    disk_fault: disk.Fault | None
    running_contests: int
    #: How long the most overdue start or close has waited.
    overdue_ms: int
    #: How long the latest test job waited in the queue. None while no worker answers.
    pulse_ms: int | None
    #: Empty while Redis does not answer.
    queues: list[QueueStatus]
    failures: list[Failure]

    @property
    def lag_ms(self) -> int:
        return max(self.overdue_ms, self.pulse_ms or 0)

    @property
    def is_behind(self) -> bool:
        return self.lag_ms > TOLERABLE_LAG_MS


def queue_named(name: str, redis: Any) -> Queue:
    return Queue(f"puzzleswiss-{name}", connection=redis, serializer=JSONSerializer)


def note_worker_pulse(waited_ms: int) -> None:
    runtime().redis.set(PULSE_KEY, max(0, waited_ms), px=PULSE_LASTS_MS)


def worker_is_alive() -> bool:
    try:
        return bool(runtime().redis.exists(PULSE_KEY))
    except RedisError:
        return False


def database_is_alive() -> bool:
    try:
        db.session.scalar(select(Contest.id).limit(1))
    except SQLAlchemyError:
        return False
    return True


def can_save() -> bool:
    return disk.fault(db.engine) is None


def has_deadline_ahead(now: int) -> bool:
    """Whether a contest is in play, or is set to start within a minute."""
    is_timed = Contest.alive_at.is_not(None) | (Contest.due_at < now + 60_000)
    return db.session.scalar(select(Contest.id).where(is_timed).limit(1)) is not None


def status(now: int) -> Status:
    earliest_due = db.session.scalar(select(func.min(Contest.due_at)))
    is_running = Contest.started_at.is_not(None) & Contest.finished_at.is_(None)
    redis = runtime().redis
    queues = {name: queue_named(name, redis) for name in (URGENT, SLOW)}
    try:
        pulse: Any = redis.get(PULSE_KEY)
        counts = [_count(name, queue) for name, queue in queues.items()]
        failures = [failure for queue in queues.values() for failure in _failures(queue)]
    except RedisError:
        pulse, counts, failures = None, [], []
    return Status(
        database="SQLite" if db.engine.name == "sqlite" else "PostgreSQL",
        disk_fault=disk.fault(db.engine),
        running_contests=db.session.scalar(select(func.count(Contest.id)).where(is_running)) or 0,
        overdue_ms=max(0, now - (earliest_due or now)),
        pulse_ms=None if pulse is None else int(pulse),
        queues=counts,
        failures=sorted(failures, reverse=True)[:FAILURES_SHOWN],
    )


def _count(name: str, queue: Queue) -> QueueStatus:
    running = queue.started_job_registry.get_job_count(cleanup=False)
    return QueueStatus(name, queue.count, running, queue.failed_job_registry.count)


def _failures(queue: Queue) -> list[Failure]:
    newest = queue.failed_job_registry.get_job_ids(0, FAILURES_SHOWN - 1, desc=True)
    jobs = Job.fetch_many(newest, queue.connection, serializer=JSONSerializer)
    return [
        Failure(
            failed_at=round(ended.timestamp() * 1000),
            job=f"{(job.func_name or '').removesuffix('.run').rpartition('.')[2]} {job.args[0]}",
            cause=job.meta.get("cause", ""),
        )
        for job in jobs
        if job is not None and (ended := job.ended_at or job.created_at)
    ]
