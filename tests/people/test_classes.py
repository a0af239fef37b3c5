"""A class from contest to contest: its pupils, their cards and their places."""

import pytest

from puzzleswiss.config import DAY_MS
from puzzleswiss.models.base import db
from puzzleswiss.models.school_class import SchoolClass
from puzzleswiss.services.codes import spaced
from puzzleswiss.services.people import classes, moving
from puzzleswiss.services.privacy import retention
from tests.browser import form_fields, words
from tests.class_lists import codes, import_class

ADA, ALAN = "Ada Lovelace", "Alan Turing"


class Lesson:
    def __init__(self, school):
        self.school = school
        self.teacher = school.teacher()
        self.id = import_class(self.teacher)
        self.url = f"/teacher/classes/{self.id}"
        self.codes = codes(school, self.id)

    def contest(self, **settings):
        return self.school.contest(class_id=self.id, **settings)

    def types(self, name):
        return (
            self.school.browser().open("/").press("Continue", code=spaced(self.codes[name]).lower())
        )

    def edit(self, name):
        return self.teacher.open(self.teacher.open(self.url).row(name).select("a")[-1]["href"])

    def started(self, **settings):
        contest = self.contest(**settings)
        self.types(ADA), self.types(ALAN)
        return contest.start()


@pytest.fixture
def lesson(school):
    return Lesson(school)


def statuses(contest):
    return {player.name: player.status for player in contest.state.players.values()}


def test_cards_show_each_name_with_its_code_and_a_qr_code(lesson):
    cards = lesson.teacher.follow("Login cards").page.select(".login-cards li")
    assert len(cards) == 4
    for card, (name, code) in zip(cards, lesson.codes.items(), strict=True):
        assert name in card.text and spaced(code) in card.text and card.select("img.qr")
    assert len(lesson.edit(ADA).follow("Print the card").page.select(".login-cards li")) == 1


def test_scanning_a_card_only_asks_until_the_pupil_says_yes(school, lesson):
    contest = lesson.contest()
    ada = school.browser().open(f"/card/{lesson.codes[ADA]}")
    assert set(statuses(contest).values()) == {"expected"}
    assert "You are in" in ada.press(f"I am {ADA}").text
    assert statuses(contest)[ADA] == "playing" and statuses(contest)[ALAN] == "expected"
    ada.press("Leave this contest").press("Yes, leave")
    assert statuses(contest)[ADA] == "expected"


def test_one_card_lasts_from_contest_to_contest(school, lesson):
    assert "No contest is open for you" in lesson.types(ADA).text
    lesson.started().play_round({ADA: 5})
    ada = lesson.types(ADA).press("See my last contest")
    assert "Your place: 1 of 2" in ada.text
    assert "Back to the contest" not in ada.follow("My page").text
    assert "See my last" not in lesson.types("Grace Hopper").text
    second = lesson.contest()
    assert "You are in" in lesson.types(ADA).text and statuses(second)[ADA] == "playing"


def test_with_two_open_contests_the_pupil_chooses(lesson):
    older, newer = lesson.contest(name="Monday"), lesson.contest(name="Friday")
    assert "Which contest" in lesson.types(ADA).text
    lesson.types(ADA).press("Friday")
    assert (statuses(older)[ADA], statuses(newer)[ADA]) == ("expected", "playing")


def test_last_weeks_unfinished_contest_is_not_taken_for_todays(school, lesson):
    old = lesson.started()
    ada = lesson.types(ADA)
    lesson.teacher.open(old.url).press("Pause")
    school.wait(7 * DAY_MS)
    new = lesson.contest()
    assert "Back to the contest" not in ada.open("/").press("Continue", code=lesson.codes[ADA]).text
    ways = [words(way) for way in ada.page.select(".way-in")]
    assert "18" in ways[0] and "Paused" not in ways[0] and "11" in ways[1] and "Paused" in ways[1]
    alan = school.browser().open("/").press("Continue", code=new.state.contest.code)
    assert "You are in" in alan.press("Continue", code=lesson.codes[ALAN]).text
    assert statuses(new)[ALAN] == "playing"


def test_a_pupil_who_comes_after_the_start_waits_to_be_let_in(lesson):
    contest = lesson.started()
    assert "only if your teacher" in lesson.types("Grace Hopper").text
    assert statuses(contest)["Grace Hopper"] == "late" and len(contest.table()) == 2


def test_in_a_locked_lobby_even_a_listed_pupil_waits_to_be_let_in(lesson):
    contest = lesson.contest()
    lesson.teacher.open(f"{contest.url}/players").press("Lock the lobby")
    ada = lesson.types(ADA)
    assert "Nearly in" in ada.text
    lesson.teacher.reload().press("Let in")
    assert "You are in" in ada.reload().text


def test_a_new_code_ends_the_old_one_and_its_sign_ins(school, lesson):
    contest = lesson.contest()
    thief = lesson.types(ADA)
    question = lesson.edit(ADA).follow("New code").path
    lesson.teacher.press("Make a new code")
    new_code = codes(school, lesson.id)[ADA]
    lesson.teacher.post(question, old_code=lesson.codes[ADA])  # a second press
    assert codes(school, lesson.id)[ADA] == new_code == contest.player(ADA).code
    assert "Type your code" in thief.reload().text
    assert "We do not know that code" in lesson.types(ADA).text
    assert "You are in" in contest.pupil(ADA).text


