"""A frozen server, and a machine whose clock is changed."""

from dataclasses import replace

import pytest

from puzzleswiss import clock as machine
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests import outages
from puzzleswiss.services.desk import controls
from puzzleswiss.services.site.timekeeping import keep_time
from tests.desk.helpers import logged, ms_left, points, solve_ms, start

pytestmark = pytest.mark.both_databases


def check(contest, name):
    contest.school.call(play.check, contest.turn(name), contest.answer(name))


@pytest.mark.parametrize(
    ("away_ms", "left_ms"), [(3000, 292_000), (3001, 295_000), (20_000, 295_000)]
)
def test_an_outage_moves_the_deadline_by_its_length(school, away_ms, left_ms):
    contest = school.contest(players=2).start()
    school.wait(5000)
    school.sleep(away_ms)
    school.call(outages.keep_alive, school.now)
    school.wait(1000)
    assert ms_left(contest) == left_ms - 1000
    log = school.teacher().open(f"{contest.url}/log").text
    assert ("The server was away for" in log) == (away_ms > 3000)


@pytest.mark.parametrize(
    ("story", "scores"),
    [
        ("start1 start2 5 away check1 0.02 check2", (2, 2)),
        ("start1 start2 5 away 7 check2 0.5 check1", (2, 2)),
        ("start1 start2 5 away check1 9 check2", (2, 1)),
        ("start1 start2 4 check1 1 away check2", (2, 1)),
        ("start1 start2 5 away 30 check1 1 check2", (2, 1)),
        ("start1 5 away start2 10 check1 10 check2", (2, 2)),  # 35 s against 20, stored as 15
        ("start1 5 away start2 10 check1 30 check2", (2, 1)),
        ("5 away start1 start2 1 check1 1 check2", (2, 1)),
        ("start1 start2 295 away check1", (2, 0)),
    ],
)
def test_times_are_equal_only_if_the_outage_could_have_changed_their_order(school, story, scores):
    contest = school.contest(players=2).start()
    for event in story.split():
        if event == "away":
            school.sleep(20_000)
        elif event[0].isdigit():
            school.call(outages.keep_alive, school.now)
            school.wait(round(float(event) * 1000))
        else:
            (start if event.startswith("start") else check)(contest, f"P{event[-1]}")
    contest.wait_for_close()
    assert (points(contest)["P1"], points(contest)["P2"]) == scores
    assert len(contest.state.timeline.outages) == 1
    assert ("equal_times" in logged(contest)) == (scores == (2, 2))


def test_a_check_counts_that_was_stamped_just_before_the_one_that_ended_the_outage(school):
    contest = school.contest(players=2).start()
    start(contest, "P1", "P2")
    school.wait(5000)
    school.sleep(20_000)
    check(contest, "P1")
    school.call(play.check, contest.turn("P2")._replace(now=school.now - 9), contest.answer("P2"))
    assert solve_ms(contest, "P1") == solve_ms(contest, "P2") == 5000


@pytest.mark.parametrize("was_paused", [False, True])
def test_a_clock_set_back_while_the_server_was_down_changes_no_time(school, was_paused):
    contest = school.contest(players=2).start()
    start(contest, "P1")
    school.wait(25_000)
    if was_paused:
        school.call(controls.pause, contest.id, school.act())
    school.sleep(-3_600_000)
    school.call(outages.keep_alive, school.now)
    assert contest.state.timeline.is_paused(school.now) and ms_left(contest) == 275_000
    school.call(controls.resume, contest.id, school.act())
    school.wait(10_000)
    check(contest, "P1")
    assert solve_ms(contest, "P1") == 35_000


def test_the_server_follows_the_machines_clock_only_between_contests(school, monkeypatch):
    contest = school.contest(players=2).start()

    def process():
        """Gives a heartbeat that returns how far the process is behind the machine."""
        config = replace(school.runtime.config, clock=machine.SteadyClock())

        def beat():
            with monkeypatch.context() as patch:
                patch.setattr(school.runtime, "config", config)
                school.call(keep_time, 0)
            return round(config.clock.behind_ms, -3)

        return beat

    old = process()
    assert old() == 0
    true_time = machine.wall_clock
    monkeypatch.setattr(machine, "wall_clock", lambda: true_time() - 20_000)
    new = process()
    assert (old(), new()) == (-20_000, -20_000)
    school.call(controls.end_round, contest.id, contest.state.latest.id, school.act())
    assert (old(), new()) == (0, 0)
