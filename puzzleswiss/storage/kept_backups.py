"""The backups that the server makes by itself, in the data folder."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from sqlalchemy import Engine

from puzzleswiss.config import Config
from puzzleswiss.storage.backup import back_up

# Only a daily one pushes older ones out: whoever tries them in turn must lose none.
KEPT = 7
NAME = re.compile(r"(\d+)-(daily|before-restore)-(\d+)\.zip")


class Kept(NamedTuple):
    #: Counts up, since the computer's date may be wrong.
    number: int
    occasion: str
    made_at: int
    file: Path


def newest_first(config: Config) -> list[Kept]:
    named = ((NAME.fullmatch(file.name), file) for file in _folder(config).glob("*.zip"))
    found = [Kept(int(name[1]), name[2], int(name[3]), file) for name, file in named if name]
    return sorted(found, reverse=True)


@contextmanager
def held(config: Config) -> Iterator[None]:
    """Alone among all threads and processes, for making, rewriting or restoring one."""
    with closing(sqlite3.connect(config.data_dir / "backups.lock", timeout=3600)) as lock:
        lock.execute("BEGIN IMMEDIATE")
        yield


def keep(
    engine: Engine, config: Config, occasion: Literal["daily", "before-restore"], now: int
) -> None:
    """The caller holds them."""
    earlier = newest_first(config)
    number = earlier[0].number + 1 if earlier else 1
    _folder(config).mkdir(mode=0o700, exist_ok=True)
    back_up(engine, config.secret_key, _folder(config) / f"{number}-{occasion}-{now}.zip")
    newer_days = 0
    for each in newest_first(config):
        if newer_days >= KEPT:
            each.file.unlink(missing_ok=True)
        newer_days += each.occasion == "daily"
    drop_unfinished(config)


def drop_unfinished(config: Config) -> None:
    for cut_short in _folder(config).glob("*.unfinished"):
        cut_short.unlink(missing_ok=True)


def _folder(config: Config) -> Path:
    return config.data_dir / "backups"
