"""Whether the parts that a contest needs are alive."""

from redis import RedisError
from sqlalchemy import select
from sqlalchemy.exc import SQLAlchemyError

from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.runtime import runtime

PULSE_KEY = "puzzleswiss:pulse"
PULSE_LASTS_MS = 15_000


def note_worker_pulse() -> None:
    runtime().redis.set(PULSE_KEY, 1, px=PULSE_LASTS_MS)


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
