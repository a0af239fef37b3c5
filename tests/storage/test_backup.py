import shutil
import sqlite3
import sys
import zipfile
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from random import Random

import pytest
from sqlalchemy import JSON, insert

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import Config
from puzzleswiss.models.base import db
from puzzleswiss.services.contests import contests, enrolment
from puzzleswiss.services.contests.state import state_of
from puzzleswiss.storage import backup, copying, restore
from tests.browser import Browser
from tests.command import on_config, puzzleswiss
from tests.school import School
from tests.storage.sites import add_migration, all_rows, engine_of, new_config, run_sql

KINDS = ["sqlite", "postgresql"]
SAMPLES = {int: 7, bool: True, float: 0.1, str: "Zoë 李 'x' \\ %s", bytes: b"\0\xff"}


@pytest.fixture
def saved(school, tmp_path):
    """A backup made in round 2."""
    school.contest(players=3).start().play_round({"P1": 5, "P2": 9})
    assert on_config(school.runtime.config, "backup", tmp_path / "saved").exit_code == 0
    return tmp_path / "saved"


def fill_empty_tables(config):
    """A row in every table, including those that are added after this test was written."""
    rows = all_rows(config)
    for table in db.metadata.sorted_tables:
        if rows[table.name]:
            continue
        row = {}
        for column in table.columns:
            if column.foreign_keys:
                [parent] = [key.column for key in column.foreign_keys]
                row[column.name] = getattr(rows[parent.table.name][0], parent.name)
            elif isinstance(column.type, JSON):
                row[column.name] = {"list": [1, None, "é"]}
            elif column is not table.autoincrement_column:
                row[column.name] = SAMPLES[column.type.python_type]
        row.pop("days_expired", None)  # a restore counts those afresh
        with engine_of(config).begin() as connection:
            rows[table.name] = connection.execute(insert(table).returning(table), row).all()


@pytest.mark.both_databases
@pytest.mark.parametrize("kind", KINDS)
def test_everything_comes_back_into_either_database(school, kind, request, tmp_path):
    contest = school.contest(players=3).start()
    contest.play_round({"P1": 5, "P2": 9})
    pupil, deleted = contest.pupil("P1"), school.contest()
    school.call(contests.remove, deleted.id)
    source, target = school.runtime.config, new_config(request, kind, tmp_path / "new")
    fill_empty_tables(source)

    assert on_config(source, "backup", tmp_path / "saved").exit_code == 0
    assert on_config(target, "restore", tmp_path / "saved").exit_code == 0

    assert all_rows(target) == all_rows(source)
    secret_key = Config.for_folder(target.data_dir).secret_key
    app = create_migrated_app(replace(target, secret_key=secret_key, clock=school.clock))
    same_device = Browser(app)
    same_device.client.set_cookie("puzzleswiss", pupil.client.get_cookie("puzzleswiss").value)
    assert "Round 2" in same_device.open("/play").text
    with app.app_context():
        new_id = contests.create(school.organiser(), {"name": "Next"}, school.now)
        enrolment.join(new_id, "Newcomer", school.now)
    assert new_id > deleted.id


def test_a_backup_from_postgresql_is_of_one_moment(request, tmp_path, monkeypatch):
    source = new_config(request, "postgresql", tmp_path / "old")
    school = School(create_migrated_app(source))
    contest = school.contest(players=4).start()
    before, last_id = all_rows(source), copying._last_id

    def play_after_the_contest_is_copied(connection, table):
        if table.name == "contest" and connection.dialect.name == "postgresql":
            contest.play_round({"P1": 5})
        return last_id(connection, table)

    with monkeypatch.context() as patch:
        patch.setattr(copying, "_last_id", play_after_the_contest_is_copied)
        on_config(source, "backup", tmp_path / "saved")
    target = Config.for_folder(tmp_path / "new")
    on_config(target, "restore", tmp_path / "saved")
    assert all_rows(target) == before != all_rows(source)