def test_guessing_at_cards_is_throttled(school, lesson):
    guesser = school.browser()
    assert [guesser.open("/card/CCCCCCCCC").status for _ in range(11)] == [404] * 10 + [429]
    assert guesser.open(f"/card/{lesson.codes[ADA]}").status == 429


def test_the_contest_code_gives_nobody_a_classmates_place_or_name(school, lesson):
    contest = lesson.contest(naming="nickname")
    guest = school.browser().open(f"/join/{contest.state.contest.code}")
    assert "Type the code on your card" in guest.text and "Ada" not in guest.text
    assert "Nearly in" in guest.press("Join", name=ADA).text and "Ada" not in guest.text
    assert statuses(contest)[ADA] == "expected"


def test_the_teacher_can_vouch_for_a_pupil_without_a_card(school, lesson):
    contest = lesson.contest()
    pupil_id = contest.player(ADA).pupil_id
    guest = school.browser().open(f"/join/{contest.state.contest.code}").press("Join", name="ada")
    lesson.teacher.open(f"{contest.url}/players").press(f"Let in as {ADA}")
    assert "You are in, Ada L." in guest.reload().text
    assert spaced(lesson.codes[ADA]) not in guest.text
    assert len(statuses(contest)) == 4 and contest.player(ADA).pupil_id == pupil_id
    assert "You are in, Ada L." in lesson.types(ADA).text


def test_the_live_tab_shows_who_waits_in_the_lobby(school, lesson):
    contest = lesson.contest()
    guest = school.browser().open(f"/join/{contest.state.contest.code}").press("Join", name="ada")
    assert "Waiting to be let in" in lesson.teacher.open(contest.url).text
    assert "Waiting to be let in" not in lesson.teacher.press(f"Let in as {ADA}").text
    assert "You are in, Ada L." in guest.reload().text


def test_an_empty_lobby_warns_that_no_class_is_chosen(school, lesson):
    warning = "No class is chosen"
    assert warning in lesson.teacher.open(school.contest().url).text
    assert warning not in lesson.teacher.open(lesson.contest().url).text
    classless = school.contest(organiser="Host")
    assert warning not in school.teacher("Host").open(classless.url).text


def test_changes_to_the_class_reach_its_open_contest(lesson):
    contest = lesson.started(naming="initial")
    teacher = lesson.teacher.open(lesson.url).press("Add", name="Ivy Wu")
    assert "Ivy Wu is already taken" in teacher.press("Add", name="Ivy Wu").text
    lesson.edit(ADA).press("Save changes", name="Ada King", time_percent="150")
    for name in (ALAN, "Emmy Noether"):
        lesson.edit(name).follow("Delete from the class").press("Delete from the class")
    assert statuses(contest) == {
        "Ada King": "playing",
        ALAN: "withdrawn",
        "Grace Hopper": "expected",
        "Ivy Wu": "expected",
    }
    ada = contest.player("Ada King")
    assert (ada.shown_name, ada.time_percent) == ("Ada K.", 150)


def test_a_deleted_pupils_card_opens_none_of_their_contests(school, lesson):
    contest = lesson.started()
    lesson.edit(ADA).follow("Delete from the class").press("Delete from the class")
    assert school.browser().open(f"/card/{lesson.codes[ADA]}").status == 404
    assert contest.pupil(ADA).path == "/play"


def test_a_deleted_pupil_is_paired_no_more_until_the_teacher_puts_it_right(school, lesson):
    contest = lesson.contest()
    for name in lesson.codes:
        lesson.types(name)
    contest.start().play_round({ADA: 5})
    contest.wait_for_close()
    ada = contest.player(ADA).id
    lesson.edit(ADA).follow("Delete from the class").press("Delete from the class")
    assert len(contest.state.latest.seats) == 3 and ada not in contest.state.latest.seats

    lesson.teacher.press("Add", name=ADA)
    *_, again = school.call(lambda: [pupil.id for pupil in classes.pupils_of(lesson.id)])
    lesson.teacher.open(f"{contest.url}/players/{ada}/link").press("Save changes", other=again)
    lesson.teacher.open(f"{contest.url}/players/{ada}").press("Bring back")
    assert ada in contest.state.latest.seats and len(contest.state.players) == 4
    lesson.codes = codes(school, lesson.id)
    assert lesson.types(ADA).path == "/play" and contest.table()[0][:3] == (1, ADA, 2)


def test_extra_time_given_in_one_contest_reaches_the_others(lesson):
    open_already, contest = lesson.contest(), lesson.contest()
    lesson.teacher.open(f"{contest.url}/players/{contest.player(ADA).id}")
    lesson.teacher.press("Save changes", time_percent="125")
    assert lesson.contest().player(ADA).time_percent == 125
    assert [open_already.player(name).time_percent for name in (ADA, ALAN)] == [125, 100]


