import pytest
from redis import ConnectionError

from puzzleswiss.services.contests import progress
from puzzleswiss.services.site import health
from puzzleswiss.worker import queues
from puzzleswiss.worker.clock import RESEND_MS, RESTING_TICK_MS, TICK_MS, Clock
from puzzleswiss.worker.jobs import URGENT
from puzzleswiss.worker.threads import make_worker


@pytest.fixture
def contest(school):
    """Round 1 is due to close in one tick."""
    contest = school.contest(players=2).start()
    school.wait(contest.state.contest.due_at - TICK_MS - school.now, worker=False)
    return contest


def closes_waiting(school):
    jobs = health.queue_named(URGENT, school.runtime.redis).jobs
    return sum(job.func_name.endswith("advance.run") for job in jobs)


def tick_after(school, clock, ms):
    school.sleep(ms)
    clock.tick()
    return closes_waiting(school)


def work(school):
    make_worker(school.app, URGENT).work(burst=True, logging_level="WARNING")


def test_a_close_is_sent_when_due_and_again_only_if_it_is_lost(school, contest):
    clock = Clock(school.app)
    assert tick_after(school, clock, 0) == 0
    assert tick_after(school, clock, TICK_MS) == 1
    school.runtime.redis.flushall()
    assert tick_after(school, clock, RESEND_MS - TICK_MS) == 0
    assert tick_after(school, clock, TICK_MS) == 1
    work(school)
    assert [round_.is_closed for round_ in contest.state.rounds] == [True]
    assert tick_after(school, clock, RESEND_MS) == 0


def test_two_clocks_close_a_round_once(school):
    contest = school.contest(players=4, rounds=3).start()
    school.wait(contest.state.contest.due_at - school.now, worker=False)
    assert [tick_after(school, Clock(school.app), 0) for _ in range(2)] == [1, 2]
    work(school)
    assert [round_.is_closed for round_ in contest.state.rounds] == [True, False]


def test_the_clock_outlives_redis_and_complains_once(school, contest, monkeypatch, caplog):
    def refuse(*_):
        raise ConnectionError("refused")

    clock = Clock(school.app)
    with monkeypatch.context() as patch:
        patch.setattr(queues, "enqueue", refuse)
        assert [tick_after(school, clock, TICK_MS) for _ in range(3)] == [0, 0, 0]
    assert caplog.text.count("advance failed") == 1
    assert tick_after(school, clock, TICK_MS) == 1


def test_workers_alone_close_no_round(school, monkeypatch):
    contest = school.contest(players=2, round_ms=10_000).start()
    school.wait(9000)
    with monkeypatch.context() as patch:
        patch.setattr(school.runtime, "serves_pages", False)
        for _ in range(3):
            tick_after(school, Clock(school.app), 2000)
            school.call(progress.advance, contest.id, school.now)
    tick_after(school, Clock(school.app), 0)
    assert (contest.state.phase(school.now), contest.state.ms_left(school.now)) == ("playing", 1000)


def test_the_clock_rests_until_a_deadline_is_near(school):
    clock = Clock(school.app)
    school.contest(players=2, starts_at=school.now + 600_000)
    tick_after(school, clock, 0)
    assert clock.tick_ms == RESTING_TICK_MS
    tick_after(school, clock, 590_000)
    assert clock.tick_ms == TICK_MS


def test_healthz_needs_a_worker_that_takes_jobs(school):
    Clock(school.app).tick()
    before = school.browser().open("/healthz")
    assert (before.status, before.response.json) == (503, {"database": True, "worker": False})
    work(school)
    assert school.browser().open("/healthz").status == 200
