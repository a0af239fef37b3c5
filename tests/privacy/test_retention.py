"""The clock says what has expired. Only its owner, or thirty days of running, deletes it."""

import pytest

from puzzleswiss.app import create_migrated_app
from puzzleswiss.config import DAY_MS
from puzzleswiss.services.desk import controls
from puzzleswiss.worker.jobs import forget
from tests.browser import Browser, words
from tests.command import on_config
from tests.privacy.test_privacy import add_tournament, enter_in_final
from tests.results import add_class, lobby, played, tables_holding
from tests.school import PASSWORD
from tests.storage.sites import new_config

DAY_SECONDS = DAY_MS // 1000


class Machine:
    """Its uptime is apart from its date, as a real one's is."""

    def __init__(self, school, monkeypatch):
        self.school, self.uptime, self.patch = school, 0, monkeypatch
        monkeypatch.setattr(forget, "monotonic", lambda: self.uptime)
        self.restart()

    def restart(self, processes=1):
        self.school.runtime.redis.flushall()
        self.processes = [{} for _ in range(processes)]

    def run(self, seconds):
        for passed in (0, seconds):
            self.uptime += passed
            self.school.sleep(passed * 1000)
            for memory in self.processes:
                self.patch.setattr(forget, "_wait", memory)
                for day in self.school.call(forget.due, self.school.now):
                    self.school.call(forget.run, day)

    def run_days(self, days):
        for _ in range(days):
            self.run(DAY_SECONDS)


@pytest.fixture
def machine(school, monkeypatch):
    return Machine(school, monkeypatch)


@pytest.fixture
def old(school):
    school.contest(name="Old")
    school.sleep(730 * DAY_MS)


def kept(school, organiser="Teacher"):
    page = school.teacher(organiser).open("/teacher/privacy").page
    return {words(name) for name in page.select("main bdi")}


def home(school):
    return school.teacher().open("/teacher")


@pytest.mark.both_databases
def test_all_that_is_unused_goes_after_thirty_days_of_running(school, machine):
    old_class, _ = add_class(school, name="Old class")
    busy_class, _ = add_class(school, name="Busy class")
    old = played(school, name="Old", class_id=old_class)
    school.contest(name="Future", starts_at=school.now + 500 * DAY_MS, class_id=busy_class)
    half_way = lobby(school, name="Half-way", class_id=old_class).start()
    school.call(controls.pause, half_way.id, school.act())
    add_tournament(school, name="Half-way chess", rounds=3)
    enter_in_final(school)
    assert "kept until Feb 15, 2028" in school.teacher().open(f"{old.url}/results").text

    school.sleep(399 * DAY_MS)
    assert home(school).page.select("#expired") == []
    school.sleep(2 * DAY_MS)
    assert "and 1 more" in home(school).text
    machine.run_days(29)
    assert "1 day left" in home(school).text
    assert (len(kept(school)), kept(school, "Host")) == (6, {"County"})
    machine.run_days(1)
    assert (kept(school), kept(school, "Host")) == ({"Busy class", "Future"}, set())
    assert tables_holding(school, "Elm") == tables_holding(school, "Juniors") == set()


@pytest.mark.parametrize("processes", [1, 3])
def test_a_jumping_clock_earns_no_days(school, machine, old, processes):
    machine.restart(processes)
    for _ in range(40):
        school.sleep(DAY_MS)
        machine.run(1800)
    assert "29 days left" in home(school).text


def test_a_lesson_counts_once_a_day_and_a_short_start_not_at_all(school, machine, old):
    for seconds in (60, 2700):
        for _ in range(3):
            school.sleep(DAY_MS - school.now % DAY_MS)
            for _ in range(2):
                machine.restart()
                machine.run(seconds)
    assert "27 days left" in home(school).text


def test_a_clock_that_is_put_right_or_back_leaves_no_count(school, machine, old):
    machine.run_days(5)
    school.sleep(-10 * DAY_MS)
    machine.run_days(1)
    assert "29 days left" in home(school).text
    school.sleep(-700 * DAY_MS)
    assert home(school).page.select("#expired") == []


def test_keep_gives_a_whole_period_and_a_stale_delete_does_nothing(school, machine, old):
    machine.run_days(29)
    stale = home(school).follow("Delete now")
    assert "Kept for another 400 days." in home(school).press("Keep").text
    assert "Deleted: 0 of 1." in stale.press("Delete now").text
    school.sleep(400 * DAY_MS)
    machine.run_days(1)
    assert "29 days left" in home(school).text


def test_delete_now_takes_only_what_was_shown_and_only_ones_own(school, old):
    stale, question = home(school), home(school).follow("Delete now")
    key = question.page.select_one("[name=what]")["value"]
    school.teacher("Other").post("/teacher/privacy/delete", what=key)
    assert kept(school) == {"Old"}
    school.contest(name="Later")
    school.sleep(10 * DAY_MS)
    school.teacher().open("/teacher/privacy").press("Save", days="7")
    question.press("Delete now")
    assert kept(school) == {"Later"}
    assert "already been deleted" in stale.press("Keep").text


def test_a_restore_starts_the_thirty_days_again(school, machine, old, request, tmp_path):
    machine.run_days(29)
    target = new_config(request, "sqlite", tmp_path / "new")
    on_config(school.runtime.config, "backup", tmp_path / "saved")
    on_config(target, "restore", tmp_path / "saved")
    target.clock.now = school.now
    teacher = Browser(create_migrated_app(target)).open("/sign-in")
    assert "30 days left" in teacher.press("Sign in", name="Teacher", password=PASSWORD).text


def test_a_shorter_period_deletes_nothing_by_itself(school):
    school.contest(name="Last month")
    school.sleep(31 * DAY_MS)
    fresh = school.contest(players=1, name="Today")
    teacher = school.teacher().open("/teacher/privacy").press("Save", days="30")
    assert [words(each) for each in teacher.page.select("#expired bdi")] == ["Last month"]
    assert "Days chosen here: 30." in fresh.pupil("P1").follow("Privacy").text


@pytest.mark.parametrize("days", ["", "0", "soon", "7.5", "99999"])
def test_a_wrong_period_is_explained(school, days):
    teacher = school.teacher().open("/teacher/privacy").press("Save", days=days)
    assert "Type a whole number from 7 to 3650." in teacher.text
