import pytest

from puzzleswiss.services.contests import progress
from puzzleswiss.services.desk import controls, players
from tests.desk.helpers import logged, ms_left, phase, points, press_twice, solve, solve_ms, start

HOUR = 3_600_000


@pytest.fixture
def contest(school):
    return school.contest(players=4).start()


@pytest.fixture
def desk(school, contest):
    return school.teacher().open(contest.url)


def test_a_pause_before_start_costs_no_time(school, contest, desk):
    pupil = contest.pupil("P1")
    press_twice(desk, "Pause")
    assert "Paused" in pupil.press("Start").text
    school.wait(HOUR)
    press_twice(desk, "Resume")

    assert ms_left(contest) == 300_000
    assert not pupil.reload().page.select("#grid")
    assert logged(contest) == ["pause", "resume"]


def test_a_pause_while_solving_hides_the_grid_and_is_left_out_of_the_time(school, contest, desk):
    pupil = contest.pupil("P1").press("Start")
    school.wait(20_000)
    desk.press("Pause")
    school.wait(HOUR)
    solve(contest, "P1")
    assert solve_ms(contest, "P1") is None
    assert not pupil.reload().page.select(".board")

    desk.press("Resume")
    school.wait(5000)
    solve(contest, "P1")
    assert solve_ms(contest, "P1") == 25_000


def test_a_pause_in_a_break_keeps_the_rest_of_it(school, contest, desk):
    contest.wait_for_close()
    left = ms_left(contest)
    desk.reload().press("Pause")
    school.wait(HOUR)
    desk.press("Resume")
    assert (phase(contest), ms_left(contest)) == ("waiting", left)


def test_a_pause_that_waited_for_the_lock_begins_after_the_last_answer(school, contest):
    pressed = school.act()
    school.sleep(400)
    solve(contest, "P1")
    school.call(controls.pause, contest.id, pressed)
    assert contest.state.timeline.pauses == ((school.now, None),)


def test_after_an_outage_the_desk_says_why_it_is_paused(school, contest, desk):
    school.wait(60_000)
    school.sleep(HOUR)
    school.call(progress.advance, contest.id, school.now)
    assert "The server was asleep or down" in desk.reload().text

    press_twice(desk, "Resume")
    assert ms_left(contest) == 240_000
    assert "asleep" not in desk.text
    assert "because the server was asleep" in desk.follow("Log").text


def test_adding_time(school, contest, desk):
    press_twice(desk, "Add 1 minute")
    assert ms_left(contest) == 360_000
    desk.press("Pause").press("Add 1 minute")
    assert ms_left(contest) == 420_000
    assert "Added 1:00 to round 1" in desk.follow("Log").text


def test_time_added_just_after_the_deadline_gives_the_grids_back(school, contest, desk):
    pupil = contest.pupil("P1").press("Start")
    school.wait(300_100)
    solve(contest, "P1")
    desk.press("Add 1 minute")

    assert pupil.reload().page.select("#grid") and "too late" not in pupil.text
    solve(contest, "P1")
    assert solve_ms(contest, "P1") == 300_100


def test_time_cannot_be_added_to_a_closed_round(contest, desk):
    contest.wait_for_close()
    assert "Round 1 had already ended" in desk.press("Add 1 minute").text
    assert contest.state.rounds[0].times.length_ms == 300_000


@pytest.mark.parametrize("is_paused", [False, True])
def test_ending_the_round_keeps_answers_and_a_whole_break(school, contest, desk, is_paused):
    school.wait(10_000)
    solve(contest, "P1")
    if is_paused:
        desk.press("Pause")
    press_twice(desk.follow("End the round now"), "End the round now", reason="Too hard")

    assert points(contest)["P1"] == 2
    assert (contest.state.latest.number, phase(contest), ms_left(contest)) == (2, "waiting", 60_000)
    assert logged(contest).count("end_round") == 1
    assert "Teacher Ended round 1 early Too hard" in desk.follow("Log").text


def switch(desk, name):
    return desk.page.select_one(f"[aria-labelledby={name}]")


def test_rounds_can_be_made_to_end_when_all_have_solved(school, contest, desk):
    press_twice(desk, "Turn on", within=switch(desk, "ends_when_solved"))
    school.wait(9000)
    solve(contest, "P1", "P2", "P3", "P4")
    school.wait(1000)
    assert contest.state.latest.number == 2
    desk.press("Turn off")
    assert logged(contest) == ["end_when_solved", "end_on_time"]


def test_timing_from_the_opening_changes_only_between_rounds(school, contest, desk):
    assert not switch(desk, "timed_from_opening").button
    desk.post(contest.url + "/timed-from-opening", on=1)
    assert desk.page.select(".note.bad") and not contest.state.contest.timed_from_opening

    contest.wait_for_close()
    press_twice(desk, "Turn on", within=switch(desk.reload(), "timed_from_opening"))
    contest.wait_for_round()
    school.wait(7000)
    solve(contest, "P1")
    assert solve_ms(contest, "P1") == 7000


