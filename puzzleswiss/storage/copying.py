"""Moving every row from one database to another with the same tables, of either kind."""

from sqlalchemy import JSON, Connection, MetaData, Table, func, insert, select, text

BATCH_ROWS = 2000


def tables_of(connection: Connection) -> list[Table]:
    """The tables as the database has them now, each after those that it refers to."""
    found = MetaData()
    found.reflect(connection)
    for table in found.tables.values():
        for column in table.columns:
            if isinstance(column.type, JSON):
                column.type = JSON(none_as_null=bool(column.nullable))
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def copy_rows(tables: list[Table], source: Connection, target: Connection) -> None:
    for table in tables:
        in_order = select(table).order_by(*table.primary_key)
        rows = source.execute(in_order, execution_options={"yield_per": BATCH_ROWS})
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])
        # Cookies and open pages hold ids, so one that was ever given out is not given again.
        if last_id := max(_last_id(source, table), _last_id(target, table)):
            _continue_after(target, table, last_id)


def _last_id(connection: Connection, table: Table) -> int:
    if table.autoincrement_column is None:
        return 0
    if connection.dialect.name == "sqlite":
        counter = text("SELECT max(seq) FROM sqlite_sequence WHERE name = :table")
    else:
        counter = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:quoted, :column))")
    counted = connection.scalar(counter, _names(table))
    return max(counted or 0, connection.scalar(select(func.max(table.autoincrement_column))) or 0)


def _continue_after(connection: Connection, table: Table, last_id: int) -> None:
    if connection.dialect.name == "sqlite":
        statements = [
            "DELETE FROM sqlite_sequence WHERE name = :table",
            "INSERT INTO sqlite_sequence VALUES (:table, :last_id)",
        ]
    else:
        statements = ["SELECT setval(pg_get_serial_sequence(:quoted, :column), :last_id)"]
    for statement in statements:
        connection.execute(text(statement), _names(table) | {"last_id": last_id})


def _names(table: Table) -> dict[str, object]:
    assert table.autoincrement_column is not None
    column = table.autoincrement_column.name
    return {"table": table.name, "quoted": f'"{table.name}"', "column": column}
