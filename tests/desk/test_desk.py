import pytest

from puzzleswiss.services.contests import enrolment, presence
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.desk import watch
from puzzleswiss.services.site import health
from puzzleswiss.web.attempts.play_view import SLOWEST_PACE_MS
from tests.browser import words
from tests.desk.helpers import solve, start


def hear(contest, *names):
    for name in names:
        contest.school.runtime.note_sighting(
            contest.id, contest.player(name).id, contest.school.now
        )


def activities(desk):
    sides = desk.reload().page.select(".pairs li > div:has(.state)")
    return {words(side.bdi): words(side.select_one(".state")) for side in sides}


def listed(desk, section):
    return [words(name) for name in desk.reload().page.select(f"#{section} li bdi")]


def test_the_desk_shows_who_is_waiting_solving_done_and_offline(school):
    contest = school.contest(players=5).start()
    desk = school.teacher().open(contest.url)
    start(contest, "P1", "P2", "P5")
    hear(contest, "P2", "P4")  # P2 has no script, so this page load is the last that is heard
    school.wait(10_000)
    hear(contest, "P5")  # a poll, and then the battery dies
    school.wait(35_000)
    solve(contest, "P1")
    hear(contest, "P3")

    assert activities(desk) == {
        "P1": "done 0:45.0",
        "P2": "solving 0%",
        "P3": "waiting",
        "P4": "offline",
        "P5": "offline",
    }
    assert "1 of 5 solved" in desk.text


def test_one_lost_poll_at_the_slowest_pace_is_not_offline():
    assert 2 * SLOWEST_PACE_MS * 1.2 < presence.QUIET_AFTER_MS


def test_the_long_silent_seem_gone_except_in_a_pause(school):
    contest = school.contest(players=4).start()
    desk = school.teacher().open(contest.url)
    start(contest, "P1")
    school.wait(100_000)
    hear(contest, "P2", "P3")
    assert listed(desk, "gone") == ["P4"]

    desk.press("Pause")
    school.wait(600_000)
    assert listed(desk, "gone") == []
    assert listed(desk.press("Resume"), "gone") == []


def test_a_solver_without_script_gets_time_to_notice_the_end_of_the_round(school):
    contest = school.contest(players=2, rounds=2).start()
    desk = school.teacher().open(contest.url)
    start(contest, "P1")
    hear(contest, "P1")
    contest.wait_for_close()
    assert listed(desk, "gone") == ["P2"]
    school.wait(100_000)
    assert listed(desk, "gone") == ["P1", "P2"]


def test_an_open_page_that_lets_two_rounds_go_by_seems_gone(school):
    contest = school.contest(players=4).start()
    desk = school.teacher().open(contest.url)
    for expected in ([], ["P4"]):
        contest.play_round({"P1": 20, "P2": 30, "P3": 40})
        hear(contest, "P1", "P2", "P3", "P4")
        assert listed(desk, "gone") == expected

    desk.press("Withdraw")
    assert desk.path == contest.url
    assert contest.player("P4").status == "withdrawn" and listed(desk, "gone") == []


def test_a_latecomer_is_admitted_from_the_desk(school):
    contest = school.contest(players=4).start()
    school.call(enrolment.join, contest.id, "Zed", school.now)
    desk = school.teacher().open(contest.url)
    assert listed(desk, "late") == ["Zed"]
    assert listed(desk.press("Let in"), "late") == []
    contest.wait_for_close()
    assert contest.player("Zed").id in contest.state.latest.seats


@pytest.mark.parametrize(
    "seconds, fast",
    [([15, 100, 120, 130, 200], [0]), ([15, 20, 25, 30, 90], []), ([15, 200], []), ([2], [0])],
)
def test_implausible_times(seconds, fast):
    work = {id_: watch.Work(solve_ms=1000 * each) for id_, each in enumerate(seconds)}
    assert watch.implausibly_fast(work) == fast


def test_the_break_shows_how_the_round_went_and_offers_an_easier_puzzle(school):
    contest = school.contest(players=4).start()
    school.wait(1000)
    solve(contest, "P1")
    contest.wait_for_close()
    desk = school.teacher().open(contest.url)
    assert "Round 1: 1 of 4 solved" in desk.text and "That one was hard" in desk.text
    assert listed(desk, "fast") == ["P1"]
    assert desk.page.select_one("#pairs [name=number]")["value"] == "2"


def test_the_lobby_lists_who_is_missing_and_can_be_locked(school):
    contest = school.contest(players=2)

    def expect_ada():
        with changing(contest.id, school.now) as held:
            enrolment.add_player(held, "Ada", school.now, status="expected")

    school.call(expect_ada)
    desk = school.teacher().open(contest.url)
    assert (listed(desk, "missing"), listed(desk, "present")) == (["Ada"], ["P1", "P2"])
    assert "The lobby is locked" in desk.press("Lock the lobby").text


def test_a_silent_worker_is_reported(school):
    desk = school.teacher().open(school.contest().url)
    assert "worker is not answering" in desk.text
    school.call(health.note_worker_pulse, 0)
    assert "worker is not answering" not in desk.reload().text


def test_play_redraws_the_pairs_but_no_button(school):
    contest = school.contest(players=4).start()
    desk = school.teacher().open(contest.url)
    school.wait(5000)
    start(contest, "P1")
    statuses = [
        desk.client.get(poll["hx-get"], query_string={"seen": seen["value"]}).status_code
        for poll in desk.page.select(".poll")
        for seen in poll.select("[name=seen]")
    ]
    assert statuses == [204, 200, 204]
