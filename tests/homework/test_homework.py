"""Homework, from setting it to deleting it, through the pages and without script."""

import csv
import io
from datetime import UTC, datetime, timedelta
from random import Random

import pytest
from sqlalchemy import func, select

from puzzleswiss.config import DAY_MS
from puzzleswiss.genres.kinds import KINDS, fingerprint
from puzzleswiss.models.attempt import Attempt
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.services.attempts import practice
from puzzleswiss.services.bank import bank
from puzzleswiss.services.contests import supply
from puzzleswiss.services.homework import setting, sheets, solving
from puzzleswiss.services.people import classes, merging, moving
from puzzleswiss.services.privacy import erasure, personal_data, retention
from puzzleswiss.worker.jobs import stock
from tests import questions
from tests.browser import form_fields, words
from tests.class_lists import codes, import_class
from tests.solving import pooled, solve, work_off

ADA, BEN, MINUTE = "Ada Lovelace", "Ben Okafor", 60_000
SMALL = {"genre": "sudoku", "size": "4", "level": "easy"}


class Form5B:
    def __init__(self, school):
        self.school, self.teacher = school, school.teacher()
        self.class_id = import_class(self.teacher, f"{ADA}\n{BEN}")

    def day(self, ahead):
        return f"{datetime.fromtimestamp(self.school.now / 1000, UTC) + timedelta(ahead):%Y-%m-%d}"

    def set(self, **fields):
        self.teacher.open(f"/teacher/classes/{self.class_id}").follow("Homework")
        self.teacher.follow("Set homework")
        return self.send(**SMALL | {"count": "2"} | fields)

    def send(self, **fields):
        self.teacher.press("Set homework", **{"due": self.day(2), "time_zone": "UTC"} | fields)
        if self.teacher.status == 200:
            self.url = self.teacher.path
            self.id = int(self.url.rpartition("/")[2])
            work_off(self.school, stock)
        return self.teacher

    def pupil_id(self, name):
        pupils = self.school.call(lambda: {p.name: p.id for p in classes.pupils_of(self.class_id)})
        return pupils[name]

    def card(self, name):
        code = codes(self.school, self.class_id)[name]
        return self.school.browser().open("/").press("Continue", code=code)

    def opens(self, name, number=1):
        return self.card(name).open(f"/me/homework/{self.id}/{number}")

    def task(self, name, number=1):
        pupil_id = self.pupil_id(name)
        return self.school.call(lambda: solving.task_of(sheets.one(self.id, pupil_id), number))

    def solves(self, name, number=1, ms=MINUTE):
        browser, task = self.opens(name, number), self.task(name, number)
        self.school.sleep(ms)
        return solve(browser, task.genre, task.puzzle)

    def row(self, name):
        return words(self.teacher.open(self.url).row(name))

    def count(self, table):
        return self.school.call(lambda: db.session.scalar(select(func.count()).select_from(table)))


@pytest.fixture
def group(school):
    return Form5B(school)


def free_cell(browser):
    return browser.page.select_one("form[data-attempt] input[name^=c]:not([type=hidden])")


def test_new_homework_is_for_the_age_of_the_classs_last_contest(group):
    def age(query):
        return group.teacher.open(f"/teacher/homework/new{query}").page.select_one(
            "#age [selected]"
        )

    group.teacher.open("/teacher/contests/new").press("Open the lobby", age="7-9")
    assert (age(f"?class_id={group.class_id}")["value"], age("")["value"]) == ("7-9", "10-12")


def test_work_goes_on_across_days_and_devices_and_only_time_spent_counts(school, group):
    group.set()
    ada = group.card(ADA).follow("Start")
    school.sleep(2 * MINUTE)
    ada.press("Save", **{free_cell(ada)["name"]: "3"})
    school.sleep(DAY_MS)
    assert free_cell(group.card(ADA).follow("Carry on"))["value"] == "3"
    assert not free_cell(group.opens(BEN)).get("value")
    assert group.solves(ADA).follow("Next puzzle").path.endswith("/2")
    assert group.row(ADA) == f"{ADA} Started 1/2 3:00 0"
    assert "Your homework is done." in group.solves(ADA, 2).text
    assert group.row(ADA) == f"{ADA} Done 2/2 4:00 0"
    assert "Not started" in group.row(BEN) and "Finished: 1 of 2" in group.teacher.text
    assert len(group.teacher.follow(ADA).page.select(".shelf .state.good")) == 2


def test_a_page_left_open_overnight_answers_its_check(school, group):
    group.set()
    assert "You solved it!" in group.solves(ADA, ms=DAY_MS).text


