"""Each step of a contest: on time, twice, early, late and from several threads at once."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest

from puzzleswiss.messages import UserError
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests import enrolment, progress, puzzles, supply
from puzzleswiss.services.contests.schedule import CLOSING_GRACE_MS

pytestmark = pytest.mark.both_databases


def together(school, *calls):
    """Run the calls at once. Each gives its result or its UserError."""
    barrier = Barrier(len(calls))

    def run(call):
        barrier.wait()
        try:
            return school.call(*call)
        except UserError as error:
            return error

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def shape(contest):
    state = contest.state
    rounds = [(round_.number, round_.is_closed, len(round_.seats)) for round_ in state.rounds]
    return rounds, state.contest.finished_at is not None


def about_to_start(school):
    return school.contest(players=5, starts_at=school.now + 60_000), ([(1, False, 5)], False)


def about_to_close(school):
    return school.contest(players=5).start(), ([(1, True, 5), (2, False, 5)], False)


def about_to_finish(school):
    return school.contest(players=5, rounds=1).start(), ([(1, True, 5)], True)


@pytest.fixture(params=[about_to_start, about_to_close, about_to_finish])
def step(request, school):
    """A contest one millisecond before its next step, and its shape after that step."""
    contest, after = request.param(school)
    school.wait(contest.state.contest.due_at - school.now - 1)
    return contest, after


def test_early_does_nothing(school, step):
    contest, _ = step
    before = shape(contest)
    assert school.call(progress.due_contests, school.now) == {}
    school.call(progress.advance, contest.id, school.now)
    assert shape(contest) == before


def test_twice_does_it_once(school, step):
    contest, after = step
    school.wait(1, worker=False)
    assert contest.id in school.call(progress.due_contests, school.now)
    for _ in range(2):
        school.call(progress.advance, contest.id, school.now)
        assert shape(contest) == after


@pytest.mark.parametrize("step", [about_to_close, about_to_finish], indirect=True)
def test_an_hour_late_does_one_step_and_burns_no_round(school, step):
    contest, after = step
    school.wait(3_600_000, worker=False)
    for _ in range(2):
        school.call(progress.advance, contest.id, school.now)
    assert shape(contest) == after
    assert contest.state.phase(school.now) in ("waiting", "finished")


@pytest.mark.parametrize(("minutes", "phase"), [(5, "waiting"), (6, "lobby")])
def test_a_set_start_that_is_long_past_is_left_to_the_teacher(school, minutes, phase):
    contest = school.contest(players=2, starts_at=school.now + 1000)
    school.sleep(1000 + minutes * 60_000)
    school.call(progress.advance, contest.id, school.now)
    assert contest.state.phase(school.now) == phase
    assert ("server was off" in school.teacher().open(contest.url).text) == (phase == "lobby")


def test_four_workers_at_once_do_it_once(school, step):
    contest, after = step
    school.wait(1, worker=False)
    together(school, *[(progress.advance, contest.id, school.now)] * 4)
    assert shape(contest) == after


def test_start_pressed_on_four_devices_at_once_starts_once(school):
    contest = school.contest(players=4)
    together(school, *[(progress.start, contest.id, school.act())] * 4)
    assert shape(contest) == ([(1, False, 4)], False)


def test_the_lead_in_and_the_break_have_their_lengths(school):
    contest = school.contest(players=4)
    school.call(progress.start, contest.id, school.act())
    assert contest.state.ms_left(school.now) == 15_000
    contest.wait_for_round().wait_for_close()
    assert contest.state.ms_left(school.now) == 60_000 - CLOSING_GRACE_MS


def test_a_short_break_shortens_the_lead_in(school):
    contest = school.contest(players=2, break_ms=4000)
    school.call(progress.start, contest.id, school.act())
    assert contest.state.ms_left(school.now) == 4000


def test_one_player_does_not_start(school):
    contest = school.contest(players=1, starts_at=school.now + 1000)
    with pytest.raises(UserError, match="at least two"):
        school.call(progress.start, contest.id, school.act())
    school.wait(1000)
    assert "fewer than two players" in school.teacher().open(contest.url).text
    school.call(enrolment.join, contest.id, "P2", school.now)
    school.wait(60_000)
    assert contest.state.phase(school.now) == "lobby"


def test_one_name_typed_on_four_devices_at_once_joins_once(school):
    contest = school.contest()
    results = together(school, *[(enrolment.join, contest.id, "Ada", school.now)] * 4)
    assert sum(isinstance(result, UserError) for result in results) == 3
    assert len(contest.state.players) == 1


def test_unregistering_during_the_start_is_either_out_or_paired(school):
    contest = school.contest(players=3)
    _, refusal = together(
        school,
        (progress.start, contest.id, school.act()),
        (enrolment.unregister, contest.id, contest.player("P3").id, school.now),
    )
    state = contest.state
    assert len(state.latest.seats) == len(state.players) == (3 if refusal else 2)


def test_answers_that_race_the_close_all_count(school):
    contest = school.contest(players=6).start()
    names = [f"P{number}" for number in range(1, 7)]
    for name in names:
        school.call(play.start, contest.turn(name))
    school.wait(299_999)
    checks = [(play.check, contest.turn(name), contest.answer(name)) for name in names]
    school.wait(1000, worker=False)
    together(school, (progress.advance, contest.id, school.now), *checks)
    assert list(contest.state.rounds[0].solve_ms.values()) == [299_999] * 6
    assert [row[2] for row in contest.table()] == [2] * 6


def test_two_workers_stock_one_set_of_different_puzzles(school):
    contest = school.contest(players=2, rounds=8)
    together(school, *[(puzzles.stock, contest.id)] * 2)
    assert len(school.call(supply.used_in, contest.id)) == 9
    assert school.call(puzzles.contests_in_need) == []


def test_a_dead_end_takes_the_fewest_repeats_and_tells_the_organiser(school):
    contest = school.contest(players=2, rounds=2)
    teacher = school.teacher().open(contest.url)
    assert "meet twice" in teacher.text
    contest.start().play_round({"P1": 5})
    assert contest.state.latest.repeats == 1
    assert "without a repeat" in teacher.reload().text
