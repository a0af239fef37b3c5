"""What one server process holds besides the database. All of it may be lost without harm."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from cachetools import LRUCache
from flask import current_app
from redis import Redis

from puzzleswiss.config import Config
from puzzleswiss.models.base import db
from puzzleswiss.models.direct import Direct
from puzzleswiss.services.right_of_way import RightOfWay

MAX_CACHED_CONTESTS = 100


class SharedCache(LRUCache[Any, Any]):
    """Safe for threads that use only ``get``, ``pop`` and assignment."""

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self._lock = threading.RLock()

    def get(self, key: Any, default: Any = None) -> Any:
        with self._lock:
            return super().get(key, default)

    def pop(self, key: Any, default: Any = None) -> Any:
        with self._lock:
            return super().pop(key, default)

    def __setitem__(self, key: Any, value: Any) -> None:
        with self._lock:
            super().__setitem__(key, value)


@dataclass
class Runtime:
    config: Config
    redis: Redis
    serves_pages: bool = True
    #: Contest states by contest id, and the lock under which one is built.
    states: SharedCache = field(default_factory=lambda: SharedCache(MAX_CACHED_CONTESTS))
    state_lock: threading.Lock = field(default_factory=threading.Lock)
    #: When each (contest id, player id) last asked for anything, until Redis is told.
    sightings: dict[tuple[int, int], int] = field(default_factory=dict)
    #: When any player of each contest last asked for anything.
    contests_heard: dict[int, int] = field(default_factory=dict)
    right_of_way: RightOfWay = field(default_factory=RightOfWay)

    def note_sighting(self, contest_id: int, player_id: int, now: int) -> None:
        self.sightings[contest_id, player_id] = self.contests_heard[contest_id] = now

    @cached_property
    def direct(self) -> Direct:
        return Direct(db.engine)

    @classmethod
    def connect(cls, config: Config) -> "Runtime":
        if config.redis_url:
            return cls(config, Redis.from_url(config.redis_url, socket_connect_timeout=1))
        import fakeredis  # only loaded where it is needed

        return cls(config, fakeredis.FakeRedis(server=fakeredis.FakeServer()))


def runtime() -> Runtime:
    # A page asks dozens of times, and going through Flask's proxy takes four times as long.
    current: Runtime = current_app._get_current_object().extensions["puzzleswiss"]  # type: ignore[attr-defined]
    return current
