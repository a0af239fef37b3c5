from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from puzzleswiss.services.attempts import play, store
from puzzleswiss.services.contests import progress, puzzles
from puzzleswiss.services.contests.changes import changing
from puzzleswiss.services.errors import NotFound
from tests.seats import progress_of_round

pytestmark = pytest.mark.both_databases


@pytest.fixture
def contest(school):
    return school.contest(players=2, rounds=1).start()


def seat(school, contest, name="P1"):
    return school.call(progress_of_round, contest.state.rounds[0].id)[contest.player(name).id]


def test_the_timer_runs_from_the_first_start_to_the_first_right_check(school, contest):
    school.wait(20_000)
    for form in ({}, contest.answer("P1"), contest.answer("P1"), {}):
        school.call(play.start, contest.turn("P1"))
        school.wait(1234)
        school.call(play.check, contest.turn("P1"), form)
    assert seat(school, contest)[1:4] == (2468, 2, "counted")


@pytest.mark.parametrize(("ms", "verdict"), [(299_999, "counted"), (300_000, "too_late")])
def test_a_late_start_does_not_extend_the_round(school, contest, ms, verdict):
    school.wait(290_000)
    school.call(play.start, contest.turn("P1"))
    school.wait(ms - 290_000, worker=False)
    school.call(play.check, contest.turn("P1"), contest.answer("P1"))
    assert seat(school, contest).verdict == verdict


def test_an_answer_that_arrived_in_time_counts_when_stored_after_the_close(school, contest):
    school.call(play.start, contest.turn("P2"))
    school.wait(299_000)
    arrived = contest.turn("P2")
    contest.wait_for_close()
    assert [row[2] for row in contest.table()] == [0, 0]
    school.call(play.check, arrived, contest.answer("P2"))
    assert contest.table() == [(1, "P2", 2, 0), (2, "P1", 0, 2)]


def test_of_two_devices_the_answer_that_arrived_first_counts(school, contest):
    school.call(play.start, contest.turn("P1"))
    first, second = (contest.turn("P1")._replace(now=school.now + ms) for ms in (700, 900))
    for turn in (second, first, second):
        school.call(play.check, turn, contest.answer("P1"))
    assert seat(school, contest).solve_ms == 700


def test_check_before_start_does_nothing(school, contest):
    school.call(play.check, contest.turn("P1"), contest.answer("P1"))
    assert seat(school, contest)[:3] == (None, None, 0)


@pytest.mark.parametrize("ms", [-1, 300_000])
def test_start_outside_the_round_does_nothing(school, contest, ms):
    school.call(play.start, contest.turn("P1")._replace(now=school.now + ms))
    assert seat(school, contest).started_at is None


def test_a_slow_save_does_not_spoil_a_solved_grid(school, contest):
    school.call(play.start, contest.turn("P1"))
    school.call(play.check, contest.turn("P1"), contest.answer("P1"))
    solved = seat(school, contest).entries
    school.call(play.save, contest.turn("P1"), {"clear": "1"})
    assert seat(school, contest).entries == solved != ""


def test_opponents_get_different_copies_unless_that_is_switched_off(school, contest):
    def copies(contest):
        round_ = contest.state.latest
        return {round_.genre.dump(round_.puzzle_of(player_id)) for player_id in round_.seats}

    assert len(copies(contest)) == 2
    assert len(copies(school.contest(players=2, own_copies=False).start())) == 1


@pytest.fixture
def meanwhile(monkeypatch):
    """Has another request do something between a press's read and its write."""

    def arrange(action):
        def store_afterwards(*arguments, **named):
            monkeypatch.undo()
            with ThreadPoolExecutor(1) as other:
                other.submit(action).result()
            return store.write_if_unchanged(*arguments, **named)

        monkeypatch.setattr(store, "write_if_unchanged", store_afterwards)

    return arrange


def test_a_press_that_meets_no_other_change_takes_no_locks(school, contest, monkeypatch):
    monkeypatch.delattr(store, "hold")
    school.call(play.start, contest.turn("P1"))
    school.call(play.save, contest.turn("P1"), contest.answer("P1"))
    outcome = school.call(play.check, contest.turn("P1"), {})
    assert outcome.situation.progress == seat(school, contest)
    assert outcome.situation.stage == "done"


def test_a_save_does_not_overwrite_an_answer_that_overtook_it(school, contest, meanwhile):
    turn, answer = contest.turn("P1"), contest.answer("P1")
    school.call(play.start, turn)
    school.call(play.save, turn, answer)
    solved = seat(school, contest).entries
    meanwhile(lambda: school.call(play.check, turn, {}))
    school.call(play.save, turn, {"clear": "1"})
    assert seat(school, contest)[3:5] == ("counted", solved)


def test_the_first_of_two_starts_stands(school, contest, meanwhile):
    turn = contest.turn("P1")
    meanwhile(lambda: school.call(play.start, turn))
    school.call(play.start, turn._replace(now=turn.now + 500))
    assert seat(school, contest).started_at == turn.now


def test_an_answer_overtaken_by_the_close_reaches_the_table(school, contest, meanwhile):
    school.call(play.start, contest.turn("P2"))
    meanwhile(lambda: (contest.wait_for_close(), contest.table()))
    school.call(play.check, contest.turn("P2"), contest.answer("P2"))
    assert contest.table()[0] == (1, "P2", 2, 0)


def test_an_answer_waits_for_a_close_that_is_under_way(school, contest):
    school.call(play.start, contest.turn("P2"))
    turn, answer = contest.turn("P2"), contest.answer("P2")
    with ThreadPoolExecutor(1) as other:
        with school.app.app_context(), changing(contest.id, school.now + 1) as held:
            progress.close_round(held, school.now + 1)
            check = other.submit(school.call, play.check, turn, answer)
            assert not wait([check], timeout=0.3).done
        assert check.result().situation is None  # it saw the close, and took the locks
    assert contest.table()[0] == (1, "P2", 2, 0)


def test_a_start_that_waits_for_another_change_is_timed_from_afterwards(school, contest):
    turn = contest.turn("P1")
    with ThreadPoolExecutor(1) as other:
        with school.app.app_context(), changing(contest.id, school.now):
            start = other.submit(school.call, play.start, turn, school.clock)
            assert not wait([start], timeout=0.3).done
            school.sleep(3000)
        start.result()
    assert seat(school, contest).started_at == turn.now + 3000


def test_a_cookie_from_before_a_sign_out_changes_nothing(school, contest):
    with pytest.raises(NotFound):
        school.call(play.start, contest.turn("P1")._replace(session_key="old"))
    assert seat(school, contest).started_at is None


def test_answers_that_do_not_end_the_round_leave_its_state_cached(school):
    contest = school.contest(players=2, ends_when_solved=True).start()
    before = contest.state
    school.call(play.start, contest.turn("P1"))
    school.call(play.check, contest.turn("P1"), contest.answer("P1"))
    school.wait(1000)
    assert contest.state is before


def test_copies_are_dealt_again_when_a_paired_round_gets_another_puzzle(school, monkeypatch):
    contest = school.contest(players=3)
    school.call(progress.start, contest.id, school.act())
    monkeypatch.setattr(puzzles, "copy_pairs", lambda *_: iter([(1, 2), (3, 4)]))
    text = contest.state.latest.genre.example
    with school.app.app_context(), changing(contest.id, school.now) as held:
        puzzles.put(held, 1, "sudoku", None, text)
    round_ = contest.state.latest
    dealt = [{round_.seats[each].copy_number for each in table} for table in round_.tables]
    assert (dealt, list(round_.texts.values())) == ([{1, 2}, {3}], [text])
