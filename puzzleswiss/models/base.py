"""The database handle, and the one way to write through it."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any

from flask_sqlalchemy import SQLAlchemy
from flask_sqlalchemy.session import Session
from sqlalchemy import BigInteger, Connection, Engine, ForeignKey, MetaData, event
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

Millis = Annotated[int, mapped_column(BigInteger)]


class Base(DeclarativeBase):
    # SQLite can only alter a constraint that has a name.
    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )


class Row(Base):
    __abstract__ = True

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)


#: On how many different days the server must run before it deletes what has expired.
GRACE_DAYS = 30


class Expiring(Row):
    """Something that holds pupils' data, and so is not kept for ever."""

    __abstract__ = True

    #: When its owner last chose to keep it.
    kept_at: Mapped[Millis | None]
    #: The days on which the server has run since it expired, and when the last was counted.
    days_expired: Mapped[int] = mapped_column(default=0)
    counted_at: Mapped[Millis | None]


#: For ``__table_args__``: cookies, caches and open pages hold ids of rows that may be deleted.
NEVER_REUSE_IDS: dict[str, Any] = {"sqlite_autoincrement": True}


class ForgivingSession(Session):
    def close(self) -> None:
        """A database that has gone away since the last query must not spoil finished work."""
        with suppress(OperationalError, InterfaceError):
            super().close()


db = SQLAlchemy(model_class=Base, session_options={"class_": ForgivingSession})

SQLITE_PATIENCE_SECONDS = 15

# SQLite's own waiting is a sleep-and-retry, in which an unlucky writer can starve.
_sqlite_writer = threading.Lock()


def belongs_to(table: str) -> Mapped[int]:
    """A reference to the row that owns this one. Deleting the owner deletes this too."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="CASCADE"), index=True)


def refers_to(table: str) -> Mapped[int | None]:
    """A reference that is emptied when its row is deleted."""
    return mapped_column(ForeignKey(f"{table}.id", ondelete="SET NULL"), index=True)


def snapshots() -> Engine:
    """Its transactions see the database as it stood at their first read, as SQLite's always do."""
    if db.engine.name == "sqlite":
        return db.engine
    return db.engine.execution_options(isolation_level="REPEATABLE READ")


@contextmanager
def sole_writer(patience_seconds: float = -1) -> Iterator[None]:
    """SQLite's one turn at writing. Raises TimeoutError if the patience runs out first."""
    if db.engine.name != "sqlite":
        yield
        return
    if not _sqlite_writer.acquire(timeout=patience_seconds):
        raise TimeoutError
    try:
        yield
    finally:
        _sqlite_writer.release()


@contextmanager
def writing() -> Iterator[None]:
    """One transaction, committed at the end. Inside another, it is part of that one.

    Rows loaded earlier are read afresh inside it, so nothing acts on a stale value.
    """
    session = db.session()
    if session.info.get("writing"):
        yield
        return
    session.rollback()
    with sole_writer():
        session.info["writing"] = True
        try:
            session.connection(execution_options={"writing": True})
            yield
            session.commit()
            session.info["has_written"] = True
        except BaseException:
            session.rollback()
            raise
        finally:
            session.info["writing"] = False


def has_written() -> bool:
    """Whether this request or job has committed anything."""
    return bool(db.session.info.get("has_written"))


def prepare_sqlite(engine: Engine) -> None:
    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: object) -> None:
        connection.isolation_level = None  # the driver must not begin transactions by itself
        connection.execute(f"PRAGMA busy_timeout={SQLITE_PATIENCE_SECONDS * 1000}")
        _use_write_ahead_log(connection)
        # Without fullfsync, macOS leaves a commit in the drive's own cache.
        for pragma in ("synchronous=FULL", "fullfsync=ON", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A plain BEGIN that later writes fails at once if another writer got in between.
        will_write = connection.get_execution_options().get("writing")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if will_write else "BEGIN")


def _use_write_ahead_log(connection: sqlite3.Connection) -> None:
    # When two processes switch a new file at once, SQLite fails one without any waiting.
    deadline = time.monotonic() + SQLITE_PATIENCE_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode=WAL")
            return
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.05)
