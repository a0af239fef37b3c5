"""Whether anything can be saved just now. Only trying tells: quotas and mounts hide from asking."""

import errno
import sqlite3
import tempfile
from typing import Literal

from cachetools.func import ttl_cache
from sqlalchemy import Engine
from sqlalchemy.exc import DBAPIError

from puzzleswiss.models.base import sole_writer
from puzzleswiss.storage import sqlite_files

Fault = Literal["full", "full or read-only"]

#: Room for a lesson.
TRIAL_BYTES = 1_000_000
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@ttl_cache(ttl=5)  # anyone may ask, and pupils' writes must not queue behind them
def fault(engine: Engine) -> Fault | None:
    try:
        if file := sqlite_files.file_of(engine):
            with tempfile.TemporaryFile(dir=file.parent) as trial:
                trial.write(bytes(TRIAL_BYTES))
        with sole_writer(), engine.execution_options(writing=True).begin() as connection:
            # There and back, since SQLite skips a write that changes nothing.
            for value in ("'?' || version_num", "substr(version_num, 2)"):
                connection.exec_driver_sql(f"UPDATE alembic_version SET version_num = {value}")
    except OSError as error:
        return "full" if error.errno in NO_ROOM else "full or read-only"
    except DBAPIError as error:
        code = getattr(error.orig, "sqlite_errorcode", getattr(error.orig, "sqlstate", None))
        return "full" if code in (sqlite3.SQLITE_FULL, "53100") else "full or read-only"
    return None
