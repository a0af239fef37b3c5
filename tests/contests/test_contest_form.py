import re

import pytest
from sqlalchemy import update

from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Puzzle
from puzzleswiss.models.final import Final, School
from puzzleswiss.services.contests import contests, enrolment, puzzles
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.desk import players
from tests.school import TestContest

HOUR = 3_600_000


@pytest.fixture
def teacher(school):
    return school.teacher()


def opened(school, teacher):
    return TestContest(school, int(teacher.path.rpartition("/")[2]))


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", " \u200b"),
        ("name", "x" * 61),
        ("round_minutes", "nan"),
        ("round_minutes", "61"),
        ("break_seconds", ""),
        ("rounds", "2.5"),
        ("rounds", "31"),
        ("size", "97"),
        ("genre", "chess"),
        ("naming", "secret"),
        ("class_id", "12345"),
        ("time_zone", "../Mars"),
        ("finish_by", "25:00"),
        ("starts", "2027-01-11T08:59"),
        ("starts", "9999-12-31T23:59"),
        ("starts", "soon"),
    ],
)
def test_a_bad_value_is_explained_beside_its_field(school, teacher, field, value):
    typed = {"name": "Winter cup", "time_zone": "UTC", field: value}
    teacher.open("/teacher/contests/new").press("Open the lobby", **typed)
    assert teacher.status == 422
    assert [note["id"] for note in teacher.page.select(".problem")] == [f"{field}-note"]
    assert teacher.page.select_one("#name")["value"] == typed["name"]
    assert school.call(contests.owned_by, school.organiser()) == []


@pytest.mark.parametrize("starts", ["2027-03-28 02:30", "2027-10-31 02:30"])
def test_a_time_that_the_clocks_skip_or_repeat_is_refused(teacher, starts):
    typed = {"starts": starts, "time_zone": "Europe/Berlin"}
    teacher.open("/teacher/contests/new").press("Open the lobby", **typed)
    assert "The clocks change" in teacher.page.select_one("#starts-note").text


def test_numbers_and_times_are_read_as_people_type_them(school, teacher):
    typed = {"round_minutes": "2,5", "starts": "2027-01-11 11:00", "time_zone": "Europe/Paris"}
    teacher.open("/teacher/contests/new").press("Open the lobby", **typed)
    contest = opened(school, teacher).state.contest
    assert (contest.round_ms, contest.starts_at) == (150_000, school.now + HOUR)


