"""One module per kind of job. The queue carries only wake-ups: the database says what is due.

A job may be lost, late, early or run twice, so ``run`` checks for itself what is left to do.
"""

import pkgutil
from collections.abc import Mapping
from importlib import import_module
from typing import Protocol, cast

from puzzleswiss.services.site.health import SLOW, URGENT

__all__ = ["SLOW", "URGENT", "JobModule", "all_jobs"]


class JobModule(Protocol):
    __name__: str
    QUEUE: str
    #: How often the clock asks ``due``.
    SWEEP_MS: int

    def due(self, now: int) -> Mapping[int, object]:
        """The ids to run, each with a value that changes when there is new work for it."""

    def run(self, subject_id: int, /) -> None: ...


def all_jobs() -> list[JobModule]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return [cast(JobModule, import_module(f"{__name__}.{name}")) for name in names]
