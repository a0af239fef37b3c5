"""The one query that every request of a pupil makes, without the cost of a session.

Through SQLAlchemy it takes several times the CPU of the query itself, and on PostgreSQL four
round trips in place of one.
"""

from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from sqlalchemy import Engine, Select, event

from puzzleswiss.models.base import db

CONNECTIONS = 4


class QuickRead:
    """A query for one committed row. Its parameters and columns must need no conversion."""

    def __init__(self, engine: Engine, query: Select[Any]) -> None:
        self._engine, self._query = engine, query
        compiled = query.compile(engine)
        self._sql, self._positions = str(compiled), compiled.positiontup
        # A place for each connection, which is opened when it is first needed.
        self._idle: deque[Any] = deque([None] * CONNECTIONS)
        event.listen(engine, "engine_disposed", self._close_idle)

    def first(self, values: Mapping[str, int]) -> Sequence[Any] | None:
        # If all are busy or this one broke, the session reconnects or raises the usual error.
        with suppress(IndexError, self._engine.dialect.loaded_dbapi.Error):
            return self._on_own_connection(values)
        return db.session.execute(self._query, values).first()

    def _on_own_connection(self, values: Mapping[str, int]) -> Sequence[Any] | None:
        parameters = [values[name] for name in self._positions] if self._positions else values
        connection = self._idle.pop()
        try:
            connection = connection or self._connect()
            rows = connection.execute(self._sql, parameters).fetchall()
        except BaseException:
            self._idle.appendleft(None)
            if connection:
                connection.close()
            raise
        self._idle.append(connection)
        return rows[0] if rows else None

    def _connect(self) -> Any:
        pooled = self._engine.raw_connection()
        connection: Any = pooled.dbapi_connection
        pooled.detach()
        self._engine.dialect.set_isolation_level(connection, "AUTOCOMMIT")
        return connection

    def _close_idle(self, _engine: Engine) -> None:
        for _ in range(len(self._idle)):
            if connection := self._idle.popleft():
                connection.close()
            self._idle.append(None)