def test_the_teacher_sees_mistakes_ringed_but_not_empty_cells(group):
    group.set(count="1")
    ada, task = group.opens(ADA), group.task(ADA)
    cell = free_cell(ada)["name"]
    right = int(task.genre.solution(task.puzzle)[int(cell[1:])])
    for typed in (right, right % 4 + 1):
        ada.press("Save", **{cell: typed})
        assert ("Mistakes" in group.teacher.open(group.url).follow(ADA).text) == (typed != right)


def test_a_go_problem_is_played_move_by_move(group):
    group.set(genre="go", size="", count="1")
    group.opens(ADA).press("Save")
    assert group.teacher.open(group.url).follow(ADA).page.select(".board")
    assert "Your homework is done." in group.solves(ADA).text


def test_a_tab_that_was_left_open_adds_little(school, group):
    group.set()
    ada = group.opens(ADA)
    fields, cell = form_fields(ada.page.select_one("[data-attempt]")), free_cell(ada)["name"]
    for wait, is_edit in ((MINUTE, True), (DAY_MS, False), (MINUTE, True), (DAY_MS, True)):
        school.sleep(wait)
        edits = {cell: "2", "edits": f"{cell}:{school.now}" if is_edit else ""}
        assert ada.client.post("/me/homework/save", data=fields | edits).status_code == 200
    assert "7:00" in group.row(ADA)


def test_late_work_is_taken_and_a_new_date_mends_it(school, group):
    group.set(count="1", due=group.day(0))
    school.sleep(DAY_MS)
    assert "you can still do it" in group.card(ADA).text
    group.solves(ADA)
    assert "Finished late" in group.row(ADA)
    group.teacher.press("Save", name="Old one")  # its date has passed, and may stay
    assert "Old one" in group.card(BEN).text
    group.teacher.press("Save", due=group.day(1))
    assert "Done" in group.row(ADA)


@pytest.mark.parametrize(
    "wrong", [{"due": -1}, {"due": 367}, {"due": "soon"}, {"count": "21"}, {"class_id": ""}]
)
def test_a_refusal_keeps_what_was_typed(group, wrong):
    wrong = {key: group.day(each) if type(each) is int else each for key, each in wrong.items()}
    page = group.set(name="Week 3", **wrong).page
    assert page.select_one(f"#{next(iter(wrong))}-note.problem")
    assert page.select_one("#name")["value"] == "Week 3"


def test_a_class_holds_only_so_much(group, monkeypatch):
    monkeypatch.setattr(setting, "MAX_PER_CLASS", 1)
    assert group.set().status == 200
    assert "too much homework" in group.set().text


def test_hints_are_counted_and_off_means_off(school, group):
    group.set()
    assert group.opens(ADA).press("Hint").page.select("#advice")
    assert group.row(ADA).endswith(" 1")
    group.teacher.press("Save", has_hints=None)
    ben = group.opens(BEN)
    assert not ben.page.select("[name=hint], [name=solution], #coach")
    for button in ({"hint": "0.0"}, {"solution": "1"}):
        assert not ben.press("Save", **button).page.select("#advice, #steps")
    assert group.row(BEN).endswith(" 0")


@pytest.mark.both_databases
def test_practice_does_not_offer_what_is_set_without_hints(school, group, monkeypatch):
    kind = KINDS["sudoku-4-easy"]
    ada = group.card(ADA).open("/practice/sudoku?size=4&level=easy")
    shown, [text] = ada.page.select_one("[data-attempt]"), school.call(supply._texts, kind).values()
    with monkeypatch.context() as patch:
        patch.setattr(supply, "make", lambda *_: text)
        group.set(count="1", has_hints=None)
    assert not ada.press("See the solution").page.select("#steps")
    assert ada.page.select_one("[data-attempt]")["data-attempt"] != shown["data-attempt"]
    assert len(pooled(school, kind)) == 2


def test_without_hints_no_picture_is_set_that_a_visitor_could_look_up(group):
    kind = next(k for k in KINDS.values() if k.pictures(Random(1)))
    group.set(genre=kind.genre, size=kind.size, level=kind.level, count="1", has_hints=None)
    task = group.task(ADA)
    drawn = {fingerprint(kind.genre, task.genre.dump(p)) for p in task.genre.pictures(*kind[1:])}
    assert drawn and fingerprint(kind.genre, task.genre.dump(task.puzzle)) not in drawn


