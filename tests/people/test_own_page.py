"""What a card opens, and for whom."""

import pytest

from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.codes import spaced
from puzzleswiss.services.desk import corrections
from puzzleswiss.services.privacy import retention
from tests.attempts.test_practice import first_cell, practise
from tests.browser import words
from tests.class_lists import codes, import_class
from tests.people.test_classes import ADA, ALAN, Lesson

PRACTICE = "/practice/sudoku?size=4"
HOUR_MS = 3_600_000


@pytest.fixture
def lesson(school):
    return Lesson(school)


def copy_of(school, browser):
    copy = school.browser()
    copy.client.set_cookie("puzzleswiss", browser.client.get_cookie("puzzleswiss").value)
    return copy


def test_the_page_learns_of_a_contest_that_opens(lesson):
    ada = lesson.types(ADA)
    assert ada.path == "/me" and "Hello, Ada" in ada.text
    poll = ada.page.select_one(".poll")["hx-get"] + "&seen="
    poll += ada.page.select_one("[name=seen]")["value"]
    assert ada.client.get(poll).status_code == 204
    lesson.contest(name="Friday")
    assert "Friday" in ada.client.get(poll).text
    assert "You are in" in ada.reload().press("Friday").text


def test_a_head_start_sets_no_best_time(lesson):
    contest = lesson.started(style="friendly", puzzle_plan=PuzzlePlan().as_data(), round_ms=60_000)
    contest.play_round({ADA: 5})
    assert contest.state.rounds[0].level == "started"
    assert not lesson.types(ADA).open("/me").page.select("#bests tbody tr")


def test_a_best_time_is_ones_own_and_goes_with_a_void(school, lesson):
    contest = lesson.started()
    contest.play_round({ADA: 5})
    [best] = lesson.types(ADA).open("/me").page.select("#bests tbody tr")
    assert "0:05" in words(best) or "5.0" in words(best)
    assert not lesson.types(ALAN).page.select("#bests tbody tr")
    school.call(corrections.void, contest.id, contest.state.rounds[0].id, school.act())
    assert not lesson.types(ADA).page.select("#bests tbody tr")


def test_practice_needs_no_contest_and_follows_the_card(lesson):
    practise(lesson.types(ADA), "3")
    assert first_cell(lesson.types(ADA).open(PRACTICE))["value"] == "3"
    assert not first_cell(lesson.types(ALAN).open(PRACTICE)).get("value")


@pytest.mark.parametrize("end", ["sign out", "new card", "next card", "a guest", "everyone out"])
def test_a_copied_cookie_ends_with_the_sign_in(school, lesson, end):
    contest = lesson.contest()
    ada = lesson.types(ADA)
    copy = copy_of(school, ada)
    assert [copy.open(path).path for path in ("/me", "/play")] == ["/me", "/play"]
    if end == "sign out":
        ada.press("Not you?").press("Yes, sign out")
    elif end == "new card":
        lesson.edit(ADA).follow("New code").press("Make a new code")
    elif end == "next card":
        ada.open("/").press("Continue", code=lesson.codes[ALAN])
    elif end == "a guest":
        ada.open(f"/join/{school.contest().state.contest.code}").press("Join", name="Kim")
    else:
        lesson.teacher.open(f"{contest.url}/sign-out").press("Sign everyone out")
    assert [copy.open(path).path for path in ("/me", "/play", "/play/poll")] == ["/"] * 3
    assert "Ada" not in ada.open("/me").text


def test_signing_out_on_one_device_leaves_the_other_playing(lesson):
    lesson.contest()
    broken, spare = lesson.types(ADA), lesson.types(ADA)
    broken.press("Not you?").press("Yes, sign out")
    assert "You are in" in spare.reload().text


def test_no_page_tells_the_next_user_the_card(lesson):
    contest, code = lesson.contest(), spaced(lesson.codes[ADA])
    ada = lesson.types(ADA)
    pages = [ada.open(path).text for path in ("/play", "/me", "/not-me")]
    lesson.types(ALAN)
    contest.start()
    assert all(code not in page for page in (*pages, ada.open("/play").text))


