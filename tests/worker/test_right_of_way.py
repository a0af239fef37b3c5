from types import SimpleNamespace

import pytest

from puzzleswiss.services import right_of_way


@pytest.mark.parametrize(("further_jobs", "seconds"), [(0, 0.1), (4, 0.5), (1000, 2)])
def test_a_poll_waits_for_a_run_of_jobs_but_not_for_ever(monkeypatch, further_jobs, seconds):
    way, jobs = right_of_way.RightOfWay(), iter(range(further_jobs))

    def sleep(length):
        clock.now += length
        if next(jobs, None) is not None:
            way.claim()

    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now, sleep=sleep)
    monkeypatch.setattr(right_of_way, "time", clock)
    way.give_way()
    assert clock.now == 0
    way.claim()
    way.give_way()
    assert clock.now == pytest.approx(seconds)
