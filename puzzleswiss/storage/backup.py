"""A backup is a ZIP file that holds an SQLite database and the secret key.

That is so whichever database it came from. ZIP's checksums show any later damage.
"""

import os
import tempfile
import zipfile
from pathlib import Path

from sqlalchemy import Engine

from puzzleswiss.config import SECRET_FILE, SetupError
from puzzleswiss.storage import copying, schema, sqlite_files

DATABASE_MEMBER = "puzzleswiss.sqlite3"


def back_up(engine: Engine, secret_key: str, file: Path) -> None:
    """Save one consistent moment. The file appears whole or not at all; the source is only read."""
    try:
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=file.parent) as folder:
            database, draft = Path(folder, DATABASE_MEMBER), Path(folder, "draft")
            _snapshot(engine, database)
            draft.touch(mode=0o600)
            with draft.open("r+b") as stream:
                with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
                    archive.write(database, DATABASE_MEMBER)
                    archive.writestr(SECRET_FILE, secret_key)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(file)
    except OSError as error:
        raise SetupError(f"Cannot write {file}: {error.strerror}.") from error


def _snapshot(engine: Engine, copy: Path) -> None:
    nothing_there = SetupError("There is no PuzzleSwiss data here. Check --data or DATABASE_URL.")
    if file := sqlite_files.file_of(engine):
        if not file.is_file():
            raise nothing_there
        sqlite_files.snapshot(file, copy)
        sqlite_files.check(copy)
        return
    with engine.connect().execution_options(isolation_level="REPEATABLE READ") as source:
        if (revision := schema.revision_of(source)) is None:
            raise nothing_there
        staged = sqlite_files.engine_for(copy)
        schema.migrate(staged, revision, keep_copy=False)
        with staged.begin() as target:
            copying.copy_rows(copying.tables_of(target), source, target)
