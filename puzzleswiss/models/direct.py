"""Single statements without the cost of a session, for what every pupil does all the time.

Through SQLAlchemy a statement takes several times its own CPU, and on PostgreSQL four round trips
in place of one. Parameters and columns must be numbers or text, since nothing converts them.
"""

import os
import sqlite3
import sys
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Engine, Select, Update, event
from sqlalchemy.exc import DBAPIError

from puzzleswiss.models.base import db, sole_writer

CONNECTIONS = 12
#: Values that waited longer for their turn may be out of date, such as the time of a Start.
PATIENCE_MS = 25


class _AllBusy(Exception):
    pass


class Direct:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._compiled: dict[object, Any] = {}
        # A place for each connection, which is opened when it is first needed.
        self._idle: deque[Any] = deque([None] * CONNECTIONS)
        event.listen(engine, "engine_disposed", lambda _: self._close_idle())

    def first(
        self, query: Select[*tuple[Any, ...]], values: Mapping[str, object]
    ) -> Sequence[Any] | None:
        return next(iter(self.rows(query, values)), None)

    def rows(
        self, query: Select[*tuple[Any, ...]], values: Mapping[str, object]
    ) -> Sequence[Sequence[Any]]:
        """What has been committed, whatever the session has begun."""
        # If all are busy or this one broke, the session reconnects or raises the usual error.
        with suppress(_AllBusy, DBAPIError), self._cursor(query, values) as cursor:
            return list(cursor.fetchall())
        return db.session.execute(query, values).all()

    def changed(self, update: Update, values: Mapping[str, object]) -> bool:
        """Commit the update. False if it matched no row, or would have had to wait."""
        if db.session.registry.has():
            db.session.rollback()  # or its later reads would not show this change
        try:
            with sole_writer(PATIENCE_MS / 1000), self._cursor(update, values) as cursor:
                has_changed = bool(cursor.rowcount)
        except (_AllBusy, TimeoutError):
            return False
        except DBAPIError as error:
            if getattr(error.orig, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                raise
            return False  # another process is writing
        if has_changed and self._engine.name == "sqlite":
            _flush(f"{self._engine.url.database}-wal")
        return has_changed

    @contextmanager
    def _cursor(self, statement: Any, values: Mapping[str, object]) -> Iterator[Any]:
        if statement not in self._compiled:
            compiled = statement.compile(self._engine)
            constants = {name: it for name, it in compiled.params.items() if it is not None}
            self._compiled[statement] = compiled, constants
        (compiled, constants), dialect = self._compiled[statement], self._engine.dialect
        names, values = compiled.positiontup, {**constants, **values}
        try:
            connection = self._idle.pop()
        except IndexError:
            raise _AllBusy from None
        try:
            connection = connection or self._connect()
            yield connection.execute(
                compiled.string, [values[name] for name in names] if names else values
            )
        except dialect.loaded_dbapi.Error as error:
            self._idle.append(connection)
            self._close_idle()  # after a restart of the database, the others are broken too
            raise DBAPIError.instance(None, None, error, dialect.loaded_dbapi.Error) from error
        except BaseException:
            self._idle.append(connection)
            raise
        self._idle.append(connection)

    def _connect(self) -> Any:
        pooled = self._engine.raw_connection()
        connection: Any = pooled.dbapi_connection
        pooled.detach()
        self._engine.dialect.set_isolation_level(connection, "AUTOCOMMIT")
        if self._engine.name == "sqlite":
            connection.execute(f"PRAGMA busy_timeout={PATIENCE_MS}")
            connection.execute("PRAGMA synchronous=NORMAL")  # ``_flush`` does the rest
        return connection

    def _close_idle(self) -> None:
        with suppress(IndexError):  # other threads took the rest meanwhile
            for _ in range(len(self._idle)):
                connection = self._idle.popleft()
                self._idle.append(None)
                if connection:
                    connection.close()


def _flush(write_ahead_log: str) -> None:
    """Waits for the disk. SQLite would do so holding its lock, and so for one pupil at a time."""
    file = os.open(write_ahead_log, os.O_RDWR)
    try:
        if sys.platform == "darwin":  # its fsync leaves data in the drive's own cache
            import fcntl

            fcntl.fcntl(file, fcntl.F_FULLFSYNC)
        elif sys.platform == "linux":  # as SQLite does: the file's date need not be written
            os.fdatasync(file)
        else:
            os.fsync(file)
    finally:
        os.close(file)
