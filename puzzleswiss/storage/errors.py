import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError

from puzzleswiss.environment import SetupError
from puzzleswiss.logs import without_secrets


@contextmanager
def explaining_storage_errors() -> Iterator[None]:
    """Turn a failure of the disk or the database into a SetupError."""
    try:
        yield
    except OSError as error:
        raise SetupError(
            f"Cannot use the data folder: {error}. Choose another with --data or PUZZLESWISS_DATA."
        ) from error
    except (DBAPIError, sqlite3.Error) as error:
        cause = without_secrets(str(getattr(error, "orig", error))).strip()
        advice = "\n`puzzleswiss restore FILE` brings a backup back." if is_damage(error) else ""
        raise SetupError(f"Cannot use the database: {cause}{advice}") from error


def is_damage(error: BaseException) -> bool:
    code = getattr(getattr(error, "orig", error), "sqlite_errorcode", 0)
    return code & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
