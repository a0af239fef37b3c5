"""What one server process holds besides the database. All of it may be lost without harm."""

import threading
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from flask import current_app
from redis import Redis

from puzzleswiss.config import Config
from puzzleswiss.models.base import db
from puzzleswiss.models.direct import Direct
from puzzleswiss.services.right_of_way import RightOfWay


@dataclass
class Runtime:
    config: Config
    redis: Redis
    #: Contest states by contest id, and the lock under which one is built.
    states: dict[int, Any] = field(default_factory=dict)
    state_lock: threading.Lock = field(default_factory=threading.Lock)
    #: When each (contest id, player id) last asked for anything, until Redis is told.
    sightings: dict[tuple[int, int], int] = field(default_factory=dict)
    #: When any player of each contest last asked for anything.
    contests_heard: dict[int, int] = field(default_factory=dict)
    right_of_way: RightOfWay = field(default_factory=RightOfWay)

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
    current: Runtime = current_app.extensions["puzzleswiss"]
    return current
