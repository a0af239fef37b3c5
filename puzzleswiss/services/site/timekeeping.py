"""Following the machine's clock, but never while a contest's is running."""

import socket
from contextlib import suppress
from typing import Any

from redis import RedisError
from sqlalchemy import select

from puzzleswiss.clock import SteadyClock
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.runtime import runtime

WORTH_SETTING_MS = 500
#: Short, since an offset means nothing once the machine has restarted.
SHARED_FOR_MS = 5000


def keep_time(_now: int) -> None:
    """The processes of a machine share one offset, so that a new one agrees with the old."""
    clock = runtime().config.clock
    if not isinstance(clock, SteadyClock):
        return
    ticking = select(Contest.id).where(Contest.alive_at.is_not(None)).limit(1)
    is_set = abs(clock.behind_ms) > WORTH_SETTING_MS and db.session.scalar(ticking) is None
    if is_set:
        clock.offset += clock.behind_ms
    key, redis = f"puzzleswiss:clock:{socket.gethostname()}", runtime().redis
    with suppress(RedisError):
        redis.set(key, clock.offset, px=SHARED_FOR_MS, nx=not is_set)
        shared: Any = redis.getex(key, px=SHARED_FOR_MS)
        clock.offset = int(shared or clock.offset)