@pytest.mark.both_databases
def test_each_pupil_gets_their_own_level_and_keeps_it(group):
    group.set(count="3")
    for number in (1, 2, 3):
        group.solves(ADA, number, ms=15 * MINUTE)
    group.set(count="1", size="6", is_own_level="y")
    assert "4×4" in group.row(ADA) and "6×6" in group.row(BEN)
    group.solves(BEN, ms=1000)
    assert "Done Sudoku · 6×6" in group.row(BEN)


def test_a_question_follows_an_edit_and_outlasts_the_bank(school, group):
    questions.add(group.teacher)
    [item] = school.call(lambda: [each.id for each in bank.items_of(school.organiser())])
    group.teacher.open("/teacher/bank").press("Set homework", item=item)
    group.send()
    ada = group.opens(ADA).press("Check", c0="<seven>")
    group.opens(BEN).press("Check", c0="eight")
    assert "Not right yet" in ada.text and questions.ANSWER not in ada.response.text
    assert "<seven>" in group.teacher.open(group.url).follow(ADA).text
    group.teacher.open("/teacher/bank").follow("Edit the question").press("Save", answers="<seven>")
    school.call(bank.remove, school.organiser(), [item])
    school.call(practice.tidy, school.now)
    assert " Done 1/1 " in group.row(ADA) and " Started 0/1 " in group.row(BEN)
    assert "Your homework is done." in ada.reload().text
    assert questions.TEXT in group.opens(BEN).text


@pytest.mark.both_databases
def test_pupils_come_and_go(school, group):
    group.set(due=group.day(0))
    school.call(classes.add_pupil, group.class_id, "Cleo", school.now)
    assert "My homework" in group.card("Cleo").text
    group.solves(ADA)
    ada, ada_id, last = group.opens(ADA, 2), group.pupil_id(ADA), group.task(ADA, 2)
    teachers_view = group.teacher.open(group.url).follow(ADA).path
    other = school.call(moving.move, group.class_id, [ada_id], "6B", school.now, stay=False)
    assert "You have changed class" in ada.press("Save", **{free_cell(ada)["name"]: "3"}).text
    assert free_cell(ada.reload())["value"] == "3"
    form, script = ada.page.select_one("form[data-attempt]"), {"HX-Request": "true"}
    wrong = ada.client.post(form["action"], data=form_fields(form), headers=script).text
    assert "You have changed class" in wrong and "still empty" in wrong
    assert "You solved it!" in solve(ada.reload(), last.genre, last.puzzle).text
    assert "My homework" not in ada.follow("My page").text
    assert ADA not in group.teacher.open(group.url).text
    assert group.teacher.open(teachers_view).status == 404
    school.call(moving.move, other, [ada_id], group.class_id, school.now, stay=False)
    assert "2/2" in group.row(ADA)
    school.sleep(DAY_MS)
    school.call(classes.add_pupil, group.class_id, "Dev", school.now)
    assert "My homework" not in group.card("Dev").text and "My homework" in group.card(BEN).text
    school.call(moving.set_archived, group.class_id, True, school.now)
    assert "My homework" not in group.card(BEN).text and "2/2" in group.row(ADA)


@pytest.mark.both_databases
def test_merging_keeps_the_work_that_got_further(school, group):
    group.set()
    group.opens(ADA).press("Save")
    group.solves(ADA, 2)
    group.solves(BEN)
    school.call(merging.merge, group.pupil_id(ADA), group.pupil_id(BEN), school.act())
    assert group.row(ADA) == f"{ADA} Done 2/2 2:00 0"
    assert "You solved it!" in group.opens(ADA).text


def test_merging_prefers_a_fuller_grid_to_a_longer_stare(school, group):
    group.set()
    ada, ben = group.opens(ADA), group.opens(BEN)
    ben.press("Save", **{free_cell(ben)["name"]: "3"})
    school.sleep(MINUTE)
    ada.press("Save")
    school.call(merging.merge, group.pupil_id(ADA), group.pupil_id(BEN), school.act())
    assert free_cell(group.opens(ADA))["value"] == "3"


@pytest.mark.parametrize("is_kept", [False, True])
@pytest.mark.parametrize("has_begun", [False, True])
def test_a_page_that_is_open_during_a_merge_goes_on(school, group, is_kept, has_begun):
    group.set()
    page, other, task = group.opens(ADA), group.opens(BEN), group.task(ADA, 1)
    if has_begun:
        page.press("Save", **{free_cell(page)["name"]: "3"})
    school.sleep(MINUTE)
    other.press("Save", **{free_cell(other)["name"]: "1"})
    ids = [group.pupil_id(ADA), group.pupil_id(BEN)]
    school.call(merging.merge, *(ids if is_kept else ids[::-1]), school.act())
    school.sleep(MINUTE)
    assert free_cell(page.press("Save", **{free_cell(page)["name"]: "2"}))["value"] == "2"
    assert free_cell(other.reload())["value"] == "2"
    assert "You solved it!" in solve(page, task.genre, task.puzzle).text
    assert "1/2" in group.row(ADA if is_kept else BEN)