@pytest.mark.parametrize(
    ("finish_by", "rounds", "wait_ms", "expected"),
    [
        ("10:40", "", 0, 4),
        ("09:18", "", 0, 3),
        ("09:17", "", 0, 2),
        ("09:18", "6", 0, 3),
        ("09:18", "", HOUR // 2, 1),
        ("09:18", "", 72 * HOUR, 3),
        ("08:18", "", 23 * HOUR, 3),
    ],
)
def test_finish_by_drops_the_rounds_that_would_not_fit(
    school, teacher, finish_by, rounds, wait_ms, expected
):
    contest = school.contest(players=9)  # it is 09:00
    teacher.open(f"{contest.url}/settings").press(
        "Save changes", finish_by=finish_by, rounds=rounds
    )
    school.wait(wait_ms)
    assert contest.start().state.contest.rounds == expected


def test_finish_by_allows_for_a_pupil_with_extra_time(school):
    contest = school.contest(players=9, finish_by_at=school.now + 24 * 60_000)
    school.call(players.set_time_percent, contest.id, contest.player("P1").id, 200, school.act())
    assert contest.start().state.contest.rounds == 2


def test_a_copy_has_the_settings_but_no_players_or_times(school, teacher):
    original = school.contest(
        players=2,
        round_ms=120_000,
        naming="initial",
        is_rehearsal=True,
        starts_at=school.now + HOUR,
    ).start()
    assert "Rehearsal" in teacher.open("/teacher").row("Class cup").text
    state = opened(school, teacher.follow("Copy").press("Open the lobby")).state
    copy = state.contest
    assert (copy.name, copy.round_ms, copy.naming) == ("Class cup", 120_000, "initial")
    assert copy.puzzle_plan == original.state.contest.puzzle_plan
    assert not (state.players or copy.starts_at or copy.rounds or copy.is_rehearsal)
    assert school.teacher("Other").open(f"{original.url}/copy").status == 404


def test_a_copy_has_the_chosen_puzzles_only_on_request(school, teacher):
    def choose(contest_id):
        puzzles.stock(contest_id, up_to=1)
        with writing():
            db.session.execute(update(Puzzle).values(is_chosen=True))

    def texts(contest):
        return school.call(lambda: [each.text for each in contests.chosen_puzzles(contest.id)])

    original = school.contest()
    school.call(choose, original.id)
    teacher.open(f"{original.url}/settings").follow("Copy this contest").press("Open the lobby")
    assert texts(opened(school, teacher)) == []
    teacher.open(f"{original.url}/copy").press("Open the lobby", same_puzzles="on")
    assert texts(opened(school, teacher)) == texts(original) != []


def test_a_division_keeps_its_final_and_leaves_checking_in_to_the_school(school, teacher):
    def enter(contest_id):
        with changing(contest_id, school.now) as contest:
            final = Final(organiser_id=contest.organiser_id, name="County", created_at=school.now)
            db.session.add(final)
            db.session.flush()
            hill = School(final_id=final.id, name="Hill")
            db.session.add(hill)
            db.session.flush()
            contest.final_id = final.id
            enrolment.add_player(contest, "Ivy", school.now, school_id=hill.id, status="expected")

    division = school.contest(keeps_schools_apart=True)
    school.call(enter, division.id)
    teacher.open(f"{division.url}/settings").press("Save changes", round_minutes="4")
    contest = division.state.contest
    assert contest.final_id and contest.keeps_schools_apart and contest.round_ms == 240_000
    assert division.pupil("Ivy").path == "/play" and division.player("Ivy").status == "expected"


def test_saving_the_settings_keeps_a_narrowed_mix(school):
    plan = {"genres": ["tents", "akari"], "age": "10-12", "size": None, "level": None}
    contest = school.contest(puzzle_plan=plan)
    school.teacher().open(contest.url + "/settings").press("Save changes", name="Renamed")
    saved = contest.state.contest
    assert saved.name == "Renamed"
    assert PuzzlePlan.from_data(saved.puzzle_plan) == PuzzlePlan(("tents", "akari"))


def test_nicknames_keep_the_language_in_which_they_were_chosen(school, teacher):
    teacher.open("/teacher/contests/new").press("Українська").press(
        "Відкрити реєстрацію", naming="nickname"
    )
    contest = opened(school, teacher)
    teacher.press("English").follow("Settings").press("Save changes", name="Renamed")
    assert contest.state.contest.name == "Renamed"
    pupil = school.browser().open(f"/join/{contest.state.contest.code}")
    pupil.press("Join", name="Ada")
    assert re.fullmatch("[А-Яа-яЄєІіЇї]+ [А-Яа-яЄєІіЇї]+", contest.player("Ada").shown_name)


def test_numbers_and_times_are_read_as_typed_and_shown_in_the_readers_way(school, teacher):
    typed = {"round_minutes": "\u200f٢٫٥", "rounds": "۳", "finish_by": "١٤:٣٠"}
    teacher.open("/teacher/contests/new").press(
        "Open the lobby", starts="٢٠٢٧-٠١-١٢ ١٣:٠٠", **typed
    )
    teacher.follow("Settings").press("Deutsch")
    names = ("round_minutes", "rounds", "starts", "finish_by")
    shown = [teacher.page.find("input", {"name": name})["value"] for name in names]
    assert shown == ["2,5", "3", "2027-01-12T13:00", "14:30"]


@pytest.mark.parametrize(("rounds", "copied"), [(5, "5"), (None, "")])
def test_a_copy_has_the_rounds_that_the_teacher_set(school, rounds, copied):
    contest = school.contest(players=4, rounds=rounds).start()
    teacher = school.teacher().post(f"{contest.url}/last-round", number=1)
    assert contest.state.contest.rounds == 1
    assert teacher.open(f"{contest.url}/copy").page.select_one("#rounds")["value"] == copied


def test_a_stale_settings_page_saves_only_what_it_changed(school):
    contest = school.contest(starts_at=school.now + 3_600_000)
    laptop, phone = (school.teacher().open(f"{contest.url}/settings") for _ in range(2))
    phone.press("Save changes", round_minutes="2.5", rounds="4", starts="", own_copies=None)
    laptop.press("Save changes", name="Spring cup")
    saved = contest.state.contest
    assert (saved.name, saved.round_ms, saved.rounds) == ("Spring cup", 150_000, 4)
    assert (saved.starts_at, saved.own_copies) == (None, False)


def test_next_week_starts_from_the_only_class_and_its_age_style_and_zone(school, teacher):
    teacher.open("/teacher/classes/import").press("Preview", pasted="Ada Lee\nBen Roy")
    teacher.press("Save the list").open("/teacher/contests/new")
    teacher.press("Open the lobby", age="7-9", style="friendly", time_zone="Asia/Tokyo")
    teacher.open("/teacher").press("Rehearse with computer players")
    teacher.open("/teacher/contests/new").press("Open the lobby")
    state = opened(school, teacher).state
    assert len(state.players) == 2
    assert (state.contest.style, state.contest.time_zone) == ("friendly", "Asia/Tokyo")
    assert teacher.follow("Settings").page.select_one("#age [selected]")["value"] == "7-9"

    school.wait(1000)
    teacher.open("/teacher/contests/new").press("Open the lobby", class_id="")
    teacher.open("/teacher/contests/new").press("Open the lobby")
    assert opened(school, teacher).state.contest.class_id is None


def test_a_contest_is_renamed_after_its_start(school, teacher):
    contest = school.contest(players=2).start()
    teacher.open(contest.url).follow("Settings").press("Rename", name=" ")
    assert "Please type a name." in teacher.text
    teacher.press("Rename", name="Winter cup")
    assert "Winter cup" in contest.pupil("P1").reload().page.title.text


def test_finals_and_board_tournaments_enter_the_menu_once_used(school, teacher):
    def menu():
        return [link.text for link in teacher.open("/teacher").page.select("header nav a")]

    assert menu() == ["Contests", "Classes", "Puzzle bank", "Account"]
    teacher.follow("Finals").press("Make the final", name="County cup")
    assert menu()[3:] == ["Finals", "Account"]
    teacher.follow("Board tournaments").follow("New tournament").press("Make the tournament")
    assert menu()[3:] == ["Board tournaments", "Finals", "Account"]
