"""Putting a backup in the place of whatever a database holds."""

import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from sqlalchemy import Connection, Engine, func, inspect, select, update
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from puzzleswiss.config import SECRET_FILE
from puzzleswiss.environment import SetupError
from puzzleswiss.models import load_all
from puzzleswiss.models.base import Expiring, db
from puzzleswiss.models.contest import Contest
from puzzleswiss.storage import copying, schema, sqlite_files
from puzzleswiss.storage.backup import DATABASE_MEMBER
from puzzleswiss.storage.errors import is_damage

MAX_DATABASE_BYTES = 2 * 10**9
MAX_SECRET_BYTES = 10_000
SQLITE_HEADER = b"SQLite format 3\0"
# zipfile answers a damaged header with any of the last five.
DAMAGE = (
    *(SQLAlchemyError, sqlite3.Error, zipfile.BadZipFile, zlib.error),
    *(KeyError, EOFError, RuntimeError, ValueError, OverflowError),
)


class Backup(NamedTuple):
    """Checked, and brought up to this program's schema."""

    engine: Engine
    connection: sqlite3.Connection
    secret_key: str | None


class HoldsData(SetupError):
    def __init__(self) -> None:
        super().__init__(
            "There is already data here, so nothing was changed. To replace it with the backup, "
            "stop PuzzleSwiss and add --overwrite."
        )


@contextmanager
def opened(file: Path | IO[bytes]) -> Iterator[Backup]:
    """Takes a backup, or a bare SQLite database such as the copy made before a migration.

    It is opened in memory, so that a restore that is killed leaves no database lying about.
    """
    load_all()
    with sqlite_files.in_memory() as (database, engine):
        try:
            secret_key = (
                _unpack_file(file, database) if isinstance(file, Path) else _unpack(file, database)
            )
            sqlite_files.check_connected(database)
            _bring_up_to_date(engine)
        except DAMAGE as error:
            raise SetupError(
                f"{file} is damaged, or is not a PuzzleSwiss backup. Nothing was changed."
            ) from error
        except OSError as error:
            raise SetupError(
                f"Cannot unpack {file}: {error.strerror or error}. Nothing was changed."
            ) from error
        yield Backup(engine, database, secret_key)


def restore(backup: Backup, engine: Engine, *, overwrite: bool) -> Path | None:
    """Returns where an SQLite database's old data is kept."""
    kept = _make_way(engine, overwrite)
    schema.migrate(engine, keep_copy=kept is None)
    replace_rows(backup, engine)
    return kept


def skip_ids_of(file: Path, backup: Backup) -> None:
    """Once this backup is restored, no id that was given out in that one is given again."""
    with closing(sqlite3.connect(":memory:")) as other, suppress(*DAMAGE, OSError, SetupError):
        _unpack_file(file, other)
        counters = other.execute("SELECT name, seq FROM sqlite_sequence").fetchall()
        with backup.connection:  # of a table's counters, ``copying`` takes the highest
            backup.connection.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", counters)


def replace_rows(backup: Backup, engine: Engine) -> None:
    """All of them, in one transaction."""
    with backup.engine.connect() as source, schema.changing_schema(engine) as target:
        tables = [each for each in copying.tables_of(source) if each.name in db.metadata.tables]
        newest = target.scalar(select(func.max(Contest.revision)))
        for table in reversed(tables):
            target.execute(table.delete())
        copying.copy_rows(tables, source, target)
        for model in Expiring.__subclasses__():  # its owner gets the whole time to keep it
            target.execute(update(model).values(days_expired=0))
        if newest is not None:  # a server left running must not trust the states it has cached
            restored = target.scalar(select(func.max(Contest.revision))) or 0
            target.execute(update(Contest).values(revision=max(newest, restored) + 1))


def _unpack_file(file: Path, database: sqlite3.Connection) -> str | None:
    _limit_size(file.stat().st_size)
    if Path(f"{file}-wal").exists():  # the log of a server that was killed holds data too
        with closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as source:
            _load(source.serialize(), database)
        return None
    with file.open("rb") as stream:
        return _unpack(stream, database)


def _unpack(stream: IO[bytes], database: sqlite3.Connection) -> str | None:
    if stream.read(len(SQLITE_HEADER)) == SQLITE_HEADER:
        _load(SQLITE_HEADER + stream.read(), database)
        return None
    with zipfile.ZipFile(stream) as archive, archive.open(SECRET_FILE) as secret:
        _limit_size(archive.getinfo(DATABASE_MEMBER).file_size)
        _load(archive.read(DATABASE_MEMBER), database)
        return secret.read(MAX_SECRET_BYTES).decode()


def _load(content: bytes, database: sqlite3.Connection) -> None:
    with closing(sqlite3.connect(":memory:")) as source:
        # These two bytes ask for a write-ahead log, which memory cannot have.
        source.deserialize(b"".join([content[:18], b"\1\1", memoryview(content)[20:]]))
        source.backup(database)


def _limit_size(size: int) -> None:
    if size > MAX_DATABASE_BYTES:
        raise SetupError(f"A backup may hold up to {MAX_DATABASE_BYTES // 10**9} GB of data.")


def _bring_up_to_date(engine: Engine) -> None:
    with engine.connect() as connection:
        if schema.revision_of(connection) is None:
            raise ValueError("another program's database")
    schema.migrate(engine, keep_copy=False)
    with engine.connect() as connection:
        for table in db.metadata.sorted_tables:
            for _ in connection.execute(select(table)):
                pass  # a missing column or a value that cannot be read raises here
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise ValueError("rows refer to rows that are missing")


def _make_way(engine: Engine, overwrite: bool) -> Path | None:
    file = sqlite_files.file_of(engine)
    try:
        if file and file.exists():
            sqlite_files.check(file)
        with engine.connect() as connection:
            schema.revision_of(connection)
            if not _holds_data(connection):
                return None
    except (DBAPIError, sqlite3.Error, schema.NewerData) as error:
        if file is None or not (is_damage(error) or isinstance(error, schema.NewerData)):
            raise
        if not overwrite:
            raise HoldsData from error
        engine.dispose()
        return sqlite_files.set_aside(file)
    if not overwrite:
        raise HoldsData
    return sqlite_files.keep_copy(file, "before-restore") if file else None


def _holds_data(connection: Connection) -> bool:
    present = inspect(connection).get_table_names()
    return any(
        connection.scalar(select(func.count()).select_from(table))
        for table in db.metadata.sorted_tables
        if table.name in present
    )
