"""Erasing reaches the backups and copies that the server has made."""

import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace

import pytest
from click.testing import CliRunner

from puzzleswiss.app import create_migrated_app
from puzzleswiss.cli.backup import restore_backup
from puzzleswiss.config import DAY_MS, Config
from puzzleswiss.models.base import db
from puzzleswiss.services.contests import cards
from puzzleswiss.services.people import classes, merging
from puzzleswiss.services.privacy import erasure, personal_data
from puzzleswiss.storage import sqlite_files
from puzzleswiss.worker.jobs import back_up, erase_copies
from tests.boards.club import Club
from tests.results import NAMES, add_class, lobby, played, tables_holding
from tests.school import School, TestClock

ZOE = NAMES[0]


@pytest.fixture
def school(tmp_path):
    return School(create_migrated_app(replace(Config.for_folder(tmp_path), clock=TestClock())))


def erase(school, find, *ids):
    school.call(lambda: erasure.erase(find(school.organiser(), *ids), school.act()))


def restore_first(school, way):
    if way == "page":
        school.teacher().open("/teacher/backups").press("Restore a backup", kept="1", sure="y")
    else:
        folder = school.runtime.config.data_dir
        [file] = folder.glob("backups/1-*")
        CliRunner().invoke(restore_backup, [str(file), "--data", str(folder), "--overwrite"])


def files_holding(folder, text):
    def content(file):
        if file.suffix != ".zip":
            return file.read_bytes()
        with zipfile.ZipFile(file) as archive:
            return archive.read("puzzleswiss.sqlite3")

    files = (file for file in folder.rglob("*") if file.is_file())
    return {file for file in files if text.encode() in content(file)}


def test_no_file_keeps_them_whatever_changed_since_and_the_rest_can_be_restored(school, tmp_path):
    class_id, pupils = add_class(school)
    _, doubles = add_class(school, ["Zoe Quist"], "Club")
    contest = played(school, class_id=class_id, name=f"Cup for {ZOE}")
    guest = lobby(school, ["Z. Quist", "Ivy Wu"])
    Club(school, [], class_id=class_id).start()
    school.call(back_up.run, 0)
    copy = sqlite_files.keep_copy(tmp_path / "puzzleswiss.sqlite3", "schema-1")
    copy.with_name("puzzleswiss-unreadable.sqlite3").write_text(ZOE)
    table, zoe = contest.table(), pupils[ZOE]
    school.call(cards.reissue_for_pupil, zoe, contest.player(ZOE).code, school.act())
    school.call(classes.edit_pupil, zoe, school.act(), name="Zoë King")
    school.call(merging.merge, zoe, doubles["Zoe Quist"], school.act())
    school.call(classes.edit_pupil, zoe, school.act(), name=ZOE.upper())
    assert not school.call(erase_copies.due, school.now)
    erase(school, personal_data.as_pupil, zoe)
    erase(school, personal_data.as_player, guest.id, guest.player("Z. Quist").id)
    assert len(files_holding(tmp_path, "Quist")) == 3

    assert school.call(erase_copies.due, school.now)
    school.call(erase_copies.run, 0)
    assert not files_holding(tmp_path, "Quist") and not school.call(erase_copies.due, school.now)
    assert copy in files_holding(tmp_path, "Ivy Wu")
    school.teacher().open("/teacher/backups").press("Restore a backup", kept="1", sure="y")
    assert contest.table() == [(1, "—", *table[0][2:]), *table[1:]]
    assert len(school.call(classes.pupils_of, class_id)) == 3


def test_a_pupil_who_was_deleted_first_is_erased_from_a_backup_of_their_class(school, tmp_path):
    class_id, pupils = add_class(school)
    contests = [played(school, class_id=class_id) for _ in range(2)]
    school.contest(class_id=class_id)
    school.call(back_up.run, 0)
    school.call(classes.dismiss, class_id, [pupils[ZOE]], school.act())
    for contest in contests:
        erase(school, personal_data.as_player, contest.id, contest.player(ZOE).id)
    school.call(erase_copies.run, 0)
    assert not files_holding(tmp_path, "Quist")


def test_a_deleted_pupils_records_go_from_a_backup_older_than_their_merge_and_play(
    school, tmp_path
):
    class_id, pupils = add_class(school, [ZOE, "Zoey Quist", *NAMES[1:]])
    school.call(back_up.run, 0)
    school.call(merging.merge, pupils[ZOE], pupils["Zoey Quist"], school.act())
    contest = played(school, class_id=class_id)
    school.call(classes.dismiss, class_id, [pupils[ZOE]], school.act())
    erase(school, personal_data.as_player, contest.id, contest.player(ZOE).id)
    school.call(erase_copies.run, 0)
    assert files_holding(tmp_path / "backups", NAMES[1])
    assert not files_holding(tmp_path, "Quist")