@pytest.mark.parametrize("in_break", [False, True])
def test_a_held_round_waits_and_then_gets_a_lead_in(school, contest, desk, in_break):
    if in_break:
        contest.wait_for_close()
    press_twice(desk.reload(), "Hold the next round")
    school.wait(HOUR)
    assert "Your teacher will start it" in contest.pupil("P1").text

    press_twice(desk.reload(), "Start round 2")
    assert (phase(contest), ms_left(contest)) == ("waiting", 15_000)
    assert logged(contest) == ["hold", "release"]


def test_skipping_the_break(school, contest, desk):
    contest.wait_for_close()
    press_twice(desk.reload(), "Skip the wait")
    assert ms_left(contest) == controls.SHORT_NOTICE_MS
    assert logged(contest) == ["skip_break"]


def test_adding_a_round_warns_of_rematches(contest, desk):
    assert "may have to meet twice" in desk.text
    assert "Round 1 of 4" in press_twice(desk, "Add a round").text


def test_the_last_round_still_counts_and_another_can_follow_it(school, contest, desk):
    press_twice(desk, "Make this the last round")
    contest.play_round({"P1": 10})
    assert (phase(contest), points(contest)["P1"]) == ("finished", 2)

    school.sleep(HOUR)
    assert "Round 2 of 2" in press_twice(desk.reload(), "Add a round").text
    contest.wait_for_round().play_round({"P1": 10})
    assert (phase(contest), points(contest)["P1"]) == ("finished", 4)
    assert logged(contest) == ["last_round", "add_round"]


def test_last_round_pressed_just_after_the_close_finishes(contest, desk):
    contest.wait_for_close()
    desk.press("Make this the last round")
    assert (phase(contest), len(contest.state.rounds)) == ("finished", 1)


def test_finishing_in_a_paused_break(contest, desk):
    contest.wait_for_close()
    press_twice(desk.reload().press("Pause").follow("Finish now"), "Finish now")
    assert "The contest has finished" in desk.text
    assert "Well played" in contest.pupil("P1").text
    assert not contest.state.timeline.is_stopped
    assert logged(contest) == ["pause", "finish"]


def test_finish_now_lets_a_round_that_has_opened_meanwhile_count(contest, desk):
    contest.wait_for_close()
    desk.reload().follow("Finish now")
    contest.wait_for_round()
    assert "Round 2 of 2" in desk.press("Finish now").text


def test_an_announcement_reaches_pupils_as_text(contest, desk):
    press_twice(desk, "Send", text="<b>Pens</b> down, 100%")
    pupil = contest.pupil("P1")
    assert "<b>Pens</b> down, 100%" in pupil.text
    assert "too long" in desk.press("Send", text="x" * 201).text
    press_twice(desk, "Take it down")
    assert "Pens" not in pupil.reload().text
    assert logged(contest) == ["announce", "clear_announcement"]


def test_no_round_is_added_for_one_player(school, contest, desk):
    for name in ("P2", "P3", "P4"):
        school.call(players.withdraw, contest.id, contest.player(name).id, school.act())
    start(contest, "P1")
    contest.wait_for_close()
    desk.reload().press("Add a round")
    assert "at least two players" in desk.text and phase(contest) == "finished"


def desk_addresses(school, contest):
    """Each route of the desk with its methods, filled in for this contest's latest round."""
    latest = contest.state.latest
    ids = {"contest_id": contest.id, "round_id": latest.id if latest else 1}
    ids["player_id"] = contest.player("P1").id
    urls = school.app.url_map.bind("")
    for rule in school.app.url_map.iter_rules():
        if rule.endpoint.partition(".")[0] in ("desk", "controls", "rounds"):
            yield urls.build(rule.endpoint, {key: ids[key] for key in rule.arguments}), rule.methods


def test_another_teacher_can_see_and_do_nothing(school, contest):
    stranger, revision = school.teacher("Stranger"), contest.state.contest.revision
    for url, methods in desk_addresses(school, contest):
        if "GET" in methods:
            assert stranger.open(url).status == 404, url
        if "POST" in methods:
            assert stranger.post(url, round=1, length=1, number=1, on=1).status == 404, url
    assert contest.state.contest.revision == revision


@pytest.mark.parametrize("has_started", [False, True])
@pytest.mark.parametrize("value", ["0", "999999999", "-1"])
def test_odd_posts_break_nothing(school, has_started, value):
    contest = school.contest(players=4)
    if has_started:
        contest.start()
    teacher = school.teacher()
    fields = dict.fromkeys(["round", "length", "number", "on", "minutes", "seconds"], value)
    for url, methods in list(desk_addresses(school, contest)):
        if "POST" in methods:
            assert teacher.post(url, **fields).status in (200, 400, 404, 422), url
