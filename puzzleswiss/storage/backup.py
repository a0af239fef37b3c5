"""A backup is a ZIP file that holds an SQLite database and the secret key.

That is so whichever database it came from. ZIP's checksums show any later damage.
"""

import os
import sqlite3
import zipfile
from contextlib import closing
from io import BytesIO
from pathlib import Path

from sqlalchemy import Engine

from puzzleswiss.config import SECRET_FILE
from puzzleswiss.environment import SetupError
from puzzleswiss.storage import copying, schema, sqlite_files

DATABASE_MEMBER = "puzzleswiss.sqlite3"


def packed(engine: Engine, secret_key: str) -> bytes:
    """Put together in memory, so that a backup that is killed leaves no database lying about."""
    return zipped(_snapshot(engine), secret_key)


def zipped(database: bytes, secret_key: str) -> bytes:
    content = BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(DATABASE_MEMBER, database)
        archive.writestr(SECRET_FILE, secret_key)
    return content.getvalue()


def back_up(engine: Engine, secret_key: str, file: Path) -> None:
    """Save one consistent moment."""
    write_whole(file, packed(engine, secret_key))


def write_whole(file: Path, content: bytes) -> None:
    """The file appears whole or not at all."""
    draft = Path(f"{file}.unfinished")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600, exist_ok=False)
        try:
            with draft.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(file)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from error


def _snapshot(engine: Engine) -> bytes:
    nothing_there = SetupError("There is no PuzzleSwiss data here. Check --data or DATABASE_URL.")
    with sqlite_files.in_memory() as (copy, staged):
        if file := sqlite_files.file_of(engine):
            if not file.is_file():
                raise nothing_there
            with closing(sqlite3.connect(file, timeout=15)) as original:
                original.backup(copy)
            sqlite_files.check_connected(copy)
            return copy.serialize()
        with engine.connect().execution_options(isolation_level="REPEATABLE READ") as source:
            if (revision := schema.revision_of(source)) is None:
                raise nothing_there
            schema.migrate(staged, revision, keep_copy=False)
            with staged.begin() as target:
                copying.copy_rows(copying.tables_of(target), source, target)
        return copy.serialize()
