from redis import ConnectionError

from puzzleswiss.services.contests import progress
from puzzleswiss.worker.clock import Clock
from puzzleswiss.worker.jobs import URGENT
from puzzleswiss.worker.threads import make_worker


def work(school):
    make_worker(school.app, URGENT).work(burst=True, logging_level="WARNING")


def cells(page, heading):
    return [cell.text for cell in page.row(heading).select("td")]


def test_only_the_owner_sees_it(school):
    assert school.teacher().follow("Account").follow("Server status").status == 200
    assert school.teacher("Guest").open("/teacher/status").status == 403
    assert school.browser().open("/teacher/status").path.startswith("/sign-in")


def test_it_shows_waiting_jobs_and_then_how_long_they_waited(school):
    Clock(school.app).tick()
    page = school.teacher().open("/teacher/status")
    assert "No worker answers" in page.text
    assert cells(page, "Rounds") == ["1", "0", "0"]
    school.sleep(250)
    work(school)
    assert "running on time" in page.reload().text
    assert cells(page, "Worker lag") == ["0.25"]


def test_it_shows_a_failed_job_and_the_delay_but_not_the_errors_text(school, monkeypatch):
    contest = school.contest(players=2).start()
    school.wait(contest.state.contest.due_at + 8000 - school.now, worker=False)
    monkeypatch.setattr(progress, "advance", lambda *_: {}["Amira"])
    Clock(school.app).tick()
    work(school)
    page = school.teacher().open("/teacher/status")
    assert "The worker is behind" in page.text
    assert cells(page, "Worker lag") == ["8"]
    assert cells(page, "Rounds") == ["0", "0", "1"]
    assert cells(page, "KeyError")[1] == f"advance {contest.id}"
    assert "Amira" not in page.text


def test_it_says_when_redis_is_down(school, monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError

    teacher = school.teacher()
    monkeypatch.setattr(school.runtime.redis, "execute_command", refuse)
    assert "Redis does not answer" in teacher.open("/teacher/status").text