def test_a_page_left_open_does_not_enter_the_next_pupil(school, lesson):
    contest, _ = lesson.contest(), lesson.contest()
    device = lesson.types(ADA)
    ada_id = device.page.select_one("[name=pupil]")["value"]
    device.open("/").press("Continue", code=lesson.codes[ALAN])
    device.post("/me/enter", contest=contest.id, pupil=ada_id)
    assert contest.player(ALAN).status == contest.player(ADA).status == "expected"


def test_next_day_the_card_is_asked_for_but_an_open_puzzle_still_saves(school, lesson):
    ada = lesson.types(ADA).open(PRACTICE)
    school.wait(13 * HOUR_MS)
    ada.press("Save", **{first_cell(ada)["name"]: "2"})
    assert "Saved." in ada.text and first_cell(ada)["value"] == "2"
    assert ada.open("/me").path == "/" and "Ada" not in ada.text
    assert "Type the code on your card" in ada.text
    assert first_cell(lesson.types(ADA).open(PRACTICE))["value"] == "2"


@pytest.mark.parametrize("has_played", [False, True])
def test_practice_works_on_a_device_that_had_a_card_last_week(school, lesson, has_played):
    if has_played:
        lesson.contest()
    device = lesson.types(ADA)
    school.wait(7 * 24 * HOUR_MS)
    device.open(PRACTICE).press("Save", **{first_cell(device)["name"]: "2"})
    assert "Saved." in device.text and first_cell(device.open(PRACTICE))["value"] == "2"
    another = device.client.get(PRACTICE, headers={"HX-Request": "true"})
    assert another.headers["HX-Redirect"].startswith(PRACTICE)


def test_a_guest_who_was_vouched_for_does_not_get_the_pupils_page(school, lesson):
    contest = lesson.contest()
    guest = school.browser().open(f"/join/{contest.state.contest.code}").press("Join", name="ada")
    lesson.teacher.open(f"{contest.url}/players").press(f"Let in as {ADA}")
    assert guest.open("/me").path == "/"


def test_an_open_page_leaves_when_its_pupil_does(lesson):
    device = lesson.types(ADA)
    poll, htmx = device.page.select_one(".poll")["hx-get"], {"HX-Request": "true"}
    device.open("/").press("Continue", code=lesson.codes[ALAN])
    assert device.client.get(poll, headers=htmx).headers["HX-Redirect"] == "/me"
    lesson.edit(ALAN).follow("Erase").press("Erase")
    assert device.client.get(poll, headers=htmx).headers["HX-Redirect"] == "/"


def test_only_the_newest_sign_ins_last(lesson):
    first, second, *_ = (lesson.types(ADA) for _ in range(21))
    assert (first.reload().path, second.reload().path) == ("/", "/me")


def test_the_notice_tells_a_pupil_how_long_their_class_is_kept(school, lesson):
    school.call(retention.set_days, school.organiser(), 30)
    assert "Days chosen here: 30." in lesson.types(ADA).follow("Privacy").text


def test_a_pupil_whose_contest_is_deleted_is_told_on_their_own_page(school):
    teacher = school.teacher()
    class_id = import_class(teacher)
    contest = school.contest(class_id=class_id)
    ada = school.browser().open("/").press("Continue", code=codes(school, class_id)["Ada Lovelace"])
    teacher.post(f"{contest.url}/delete")
    assert "has been deleted" in ada.open("/play").text and ada.path == "/me"


def test_a_device_whose_card_was_replaced_is_told_once(school, lesson):
    ada = lesson.types(ADA)
    token = {"csrf_token": ada.open("/").page.select_one("[name=csrf_token]")["value"]}
    teacher = lesson.teacher.open(lesson.url)
    teacher.open(teacher.row(ADA).select("a")[-1]["href"]).follow("New code")
    teacher.press("Make a new code")
    for autosave in ("/me/homework/save", "/play/save"):
        assert ada.client.post(autosave, data=token).status_code == 401
    assert ada.open("/me").text.count("You were signed out") == 1
    assert "You were signed out" not in ada.reload().text
