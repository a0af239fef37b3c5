"""Copies of an SQLite database, kept beside it before anything drastic is done."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Engine, NullPool, create_engine

from puzzleswiss.models.base import GRACE_DAYS, prepare_sqlite

# A copy holds pupils' names, even those deleted since, so few are kept and not for long.
COPIES_KEPT = 3


def file_of(engine: Engine) -> Path | None:
    is_file = engine.name == "sqlite" and engine.url.database
    return Path(engine.url.database or "") if is_file else None


def engine_for(path: Path | str, **options: str) -> Engine:
    url = URL.create("sqlite", database=str(path), query=options)
    engine = create_engine(url, poolclass=NullPool, hide_parameters=True)
    prepare_sqlite(engine)
    return engine


@contextmanager
def in_memory() -> Iterator[tuple[sqlite3.Connection, Engine]]:
    """Two ways into one empty database."""
    name = f"file:{secrets.token_hex()}"
    with closing(sqlite3.connect(f"{name}?mode=memory&cache=shared", uri=True)) as connection:
        yield connection, engine_for(name, mode="memory", cache="shared", uri="true")


def _snapshot(source: Path, target: Path) -> None:
    """Copy one consistent moment into a single file, without holding up any writer."""
    with (
        closing(sqlite3.connect(source, timeout=15)) as original,
        closing(sqlite3.connect(target)) as copy,
    ):
        original.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")


def check(database: Path) -> None:
    """Raises sqlite3.DatabaseError if the file is damaged."""
    with closing(sqlite3.connect(database, timeout=15)) as connection:
        check_connected(connection)


def check_connected(connection: sqlite3.Connection) -> None:
    if connection.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        error = sqlite3.DatabaseError("the file is damaged")
        error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
        raise error


def keep_copy(database: Path, occasion: str) -> Path:
    copy = _new_copy_path(database, occasion)
    try:
        _snapshot(database, copy)
    except BaseException:
        copy.unlink(missing_ok=True)
        raise
    # Files' dates may be wrong, so the copy just made is never ranked.
    earlier = sorted(set(copies(database)) - {copy}, key=lambda path: -path.stat().st_mtime)
    for surplus in earlier[COPIES_KEPT - 1 :]:
        drop(surplus)
    return copy


def set_aside(database: Path) -> Path:
    """Move a database that cannot be read to where its copies are."""
    copy = _new_copy_path(database, "unreadable")
    for ending in ("", "-wal", "-shm"):
        if (part := Path(f"{database}{ending}")).exists():
            part.replace(f"{copy}{ending}")
    copy.touch()
    return copy


def age_copies(database: Path, day: int) -> None:
    """Note beside each copy that the server has run on this day, and drop those that are old."""
    for copy in copies(database):
        with Path(f"{copy}-days").open("a+", encoding="latin-1") as days:
            days.write(f"{day}\n")
            days.seek(0)
            is_old = len(set(days)) >= GRACE_DAYS
        if is_old:
            drop(copy)


def copies(database: Path) -> list[Path]:
    return list(_folder(database).glob(f"{database.stem}-*.sqlite3"))


def drop(copy: Path) -> None:
    for ending in ("", "-wal", "-shm", "-days"):
        Path(f"{copy}{ending}").unlink(missing_ok=True)


def _folder(database: Path) -> Path:
    return database.parent / "copies"


def _new_copy_path(database: Path, occasion: str) -> Path:
    _folder(database).mkdir(mode=0o700, exist_ok=True)
    stem = f"{database.stem}-{time.strftime('%Y%m%d-%H%M%S')}-{occasion}"
    while (path := _folder(database) / f"{stem}.sqlite3").exists():
        stem += "-again"
    return path
