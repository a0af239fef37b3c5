"""The limits of docs/limits.md that no other test meets: the most is taken, one more refused."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from openpyxl import Workbook

from puzzleswiss import go, rosters
from puzzleswiss.genres.formats import Found, read_puzzles
from puzzleswiss.messages import UserError
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.final import Final
from puzzleswiss.models.school_class import Pupil
from puzzleswiss.services.bank import bank
from puzzleswiss.services.contests import enrolment
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.desk import controls, players
from puzzleswiss.services.finals import finals, schools
from puzzleswiss.services.people import accounts, classes
from tests.bank.test_bank import SUDOKU, paste
from tests.boards.club import read_entry_list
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


def grid_side(_school, side):
    [found] = read_puzzles(f"https://puzz.link/p?hitori/{side}/{side}/" + "1" * side**2)
    return isinstance(found, Found)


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
    "a board tournament's list": (posted("/teacher/boards/new"), 5_200_000),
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
    "a grid's side": (grid_side, 50),
    "a Go board's side": (go_side, 52),
    "a tournament's rounds": (board_rounds, 99),
    "a tournament's players": (board_players, 1000),
    "a rating": (rating, 3500),
    "a simulated round": (simulated_round, 3600),
}


@pytest.mark.parametrize(("is_taken", "most"), LIMITS.values(), ids=LIMITS)
def test_a_limit_is_where_the_manual_says(school, is_taken, most):
    assert is_taken(school, most)
    with suppress(UserError, go.SgfError):
        assert not is_taken(school, most + 1)