def test_a_page_left_open_by_a_classmate_changes_nothing(group):
    group.set()
    fields = form_fields(group.opens(ADA).page.select_one("[data-attempt]"))
    del fields["csrf_token"]
    assert group.card(BEN).post("/me/homework/check", **fields).status == 409
    assert group.count(Attempt) == 0


def test_deleting_a_pupil_says_that_their_homework_goes(school, group):
    page, ada = f"/teacher/classes/pupils/{group.pupil_id(ADA)}/delete", group.pupil_id(ADA)
    assert "homework and practice for good" in group.teacher.open(page).text
    school.call(moving.move, group.class_id, [ada], "Club", school.now, stay=True)
    assert "for good" not in group.teacher.open(page).text


def test_the_download_keeps_names_as_text(school, group):
    school.call(classes.add_pupil, group.class_id, "=Eve", school.now)
    group.set(count="1")
    group.solves(ADA, ms=MINUTE - 400)
    assert "1:00" in group.row(ADA)
    text = group.teacher.open(group.url).follow("CSV").response.text
    ada, _, eve = csv.DictReader(io.StringIO(text.lstrip("\ufeff")))
    assert (ada["Status"], ada["Seconds"], ada["Puzzle 1: Solved"]) == ("Done", "60", "1")
    assert (eve["Name"], eve["Status"]) == ("'=Eve", "Not started")


def test_export_retention_erasure_and_deleting(school, group):
    group.set(due=group.day(300))
    group.solves(ADA)
    group.solves(BEN)
    owner, ada = school.organiser(), group.pupil_id(ADA)
    data = school.call(lambda: personal_data.export(personal_data.as_pupil(owner, ada)))
    assert data["homework"][0]["work"][0]["spent_ms"] == MINUTE and data["practice"] == []
    report = group.teacher.open(f"/teacher/pupils/{ada}/report").text
    assert f"Level {data['pupil']['level']}" in report and data["pupil"]["stars"] == {"sudoku": 1}
    assert school.call(retention.expired, owner, school.now + 600 * DAY_MS) == []
    act, ben = school.act(), group.opens(BEN, 2)
    school.call(lambda: erasure.erase(personal_data.as_pupil(owner, ada), act))
    assert group.count(Attempt) == 1
    assert (
        "No homework yet" in group.teacher.open(group.url).follow("Delete").press("Delete it").text
    )
    assert "This homework has been deleted" in ben.press("Save").text
    assert group.count(Attempt) == group.count(Puzzle) == 0


@pytest.mark.parametrize(
    ("host", "is_warned"),
    [("192.168.1.5:8000", True), ("laptop.local", True), ("puzzles.example.org", False)],
)
def test_it_says_when_home_is_out_of_reach(school, host, is_warned):
    with school.app.test_request_context(base_url=f"http://{host}"):
        note = school.app.jinja_env.get_template("homework/_parts.html").module.reach()
    assert ("cannot do this at home" in note) == is_warned and host in note


def test_coming_for_homework_is_not_being_present_in_an_open_lobby(school, group):
    group.set(count="1")
    group.solves(BEN)
    contest = school.contest(class_id=group.class_id)
    ada = group.card(ADA)
    assert "My homework" in ada.text and contest.player(ADA).status == "expected"
    assert "You are in" in group.card(BEN).text  # he has done his
    assert "You are in" in ada.press("Class cup").text and "You are in" in group.card(ADA).text
    ada.press("Leave this contest").press("Yes, leave")
    door = school.browser().open(f"/join/{contest.state.contest.code}")
    assert "You are in" in door.press("Continue", code=contest.player(ADA).code).text


def test_a_check_on_deleted_homework_says_so(group):
    group.set()
    ada = group.opens(ADA)
    form = ada.page.select_one("form[data-attempt]")
    group.teacher.open(group.url).follow("Delete").press("Delete it")
    reply = ada.client.post(form["action"], data=form_fields(form), headers={"HX-Request": "true"})
    assert "This homework has been deleted" in ada.open(reply.headers["HX-Redirect"]).text
    assert "This homework has been deleted" in ada.open(f"/me/homework/{group.id}/1").text
