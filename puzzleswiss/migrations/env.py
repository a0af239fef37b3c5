"""Alembic's entry point. ``flask --app puzzleswiss.app db migrate`` drafts a new version."""

from alembic import context

from puzzleswiss.models.base import db

with db.engine.connect() as connection:
    is_sqlite = connection.dialect.name == "sqlite"
    if is_sqlite:
        # SQLite alters a table by rebuilding it, and dropping the old one would cascade.
        connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
    # One transaction under one lock: processes that start together migrate once, whole or not.
    with connection.execution_options(writing=True).begin():
        if not is_sqlite:
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")
        context.configure(connection, target_metadata=db.metadata, render_as_batch=True)
        context.run_migrations()
    connection.invalidate()  # so that it is not reused with its foreign keys off
