"""Databases of either kind, and programs with one more migration."""

import shutil
from dataclasses import replace

from sqlalchemy import NullPool, create_engine, select

from puzzleswiss.config import Config
from puzzleswiss.models.base import db
from puzzleswiss.storage import schema
from tests.school import TestClock

NEXT_MIGRATION = """
from alembic import op
revision, down_revision = {revision!r}, {previous!r}
def upgrade():
    {body}
"""


def new_config(request, kind, folder):
    config = replace(Config.for_folder(folder), clock=TestClock())
    if kind == "postgresql":
        return replace(config, database_url=request.getfixturevalue("postgres").new_database())
    return config


def engine_of(config):
    return create_engine(config.database_url, poolclass=NullPool)


def run_sql(config, statement):
    with engine_of(config).begin() as connection:
        result = connection.exec_driver_sql(statement)
        return result.all() if result.returns_rows else None


def all_rows(config):
    with engine_of(config).connect() as connection:
        return {
            table.name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for table in db.metadata.sorted_tables
        }


def add_migration(monkeypatch, folder, body):
    """Make this program one schema revision newer."""
    newest = schema.revisions()[0]
    newer = shutil.copytree(schema.MIGRATIONS, folder / f"after-{newest}")
    script = NEXT_MIGRATION.format(revision=f"{newest}x", previous=newest, body=body)
    (newer / "versions" / f"{newest}x.py").write_text(script)
    monkeypatch.setattr(schema, "MIGRATIONS", newer)
