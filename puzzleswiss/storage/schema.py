"""Bringing a database's tables up to date."""

from collections.abc import Iterator
from contextlib import contextmanager

from alembic import command
from alembic.config import Config as AlembicConfig
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine

from puzzleswiss.config import PACKAGE
from puzzleswiss.environment import SetupError
from puzzleswiss.storage import sqlite_files

MIGRATIONS = PACKAGE / "migrations"


class NewerData(SetupError):
    def __init__(self, revision: str) -> None:
        super().__init__(
            f"This data was saved by a newer PuzzleSwiss (schema {revision}), and this one "
            "cannot read it. Nothing was changed. Install the newer PuzzleSwiss."
        )


def revision_of(connection: Connection) -> str | None:
    """None for an empty database. Raises NewerData for one that this program does not know."""
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in revisions():
        raise NewerData(revision)
    return revision


def migrate(engine: Engine, target: str | None = None, *, keep_copy: bool = True) -> None:
    """Upgrade to the target, or else to the newest revision: whole, or not at all."""
    target = target or revisions()[0]
    file = sqlite_files.file_of(engine) if keep_copy else None
    with changing_schema(engine) as connection:
        revision = revision_of(connection)
        if revision == target:
            return
        if file and revision is not None:
            sqlite_files.keep_copy(file, f"schema-{revision}")
        settings = AlembicConfig(attributes={"connection": connection})
        settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(settings, target)


@contextmanager
def changing_schema(engine: Engine) -> Iterator[Connection]:
    """One transaction under one lock, so processes that start together take turns."""
    with engine.connect() as connection:
        is_sqlite = engine.name == "sqlite"
        try:
            if is_sqlite:
                # SQLite alters a table by rebuilding it, and dropping the old one would cascade.
                connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
            with connection.execution_options(writing=True).begin():
                if not is_sqlite:
                    connection.exec_driver_sql("SELECT pg_advisory_xact_lock(1)")
                yield connection
        finally:
            connection.invalidate()  # so that it is not reused with its foreign keys off


def revisions() -> list[str]:
    """The newest first."""
    return [script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions()]
