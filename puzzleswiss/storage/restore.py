"""Putting a backup in the place of whatever a database holds."""

import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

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

MAX_DATABASE_BYTES = 4 * 10**9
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
    secret_key: str | None


class HoldsData(SetupError):
    def __init__(self) -> None:
        super().__init__(
            "There is already data here, so nothing was changed. To replace it with the backup, "
            "stop PuzzleSwiss and add --overwrite."
        )


@contextmanager
def opened(file: Path) -> Iterator[Backup]:
    """Takes a backup, or a bare SQLite database such as the copy made before a migration."""
    load_all()
    with tempfile.TemporaryDirectory(prefix="puzzleswiss-restore-") as folder:
        database = Path(folder, DATABASE_MEMBER)
        engine = sqlite_files.engine_for(database)
        try:
            secret_key = _unpack(file, database)
            sqlite_files.check(database)
            _bring_up_to_date(engine)
        except DAMAGE as error:
            raise SetupError(
                f"{file} is damaged, or is not a PuzzleSwiss backup. Nothing was changed."
            ) from error
        except OSError as error:
            raise SetupError(
                f"Cannot unpack {file}: {error.strerror or error}. Nothing was changed."
            ) from error
        yield Backup(engine, secret_key)


def restore(backup: Backup, engine: Engine, *, overwrite: bool) -> Path | None:
    """Replace all rows in one transaction. Returns where an SQLite database's old data is kept."""
    kept = _make_way(engine, overwrite)
    schema.migrate(engine, keep_copy=kept is None)
    with backup.engine.connect() as source, schema.changing_schema(engine) as target:
        tables = [each for each in copying.tables_of(source) if each.name in db.metadata.tables]
        newest = target.scalar(select(func.max(Contest.revision)))
        for table in reversed(tables):
            target.execute(table.delete())
        copying.copy_rows(tables, source, target)
        for model in Expiring.__subclasses__():  # its owner gets the whole time to keep it
            target.execute(update(model).values(days_expired=0))
        if newest is not None:  # a server left running must not trust the states it has cached
            target.execute(update(Contest).values(revision=Contest.revision + newest + 1))
    return kept


def _unpack(file: Path, database: Path) -> str | None:
    with file.open("rb") as stream:
        if stream.read(len(SQLITE_HEADER)) == SQLITE_HEADER:
            _limit_size(file.stat().st_size)
            for ending in ("", "-wal"):  # the log of a server that was killed holds data too
                if Path(f"{file}{ending}").exists():
                    shutil.copyfile(f"{file}{ending}", f"{database}{ending}")
            return None
        with zipfile.ZipFile(stream) as archive:
            _limit_size(archive.getinfo(DATABASE_MEMBER).file_size)
            archive.extract(DATABASE_MEMBER, database.parent)
            with archive.open(SECRET_FILE) as secret:
                return secret.read(MAX_SECRET_BYTES).decode()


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
