"""Runs password hashes one at a time. Each takes 32 MB and a whole core, which a contest needs."""

import os
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from puzzleswiss.services.contests import presence
from puzzleswiss.services.runtime import runtime

#: With this many players online, each hash is followed by a rest in which the server catches up.
CROWD = 300
REST_SECONDS = 0.4

T = TypeVar("T")


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere a priority belongs to the whole process
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 15)


_thread = ThreadPoolExecutor(1, "hashing", _give_way)


def in_turn(hash_function: Callable[..., T], *arguments: str) -> T:
    result = _thread.submit(hash_function, *arguments)
    if presence.crowd(runtime().config.clock()) >= CROWD:
        _thread.submit(time.sleep, REST_SECONDS)
    return result.result()
