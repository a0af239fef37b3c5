"""Keeps a crowded server's threads on one core, which Linux allows.

They take turns at the interpreter anyway, and a turn on another core begins with a cold cache.
"""

import os
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from random import random

import psutil
from flask import Flask

from puzzleswiss.services.contests import presence

CROWD = 200
#: In hundredths of a core. Another must have so much more room, or the threads would wander.
WORTH_MOVING = 15
#: If other programs take more of every core, the system shares them out better than we can.
MOST_FOR_OTHERS = 50


def start(app: Flask) -> None:
    if sys.platform == "linux":
        threading.Thread(target=_keep_together, args=(app,), name="core", daemon=True).start()


def roomiest(core: int | None, own_use: float, use_by_core: Mapping[int, float]) -> int | None:
    """The core on which other programs leave the most time. None stands for all of them."""
    own = (
        dict.fromkeys(use_by_core, own_use / len(use_by_core)) if core is None else {core: own_use}
    )
    others = {each: use - own.get(each, 0) for each, use in use_by_core.items()}
    best = min(others, key=others.__getitem__)
    if others[best] > MOST_FOR_OTHERS:
        return None
    return best if core is None or others[core] - others[best] > WORTH_MOVING else core


def _keep_together(app: Flask) -> None:
    assert sys.platform == "linux"
    process, allowed, core = psutil.Process(), os.sched_getaffinity(0), None
    while True:
        time.sleep(0.5 + random())  # so that two processes do not swap cores for ever
        with app.app_context():
            is_crowded = presence.crowd(app.extensions["puzzleswiss"].config.clock()) >= CROWD
        if core is None and not is_crowded:
            continue
        use = dict(enumerate(psutil.cpu_percent(percpu=True)))
        use = {each: use.get(each, 0) for each in allowed}
        core = roomiest(core, process.cpu_percent(), use) if is_crowded else None
        for thread in threading.enumerate():
            # A password is hashed without the interpreter, and so beside the others.
            is_free = core is None or thread.name.startswith("hashing")
            with suppress(OSError):  # it has ended
                os.sched_setaffinity(thread.native_id or 0, allowed if is_free else {core or 0})