def test_a_backup_from_sqlite_neither_waits_for_a_writer_nor_shows_its_work(school, tmp_path):
    school.contest(players=2)
    source, target = school.runtime.config, Config.for_folder(tmp_path / "new")
    with engine_of(source).connect() as writer:
        writer.exec_driver_sql("DELETE FROM player")
        on_config(source, "backup", tmp_path / "saved")
    on_config(target, "restore", tmp_path / "saved")
    assert len(all_rows(target)["player"]) == 2


@pytest.mark.both_databases
def test_data_is_replaced_only_when_asked_and_a_running_server_notices(school, saved):
    config, before = school.runtime.config, all_rows(school.runtime.config)
    contest_id = before["contest"][0].id
    run_sql(config, "UPDATE player SET shown_name = 'Changed'")
    run_sql(config, "UPDATE contest SET revision = revision + 5")
    school.runtime.states.clear()
    changed = school.call(state_of, contest_id)

    refused = on_config(config, "restore", saved)
    assert refused.exit_code == 1 and "--overwrite" in refused.output
    assert {row.shown_name for row in all_rows(config)["player"]} == {"Changed"}

    assert on_config(config, "restore", saved, "--overwrite").exit_code == 0
    assert all_rows(config)["player"] == before["player"]
    assert school.call(state_of, contest_id).players != changed.players


@pytest.mark.parametrize("kind", KINDS)
def test_an_older_backup_goes_through_the_migrations(saved, kind, request, tmp_path, monkeypatch):
    add_migration(monkeypatch, tmp_path, "op.execute('UPDATE player SET draw = 42')")
    target = new_config(request, kind, tmp_path / "new")
    assert on_config(target, "restore", saved).exit_code == 0
    assert [row.draw for row in all_rows(target)["player"]] == [42] * 3


@pytest.mark.parametrize("kind", KINDS)
def test_a_restore_that_fails_halfway_leaves_the_old_data(saved, kind, request, tmp_path):
    target = new_config(request, kind, tmp_path / "new")
    School(create_migrated_app(target)).contest(players=1)
    run_sql(target, "CREATE UNIQUE INDEX refuses_the_backup ON seat (round_id)")
    before = all_rows(target)
    assert on_config(target, "restore", saved, "--overwrite").exit_code == 1
    assert all_rows(target) == before


def test_a_ruined_database_is_set_aside_when_asked(school, saved, tmp_path):
    target = Config.for_folder(tmp_path / "new")
    (target.data_dir / "puzzleswiss.sqlite3").write_bytes(b"ruined" * 1000)
    assert "puzzleswiss restore FILE" in on_config(target, "invite").output
    assert on_config(target, "restore", saved).exit_code == 1
    assert on_config(target, "restore", saved, "--overwrite").exit_code == 0
    assert all_rows(target) == all_rows(school.runtime.config)
    assert next(target.data_dir.glob("copies/*.sqlite3")).read_bytes() == b"ruined" * 1000


def unpacked(content):
    try:
        with zipfile.ZipFile(BytesIO(content)) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    except restore.DAMAGE:
        return None