def test_erasing_a_guest_spares_the_pupil_to_whom_they_were_once_linked(school, tmp_path):
    zoe, contest = add_class(school)[1][ZOE], school.contest(1)
    guest = contest.player("P1").id
    school.call(merging.link_guest, contest.id, guest, zoe, school.act())
    school.call(back_up.run, 0)
    school.call(merging.link_guest, contest.id, guest, None, school.act())
    erase(school, personal_data.as_player, contest.id, guest)
    school.call(erase_copies.run, 0)
    assert files_holding(tmp_path / "backups", "Quist")


@pytest.mark.parametrize("way", ["page", "command"])
def test_a_restore_that_comes_before_the_worker_does_not_bring_them_back(school, way):
    _, pupils = add_class(school)
    school.call(back_up.run, 0)
    erase(school, personal_data.as_pupil, pupils[ZOE])
    add_class(school, ["Ivy Wu"], "Later")
    restore_first(school, way)
    found = [tables_holding(school, name) for name in (ZOE, "Ivy Wu", NAMES[1])]
    assert found == [set(), set(), {"pupil"}]


def test_another_child_who_had_their_id_in_an_older_database_stays(school, tmp_path):
    other = School(
        create_migrated_app(replace(Config.for_folder(tmp_path / "b"), clock=TestClock()))
    )
    other.sleep(1)
    _, theirs = add_class(other, ["Ivy Wu"])
    other.call(back_up.run, 0)
    shutil.move(tmp_path / "b" / "backups", tmp_path)
    _, pupils = add_class(school)
    assert pupils[ZOE] == theirs["Ivy Wu"]
    erase(school, personal_data.as_pupil, pupils[ZOE])
    school.call(erase_copies.run, 0)
    assert files_holding(tmp_path / "backups", "Ivy Wu")


def test_a_later_versions_copy_is_not_taken_for_a_damaged_one(school, tmp_path):
    _, pupils = add_class(school)
    copy = sqlite_files.keep_copy(tmp_path / "puzzleswiss.sqlite3", "later")
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    erase(school, personal_data.as_pupil, pupils[ZOE])
    school.call(erase_copies.run, 0)
    assert copy.exists()


def test_a_record_that_was_merged_into_theirs_goes_too_after_new_codes(school, tmp_path):
    _, pupils = add_class(school, [ZOE, "Zoey Quist"])
    kept, double = pupils.values()

    def new_code(pupil_id):
        code = school.call(lambda: classes.owned_pupil(school.organiser(), pupil_id)[1].code)
        school.call(cards.reissue_for_pupil, pupil_id, code, school.act())

    school.call(back_up.run, 0)
    new_code(double)
    school.call(merging.merge, kept, double, school.act())
    new_code(kept)
    erase(school, personal_data.as_pupil, kept)
    school.call(erase_copies.run, 0)
    assert not files_holding(tmp_path, "Quist")


@pytest.mark.parametrize("way", ["page", "command"])
def test_a_classmate_from_before_the_database_was_lost_stays(school, tmp_path, way):
    class_id, _ = add_class(school)
    school.call(back_up.run, 0)
    school.call(classes.add_pupil, class_id, "Ivy Wu", school.now)
    school.sleep(DAY_MS)
    school.call(back_up.run, 0)
    school.call(lambda: db.engine.dispose())
    (tmp_path / "puzzleswiss.sqlite3").unlink()
    school = School(create_migrated_app(school.runtime.config))
    restore_first(school, way)

    school.call(classes.add_pupil, class_id, "Uma Day", school.now)
    *_, uma = school.call(lambda: [pupil.id for pupil in classes.pupils_of(class_id)])
    erase(school, personal_data.as_pupil, uma)
    school.call(erase_copies.run, 0)
    assert files_holding(tmp_path / "backups", "Ivy Wu")


@pytest.mark.parametrize("folder", ["new/data", "file/data"])
def test_a_server_that_keeps_neither_database_nor_key_in_its_folder(tmp_path, monkeypatch, folder):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DATABASE_URL", f"sqlite:///{tmp_path}/elsewhere.sqlite3")
    monkeypatch.setenv("SECRET_KEY", "sixteen characters")
    config = replace(Config.from_environment(tmp_path / folder), clock=TestClock())
    school = School(create_migrated_app(config))
    zoe = add_class(school)[1][ZOE]
    school.teacher().open(f"/teacher/pupils/{zoe}/erase").press("Erase")
    assert not tables_holding(school, ZOE)
    if folder == "new/data":
        school.call(back_up.run, 0)
        assert files_holding(config.data_dir / "backups", NAMES[1])


def test_a_worker_on_postgresql_hears_of_an_erasure_through_the_shared_folder(postgres, tmp_path):
    config = replace(Config.for_folder(tmp_path), database_url=postgres.new_database())
    worker, web = (School(create_migrated_app(replace(config, clock=TestClock()))) for _ in "ab")
    class_id, pupils = add_class(web)
    played(web, class_id=class_id)
    worker.call(back_up.run, 0)
    erase(web, personal_data.as_pupil, pupils[ZOE])
    worker.call(erase_copies.run, 0)
    assert files_holding(tmp_path, NAMES[1]) and not files_holding(tmp_path, "Quist")
    restore_first(web, "page")
    assert tables_holding(web, NAMES[1]) and not tables_holding(web, ZOE)
