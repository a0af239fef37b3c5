import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from puzzleswiss.app import create_app, create_migrated_app
from puzzleswiss.config import DAY_MS
from puzzleswiss.models.base import db
from puzzleswiss.storage.schema import migrate
from puzzleswiss.worker.jobs import forget
from tests.command import on_config
from tests.school import School
from tests.storage.sites import add_migration, all_rows, new_config, run_sql

REBUILD_A_PARENT_TABLE = """
    with op.batch_alter_table("organiser", recreate="always") as table:
        table.alter_column("name", nullable=True)"""


@pytest.fixture(params=["sqlite", "postgresql"])
def config(request, tmp_path):
    return new_config(request, request.param, tmp_path / "data")


@pytest.fixture
def sqlite(request, tmp_path):
    config = new_config(request, "sqlite", tmp_path / "data")
    School(create_migrated_app(config)).contest(players=2)
    return config


def copies(config):
    return sorted(config.data_dir.glob("copies/*"))


@pytest.mark.both_databases
def test_the_migrations_build_what_the_models_describe(app):
    with app.app_context(), db.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), db.metadata) == []


def test_data_from_a_newer_program_is_explained_and_left_alone(config):
    create_migrated_app(config)
    run_sql(config, "UPDATE alembic_version SET version_num = '9999'")
    result = on_config(config, "invite")
    assert result.exit_code == 1
    assert "saved by a newer PuzzleSwiss (schema 9999)" in result.output
    assert run_sql(config, "SELECT * FROM alembic_version") == [("9999",)]


def test_a_migration_that_fails_halfway_changes_nothing(config, monkeypatch, tmp_path):
    School(create_migrated_app(config)).contest(players=2)
    before = all_rows(config)
    add_migration(monkeypatch, tmp_path, "op.drop_table('seat'); op.execute('SELECT nonsense')")
    assert "Cannot use the database" in on_config(config, "invite").output
    assert all_rows(config) == before


def test_applications_that_start_together_take_turns(config):
    def start(app):
        with app.app_context():
            migrate(db.engine)
            db.engine.dispose()

    # Built one by one: Werkzeug calls ast.parse, which Python 3.11 cannot do in several threads.
    apps = [create_app(config) for _ in range(4)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(start, apps))
    assert len(run_sql(config, "SELECT * FROM alembic_version")) == 1


def test_sqlite_is_copied_before_a_migration_and_only_then(sqlite, monkeypatch, tmp_path):
    before = all_rows(sqlite)
    create_migrated_app(sqlite)
    assert copies(sqlite) == []

    add_migration(monkeypatch, tmp_path, "op.execute('DELETE FROM player')")
    create_migrated_app(sqlite)
    assert all_rows(sqlite)["player"] == []
    [copy] = copies(sqlite)

    monkeypatch.undo()  # back to the older program, for which the database is now too new
    assert on_config(sqlite, "restore", copy, "--overwrite").exit_code == 0
    assert all_rows(sqlite) == before


def test_rebuilding_a_table_keeps_the_rows_that_refer_to_it(sqlite, monkeypatch, tmp_path):
    before = all_rows(sqlite)
    add_migration(monkeypatch, tmp_path, REBUILD_A_PARENT_TABLE)
    create_migrated_app(sqlite)
    assert all_rows(sqlite) == before


def test_few_copies_are_kept_and_not_for_long(sqlite, monkeypatch, tmp_path):
    for _ in range(5):
        add_migration(monkeypatch, tmp_path, "pass")
        create_migrated_app(sqlite)
    assert sorted(copy.stem.count("x") for copy in copies(sqlite)) == [2, 3, 4]
    for copy in copies(sqlite):  # as if they were made with the clock far ahead
        os.utime(copy, (4e9, 4e9))
    add_migration(monkeypatch, tmp_path, "pass")
    create_migrated_app(sqlite)
    assert max(copy.stem.count("x") for copy in copies(sqlite)) == 5

    for copy in copies(sqlite):
        os.utime(copy, (0, 0))
    with create_migrated_app(sqlite).app_context():
        for day in [*range(29), 28, 3]:
            forget.run(day * DAY_MS)
        assert len([copy for copy in copies(sqlite) if copy.suffix == ".sqlite3"]) == 3
        forget.run(29 * DAY_MS)
    assert copies(sqlite) == []
