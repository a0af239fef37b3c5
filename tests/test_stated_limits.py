"""Limits that no other test meets, in docs/limits.md or rarer: the most is taken, and no more."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from openpyxl import Workbook
from sqlalchemy import insert, select

from puzzleswiss import go, rosters
from puzzleswiss.config import DAY_MS
from puzzleswiss.genres import GENRES
from puzzleswiss.genres.formats import Found, read_puzzles
from puzzleswiss.genres.go.uploads import puzzle_from_problem
from puzzleswiss.messages import UserError
from puzzleswiss.models.bank import BankItem
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.final import Final, School
from puzzleswiss.models.school_class import Pupil
from puzzleswiss.rosters.reading import read_all
from puzzleswiss.services.bank import bank
from puzzleswiss.services.contests import enrolment
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.desk import controls, players
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.finals import entries, finals, schools
from puzzleswiss.services.people import accounts, classes
from puzzleswiss.web.downloads import file_stem
from tests import questions
from tests.bank.test_bank import PROBLEM, SUDOKU, paste, upload
from tests.boards.club import read_entry_list
from tests.browser import form_fields
from tests.command import puzzleswiss
from tests.school import PASSWORD


def names(count):
    return [f"Al {''.join(chr(97 + int(d)) for d in f'{n:04}').title()}" for n in range(count)]


def posted(path):
    def send(school, size):
        options = {"content_type": "application/x-www-form-urlencoded", "data": b"x" * size}
        return school.teacher().client.post(path, **options).status_code != 413

    return send


def contest_form(field, **others):
    def send(school, value):
        page = school.teacher().open("/teacher/contests/new")
        return page.press("Open the lobby", **{field: value}, **others).status == 200

    return send


def password(school, length):
    page = school.teacher(f"Teacher of {length}").open("/teacher/account")
    return page.press("Change password", old_password=PASSWORD, password="x" * length).status == 200


def edited_name(school, length):
    contest = school.contest(1)
    school.call(players.rename, contest.id, contest.player("P1").id, "x" * length, school.act())
    return contest.player("x" * length)


def contest_players(school, count):
    contest_id = school.contest(naming="typed").id
    with school.app.app_context(), changing(contest_id, school.now) as contest:
        return enrolment.add_players(contest, [{"name": n} for n in names(count)], school.now)


def added_minutes(school, minutes):
    contest = school.contest(2).start()
    round_ = contest.state.latest
    length_ms = contest.state.contest.round_ms + minutes * 60_000
    return school.call(controls.add_time, contest.id, round_.id, length_ms, school.act()) is None


def in_a_final(add):
    def fill(school, count):
        final_id = school.call(finals.create, school.organiser(), "Cup", school.now)
        return [school.call(add, final_id, name, school.now) for name in names(count)]

    return fill


def add_division(final_id, name, now):
    finals.add_division(db.session.get_one(Final, final_id), name, "7-9", "UTC", now)


def own_classes(school, count):
    who = school.organiser(f"Teacher of {count}")
    with school.app.app_context(), writing():
        return [classes.create(who, name, "", school.now) for name in names(count)]


def class_pupils(school, count):
    who, pupils = school.organiser(f"Teacher of {count}"), [Pupil(name=n) for n in names(count)]
    with school.app.app_context(), writing():
        classes.add_pupils(classes.create(who, "5B", "", school.now).id, pupils, school.now)
    return True


def days_ahead(school, days):
    starts = datetime.fromtimestamp(school.now / 1000, UTC) + timedelta(days)
    return contest_form("starts", time_zone="UTC")(school, f"{starts:%Y-%m-%dT%H:%M}")


def reason(school, length):
    contest, teacher = school.contest(2).start(), school.teacher()
    teacher.post(f"{contest.url}/rounds/{contest.state.latest.id}/void", reason="x" * length)
    return "x" * length in teacher.open(f"{contest.url}/log").text


def sign_ins(school, count):
    keys = [school.call(accounts.sign_in, school.organiser()) for _ in range(count)]
    return school.call(accounts.by_session_key, keys[0])


def refusals(school, count):
    return "is not listed" not in paste(school.teacher(), "3x3#123\n" * count).text


def puzzle_title(school, length):
    paste(school.teacher(f"Teacher of {length}"), SUDOKU).press("Save")
    who = school.organiser(f"Teacher of {length}")
    [item_id] = school.call(lambda: [item.id for item in bank.items_of(who)])
    return school.call(bank.rename, who, item_id, "x" * length) is None


def banked(school, count):
    """A teacher whose bank holds so many copies of one sudoku, and their ids."""
    teacher = paste(school.teacher(f"Teacher of {count}"), SUDOKU).press("Save")
    with school.app.app_context(), writing():
        first = db.session.execute(select(BankItem.__table__).order_by(-BankItem.id)).first()
        ids = range(first.id + 1, first.id + count)
        copies = [first._asdict() | {"id": n, "digest": str(n)} for n in ids]
        db.session.execute(insert(BankItem.__table__), copies)
    return teacher, [first.id, *ids]


def bank_puzzles(school, count):
    teacher, _ids = banked(school, count - 1)
    teacher.open("/teacher/bank/add").press("Preview", text="1234..1..1..4..1")
    return "1 puzzle was saved" in teacher.press("Save").text


def worksheet(school, count):
    teacher, ids = banked(school, count)
    teacher.open("/teacher/worksheets/bank?" + "&".join(f"item={n}" for n in ids))
    return len(teacher.page.select(".answers .board")) == count


def file_name(school, length):
    return "x" * length in upload(school.teacher(), "x" * length, SUDOKU).text


def search(school, length):
    teacher = school.teacher().open(f"{school.contest(51).url}/players?q={'x' * length}")
    return teacher.page.find("input", value="x" * length)


def question(field, typed):
    return lambda school, n: questions.add(school.teacher(), **{field: typed(n)}).status == 200


def question_sheet(_school, size):
    return read_all(
        (b"Two?,2" + b" " * 993 + b"\n") * 5000 + b" " * (size - 5_000_000), "", "en", True
    )


def go_problem(**typed):
    return puzzle_from_problem(go.find_problems(go.parse(PROBLEM))[0], **typed)


def go_aim(school, length):
    teacher = paste(school.teacher(), PROBLEM)
    item_id = re.search(r"item-(\d+)", str(teacher.page))[1]
    page = teacher.open(f"/teacher/bank/{item_id}/answer")
    return page.press("Confirm the answer", aim="x" * length).status == 200


def stored_go_problem(_school, length):
    return GENRES["go"].parse(GENRES["go"].dump(go_problem()).ljust(length))


def is_read(link):
    return lambda _school, n: isinstance(read_puzzles(f"https://puzz.link/p?{link(n)}")[0], Found)


def fleet(ships):
    return f"battleship/20/20/{'g' * 40}{'z' * 20}/{len(ships)}/{'/'.join(ships)}"


def ship(length):
    return f"{length:x}1" + "v" * (length // 5) + "_gosu"[length % 5].strip("_")


def pupils_at_once(school, count):
    """Without Save, so the smaller limit of one class is not met."""
    teacher = school.teacher().open("/teacher/classes/import")
    posted = form_fields(teacher.page.main.form) | {"pasted": "\n".join(names(count))}
    reply = teacher.client.post("/teacher/classes/import", data=posted)
    return b"Import at most" not in reply.data and b"Al Ejjj" in reply.data


def new_school(school):
    final_id = school.call(finals.create, school.organiser(), "Cup", school.now)
    name = f"School {len(school.call(schools.of_final, final_id))}"
    return final_id, school.call(lambda: schools.add(final_id, name).id), name


def school_pupils(school, count):
    final_id, school_id, name = new_school(school)
    with school.app.app_context():
        add_division(final_id, name, school.now)
        own, division = db.session.get(School, school_id), finals.division_ids(final_id)[-1]
        return entries.enter(own, division, list(map(entries.Entry, names(count))), school.now)


def counted_pupils(school, count):
    page = school.teacher().open(f"/teacher/finals/{new_school(school)[0]}/setup")
    return page.press("Save", counted=count).status == 200


def school_invitation(school, days):
    with school.app.app_context(), suppress(NotFound):
        token = schools.invite(db.session.get(School, new_school(school)[1]), school.now)
        return schools.invited(token, school.now + days * DAY_MS - 1)


def listed_name(_school, length):
    return len(rosters.read_roster(f"Name\nAl Day\n{'x' * length}").pupils) == 2


def row_columns(_school, count):
    return rosters.read_table("Name," * count + "\n" + "Al," * count).width == count


def cell_length(_school, length):
    return rosters.read_table("Name\n" + "x" * length).rows[1] == ("x" * length,)


def sheets(_school, count):
    book, file = Workbook(), BytesIO()
    book.active.append(["Al Day"])
    for _ in range(count - 1):
        book.create_sheet()
    book.save(file)
    return rosters.read_roster(file.getvalue())


def go_side(_school, side):
    return go.parse(f"(;SZ[{side}])")


def board_rounds(school, count):
    page = school.teacher().open("/teacher/boards").follow("New tournament")
    return page.press("Make the tournament", rounds=count).status == 200


def board_players(_school, count):
    return read_entry_list("\n".join(["Name", *names(count)]))


def rating(_school, value):
    return read_entry_list(f"Name,Rating\nAl Day,{value}")


def simulated_round(_school, seconds):
    """One player is refused too, but only after the seconds, so nothing is played."""
    said = puzzleswiss("simulate", "--round-seconds", seconds, "--players", 1).output
    return "'--players'" in said


LIMITS = {
    "a puzzle's form": (posted("/practice/check"), 300_000),
    "puzzles added at once": (posted("/teacher/bank/add"), 10_000_000),
    "a board tournament's list": (posted("/teacher/boards/new"), 25_000_000),
    "any upload": (posted("/teacher/classes/import"), 25_000_000),
    "a break": (contest_form("break_seconds"), 1800),
    "a start ahead": (days_ahead, 366),
    "a reason": (reason, 200),
    "a teacher's devices": (sign_ins, 50),
    "refusals listed": (refusals, 200),
    "a puzzle's title": (puzzle_title, 160),
    "a password": (password, 200),
    "an edited name": (edited_name, 110),
    "players in a contest": (contest_players, 5000),
    "time added": (added_minutes, 60),
    "divisions": (in_a_final(add_division), 12),
    "schools": (in_a_final(lambda final_id, name, _now: schools.add(final_id, name)), 200),
    "classes": (own_classes, 500),
    "pupils in a class": (class_pupils, 2000),
    "a name in a list": (listed_name, 100),
    "columns": (row_columns, 100),
    "a cell": (cell_length, 300),
    "sheets": (sheets, 100),
    "a grid's side": (is_read(lambda n: f"hitori/{n}/{n}/" + "1" * n**2), 50),
    "stars in a row": (is_read(lambda n: f"starbattle/4/4/{n}/he08mo"), 3),
    "a fleet": (is_read(lambda n: fleet([ship(1)] * n)), 99),
    "a ship": (is_read(lambda n: fleet([ship(n)])), 10),
    "puzzles in a bank": (bank_puzzles, 10_000),
    "a worksheet": (worksheet, 50),
    "a file's name": (file_name, 80),
    "a download's name": (lambda _school, n: len(file_stem("x" * n)) == n, 80),
    "a search": (search, 100),
    "a picture's description": (question("description", lambda n: "x" * n), 500),
    "an answer": (question("answers", lambda n: "x" * n), 100),
    "a sheet of questions": (question_sheet, 5_000_000),
    "a Go problem's aim": (go_aim, 80),
    "right lines": (lambda _school, n: go_problem(lines="A4\n" * n), 2000),
    "a stored Go problem": (stored_go_problem, 2_000_000),
    "a Go problem's answer": (posted("/teacher/bank/1/answer"), 2_000_000),
    "a TRF file's preview": (posted("/teacher/boards/trf"), 10_000_000),
    "pupils in one import": (pupils_at_once, 5000),
    "a school's pupils": (school_pupils, 1000),
    "pupils who count": (counted_pupils, 100),
    "a school's invitation": (school_invitation, 30),
    "a Go board's side": (go_side, 52),
    "a tournament's rounds": (board_rounds, 99),
    "a tournament's players": (board_players, 1000),
    "a rating": (rating, 3500),
    "a simulated round": (simulated_round, 3600),
}


@pytest.mark.parametrize(("is_taken", "most"), LIMITS.values(), ids=LIMITS)
def test_a_limit_is_where_it_should_be(school, is_taken, most):
    assert is_taken(school, most)
    with suppress(UserError, go.SgfError):
        assert not is_taken(school, most + 1)