def test_changing_who_plays_before_the_start(lesson):
    other_id = import_class(lesson.teacher, "Tom Berg", "6C")
    contest = lesson.contest()
    lesson.types(ADA)
    lesson.teacher.open(f"{contest.url}/settings").press("Save changes", class_id="")
    assert statuses(contest) == {ADA: "playing"}
    lesson.teacher.follow("Settings").press("Save changes", class_id=lesson.id)
    assert len(statuses(contest)) == 4
    lesson.teacher.follow("Settings").press("Save changes", class_id=other_id, naming="initial")
    assert [player.shown_name for player in contest.state.players.values()] == ["Tom B."]


def test_a_deleted_class_leaves_results_but_not_the_absent(lesson):
    contest = lesson.started()
    contest.play_round({ADA: 5})
    lesson.teacher.open(lesson.url).follow("Delete this class").press("Delete it")
    assert lesson.teacher.open(lesson.url).status == 404
    assert contest.table() == [(1, ADA, 2, 0), (2, ALAN, 0, 2)]
    assert len(statuses(contest)) == 2 and contest.state.contest.class_id is None


@pytest.mark.both_databases
def test_a_class_is_deleted_only_after_play_and_its_cards_then_open_nothing(school, lesson):
    def delete():
        return lesson.teacher.open(lesson.url).follow("Delete this class").press("Delete it").text

    running = lesson.started()
    assert "until Class cup has finished" in delete()
    assert "Round 1 is open!" in lesson.types(ADA).text
    running.play_round({ADA: 5})
    lobby = lesson.contest()
    lesson.types(ADA)
    assert "The class is deleted" in delete() and not lobby.state.players
    assert {lesson.types(name).status for name in lesson.codes} == {422}


def test_an_expired_class_goes_with_its_cards_though_a_contest_was_never_finished(school, lesson):
    lesson.started()
    school.sleep(401 * DAY_MS)
    expired = school.call(lambda: retention.expired(school.organiser(), school.now))
    key = next(each.key for each in expired if isinstance(each.row, SchoolClass))
    assert school.call(retention.delete_now, school.organiser(), [key], school.now) == 1
    assert lesson.types(ADA).status == 422


def test_a_copy_of_an_archived_classs_contest_follows_its_pupils(school, lesson):
    def who_plays():
        assert "Its class is archived" in lesson.teacher.open(f"{old.url}/copy").text
        return form_fields(lesson.teacher.page.select_one("main form"))["class_id"]

    old, _other = lesson.contest(), import_class(lesson.teacher, "Tom Berg", "1A")
    assert "archived" not in lesson.teacher.open(f"{old.url}/copy").text
    new_id = school.call(moving.move_up, lesson.id, "6B", school.now)
    assert who_plays() == str(new_id)
    school.call(classes.remove, new_id, school.now)
    assert who_plays() == ""


def test_a_pupil_who_signed_in_yesterday_is_pointed_out_before_the_start(school, lesson):
    contest = lesson.contest()
    lesson.types(ADA)
    assert not lesson.teacher.open(contest.url).page.select("#gone")
    school.wait(DAY_MS // 2)
    lesson.types(ALAN)
    assert [words(name) for name in lesson.teacher.reload().page.select("#gone bdi")] == [ADA]
    lesson.teacher.press("Withdraw")
    assert statuses(contest)[ADA] == "expected" and "You are in" in lesson.types(ADA).text


def test_a_pupil_withdrawn_from_the_lobby_whose_screen_wakes_waits_to_be_let_in(school, lesson):
    contest = lesson.contest()
    ada = lesson.types(ADA)
    school.wait(DAY_MS // 24)
    lesson.types(ALAN).press("Leave this contest").press("Yes, leave")
    desk = lesson.teacher.open(contest.url).press("Withdraw")
    assert not desk.page.select("#late")
    assert "Put your hand up" in ada.reload().text
    assert [words(name) for name in desk.reload().page.select("#late bdi")] == [ADA]
    desk.press("Let in")
    assert "You are in" in ada.reload().text


def test_playing_counts_as_using_the_class(school, lesson):
    lesson.contest()
    school.wait(86_400_000)
    lesson.types(ADA)
    assert school.call(lambda: db.session.get(SchoolClass, lesson.id).used_at) == school.now


def test_a_class_can_be_renamed_but_not_to_anothers_name(lesson):
    import_class(lesson.teacher, "Tom Berg", "6C")
    assert lesson.teacher.open(lesson.url).press("Rename", class_name="6c").status == 422
    assert lesson.teacher.press("Rename", class_name="6B").page.h1.bdi.text == "6B"


def test_another_teacher_can_neither_see_nor_enter_the_class(school, lesson):
    pupil, other = lesson.edit(ADA).path, school.teacher("Other")
    changing = [lesson.url + end for end in ("", "/import", "/delete")]
    changing += [pupil + end for end in ("", "/new-code", "/delete")]
    assert {other.open(path).status for path in [*changing, f"{lesson.url}/cards"]} == {404}
    assert {other.post(path).status for path in changing} == {404}
    other.open("/teacher/contests/new").press("Open the lobby", class_id=lesson.id)
    assert other.status == 422