def test_a_damaged_file_gets_a_message_and_changes_nothing(saved, tmp_path):
    whole, rng = saved.read_bytes(), Random(1)
    with zipfile.ZipFile(saved) as archive:
        bare = archive.read("puzzleswiss.sqlite3")
    flips = [rng.randrange(100, len(whole) - 400) for _ in range(10)]
    damaged = [b"", b"name,class\n", whole[:-30], whole[:500], bare[:20_000], bare[:16]]
    flipped = [whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in flips]
    # Some flips are harmless, such as one that makes a run of zeros copy other zeros.
    harmful = [content for content in flipped if unpacked(content) != unpacked(whole)]
    assert harmful
    damaged += harmful
    for content in damaged:
        saved.write_bytes(content)
        result = puzzleswiss("restore", saved, "--data", tmp_path / "new", "--overwrite")
        assert result.exit_code == 1 and "is damaged" in result.output
        assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("harm", "words"),
    [
        ("DROP TABLE alembic_version", "not a PuzzleSwiss backup"),
        ("DROP TABLE seat", "is damaged"),
        ("DELETE FROM organiser", "is damaged"),
        ("UPDATE contest SET puzzle_plan = '{'", "is damaged"),
        ("UPDATE alembic_version SET version_num = '9999'", "newer PuzzleSwiss"),
    ],
)
def test_a_database_that_is_not_ours_as_it_stands_is_refused(saved, tmp_path, harm, words):
    with zipfile.ZipFile(saved) as archive:
        bare = archive.extract("puzzleswiss.sqlite3", tmp_path)
    with closing(sqlite3.connect(bare, isolation_level=None)) as connection:
        connection.execute(harm)
    assert words in puzzleswiss("restore", bare, "--data", tmp_path / "new").output
    assert not (tmp_path / "new").exists()


def test_an_outsize_backup_is_refused_before_it_is_unpacked(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(restore, "MAX_DATABASE_BYTES", 1000)
    assert "may hold up to" in puzzleswiss("restore", saved, "--data", tmp_path / "new").output


def test_another_secret_key_in_the_settings_is_pointed_out(saved, tmp_path):
    result = puzzleswiss("restore", saved, "--data", tmp_path / "new", SECRET_KEY="x" * 32)
    assert result.exit_code == 0 and "sign in again" in result.output


def test_backup_explains_what_stops_it(school, saved, tmp_path):
    config = school.runtime.config
    assert "add --overwrite" in on_config(config, "backup", saved).output
    assert on_config(config, "backup", saved, "--overwrite").exit_code == 0
    assert sys.platform == "win32" or saved.stat().st_mode & 0o077 == 0
    assert "Cannot write" in on_config(config, "backup", tmp_path / "missing" / "file").output
    empty = Config.for_folder(tmp_path / "empty")
    assert "no PuzzleSwiss data" in on_config(empty, "backup", tmp_path / "file").output
    itself = empty.data_dir / "puzzleswiss.sqlite3"
    assert "database itself" in on_config(empty, "backup", itself, "--overwrite").output


@pytest.mark.both_databases
def test_a_backup_killed_at_any_step_leaves_nothing_hidden(school, tmp_path, monkeypatch):
    folder, seen = tmp_path / "backups", []
    folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))

    def look_before(owner, name):
        step = getattr(owner, name)

        def looking(*arguments):
            seen.append([each.name for each in folder.iterdir()])
            return step(*arguments)

        monkeypatch.setattr(owner, name, looking)

    look_before(zipfile.ZipFile, "writestr")
    look_before(backup.os, "fsync")
    school.call(lambda: backup.back_up(db.engine, "key", folder / "monday.zip"))
    assert seen == [[], [], ["monday.zip.unfinished"]]
    (folder / "monday.zip.unfinished").write_text("left by a kill")
    school.call(lambda: backup.back_up(db.engine, "key", folder / "monday.zip"))
    assert [each.name for each in folder.iterdir()] == ["monday.zip"]


def test_a_restore_unpacks_nothing_that_a_kill_could_leave(school, tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    school.call(lambda: backup.back_up(db.engine, "key", tmp_path / "monday.zip"))
    with restore.opened(tmp_path / "monday.zip"):
        assert [each.name for each in tmp_path.iterdir()] == ["monday.zip"]


def test_a_killed_servers_database_is_restored_with_its_log(school, tmp_path):
    school.contest(name="Only in the log")
    original = school.call(lambda: db.engine.url.database)
    for ending in ("", "-wal"):
        shutil.copyfile(original + ending, tmp_path / f"a #1.sqlite3{ending}")
    with restore.opened(tmp_path / "a #1.sqlite3") as saved, saved.engine.connect() as source:
        assert source.exec_driver_sql("SELECT name FROM contest").scalar() == "Only in the log"
