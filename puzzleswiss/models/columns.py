"""Reads thousands of rows in one step.

Python's SQLite driver gives up the interpreter at every row, and on a busy server must queue for
it each time. So the database packs each column into one text.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Select, Text, select
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

#: A JSON array for each column.
Packed = tuple[str, ...]


class _Array(FunctionElement[str]):
    type = Text()
    inherit_cache = True


@compiles(_Array)
def _array(element: _Array, compiler: Any, **options: Any) -> str:
    column = compiler.process(element.clauses, **options)
    if compiler.dialect.name == "sqlite":
        return f"json_group_array({column})"
    return f"coalesce(json_agg({column})::text, '[]')"


def packed(query: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    """A query for one ``Packed`` row. SQLite's booleans come out as 0 or 1."""
    return select(*map(_Array, query.subquery().columns))


def unpacked(columns: Iterable[str]) -> Iterator[tuple[Any, ...]]:
    return zip(*map(json.loads, columns), strict=True)
