"""Runs password hashes one at a time. Each takes 32 MB and a whole core, which a contest needs."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

T = TypeVar("T")


def _give_way() -> None:
    if sys.platform == "linux":  # elsewhere a priority belongs to the whole process
        with suppress(OSError):
            os.setpriority(os.PRIO_PROCESS, threading.get_native_id(), 15)


_thread = ThreadPoolExecutor(1, "hashing", _give_way)


def in_turn(hash_function: Callable[..., T], *arguments: str) -> T:
    return _thread.submit(hash_function, *arguments).result()
