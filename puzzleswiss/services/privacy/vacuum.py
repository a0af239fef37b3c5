"""PostgreSQL keeps a deleted row in its table's file, and samples of names in its statistics."""

from contextlib import suppress

from redis import RedisError
from sqlalchemy.exc import OperationalError

from puzzleswiss.config import DAY_MS
from puzzleswiss.models.base import db
from puzzleswiss.services.runtime import runtime
from puzzleswiss.services.site import health

#: It is there while nothing is owed, so a Redis that was emptied errs on the safe side.
DONE_KEY = "puzzleswiss:vacuumed"
#: They hold no names, and are so large that rewriting them would hold up homework.
NAMELESS_TABLES = {"attempt", "seat", "puzzle", "given_hint"}
#: Everyone else queues behind a lock that is waited for.
LOCK_WAIT_MS = 200
LOCK_NOT_AVAILABLE = "55P03"


def ask_for() -> None:
    with suppress(RedisError):  # then the daily one does it
        runtime().redis.delete(DONE_KEY)


def is_due(now: int) -> bool:
    is_owed = db.engine.name == "postgresql" and not runtime().redis.exists(DONE_KEY)
    return is_owed and not health.has_deadline_ahead(now)


def run_if_due() -> None:
    clock = runtime().config.clock
    # Marked first, so that an erasure meanwhile asks for another.
    if not is_due(clock()) or not runtime().redis.set(DONE_KEY, 1, px=DAY_MS, nx=True):
        return
    is_whole = False
    try:
        is_whole = _rewrite_tables()
    except OperationalError as error:
        if getattr(error.orig, "sqlstate", None) != LOCK_NOT_AVAILABLE:
            raise
    finally:
        if not is_whole:
            ask_for()


def _rewrite_tables() -> bool:
    """Returns False if it stopped for a contest."""
    with db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        connection.detach()  # or the pool would hand on its setting
        connection.exec_driver_sql(f"SET lock_timeout = {LOCK_WAIT_MS}")
        for table in [*sorted(set(db.metadata.tables) - NAMELESS_TABLES), "pg_statistic"]:
            if health.has_deadline_ahead(runtime().config.clock()):
                return False
            db.session.rollback()  # its snapshot would keep the deleted rows
            connection.exec_driver_sql(f'VACUUM (FULL, ANALYZE) "{table}"')
    return True
