"""Backups in the browser, and the daily one."""

import shutil
from dataclasses import replace
from io import BytesIO

import pytest

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import DAY_MS, Config
from puzzleswiss.services.contests import contests, enrolment
from puzzleswiss.services.people import accounts
from puzzleswiss.storage import kept_backups
from puzzleswiss.worker.jobs import back_up
from tests.school import PASSWORD, School, TestClock

RESTORE = "Restore a backup"


@pytest.fixture(autouse=True)
def no_kept_backups(school):
    shutil.rmtree(school.runtime.config.data_dir / "backups", ignore_errors=True)


def download(owner):
    return owner.open("/teacher/backups").follow("Download a backup").response.data


def upload(owner, content, sure="y"):
    page = owner.open("/teacher/backups")
    return page.press(RESTORE, file=(BytesIO(content), "a.zip"), sure=sure)


def add_contest(school, name):
    return school.call(contests.create, school.organiser(), {"name": name}, school.now)


@pytest.mark.both_databases
def test_a_restore_brings_back_the_data_and_can_be_undone(school):
    owner, colleague = school.teacher(), school.teacher("Colleague")
    contest_id = add_contest(school, "Autumn cup")
    backup = download(owner)
    add_contest(school, "Winter cup")
    school.call(enrolment.join, contest_id, "Wren", school.now)
    assert "Wren" in owner.open(f"/teacher/contests/{contest_id}").text

    assert "is restored" in upload(owner, backup).text
    assert "Winter cup" not in owner.open("/teacher").text and "Autumn cup" in owner.text
    assert "Wren" not in owner.open(f"/teacher/contests/{contest_id}").text
    assert colleague.open("/teacher").path.startswith("/sign-in")

    owner.open("/teacher/backups").press(RESTORE, kept="1", sure="y")
    assert "Winter cup" in owner.open("/teacher").text


def test_a_contest_in_the_backup_waits_for_its_teacher_with_its_pupils_signed_in(school):
    owner, contest = school.teacher(), school.contest(2, rounds=1).start()
    pupil, backup = contest.pupil("P1"), download(owner)
    contest.wait_for_close()
    assert "is restored" in upload(owner, backup).text
    assert contest.state.timeline.is_stopped
    assert pupil.open("/play").path == "/play" and "P1" in pupil.text


def test_a_refused_restore_changes_nothing(school):
    owner = school.teacher()
    backup = download(owner)
    add_contest(school, "Autumn cup")
    for content in b"", b"Name,Class", backup[:-30], backup[:99] + bytes(99) + backup[198:]:
        assert "is damaged" in upload(owner, content).text
    assert "Tick this" in upload(owner, backup, sure=None).text
    assert "Choose either" in owner.press(RESTORE, kept="9", sure="y").text
    school.contest(2).start()
    assert "is being played" in upload(owner, backup).text
    assert "Autumn cup" in owner.open("/teacher").text
    assert not kept_backups.newest_first(school.runtime.config)


def test_a_new_laptop_takes_the_old_ones_key_and_accounts(school, tmp_path, monkeypatch):
    monkeypatch.delenv("SECRET_KEY", raising=False)
    backup, key = download(school.teacher()), school.runtime.config.secret_key
    new = School(create_migrated_app(replace(Config.for_folder(tmp_path), clock=TestClock())))
    owner = upload(new.teacher("Somebody else"), backup)
    assert "password from the backup" in owner.text
    assert "Backups" in owner.press("Sign in", name="Teacher", password=PASSWORD).text
    assert new.app.secret_key == Config.for_folder(tmp_path).secret_key == key
    assert new.call(accounts.first_account_token) == school.call(accounts.first_account_token)


def test_one_is_kept_for_each_of_the_last_days_of_running_whatever_the_date(school):
    assert not school.call(back_up.due, school.now)
    school.organiser()
    dates = [school.now + days * DAY_MS for days in (9000, 1, 2, 3, 4, 5, 6, -9000)]
    for school.clock.now in dates:
        assert school.call(back_up.due, school.now)
        school.call(back_up.run, 0)
        school.call(back_up.run, 0)
    kept = kept_backups.newest_first(school.runtime.config)
    assert [each.made_at for each in kept] == dates[:0:-1]


def test_trying_kept_backups_in_turn_pushes_none_out(school, monkeypatch):
    monkeypatch.setattr(kept_backups, "KEPT", 2)
    owner = school.teacher()

    def after(days):
        for _ in range(days):
            school.sleep(DAY_MS)
            school.call(back_up.run, 0)
        return [each.number for each in kept_backups.newest_first(school.runtime.config)]

    assert after(days=2) == [2, 1]
    for number in "21":
        assert (
            "is restored"
            in owner.open("/teacher/backups").press(RESTORE, kept=number, sure="y").text
        )
    assert after(days=0) == [4, 3, 2, 1]
    assert after(days=2) == [6, 5]
