import pytest

from puzzleswiss.genres import ALL_GENRES
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.contests import contests
from puzzleswiss.services.desk import controls, players, rehearsal, watch
from puzzleswiss.worker.jobs import rehearse
from tests.desk.helpers import phase, press_twice
from tests.questions import add, choose
from tests.school import TestContest


def begin(school):
    return TestContest(school, school.call(rehearsal.begin, school.organiser(), "R", "UTC", 0))


def pass_time(school, ms):
    school.wait(ms)
    for contest_id in school.call(rehearse.due, school.now):
        school.call(rehearse.run, contest_id)


def test_a_teacher_rehearses_alone_in_two_minutes(school):
    teacher = press_twice(school.teacher().open("/teacher"), "Rehearse with computer players")
    [(row, *_)] = school.call(contests.owned_by, school.organiser())
    contest = TestContest(school, row.id)
    teacher.follow("Join as a pupil in a new tab").press("Join", name="Me")
    assert "8 players are here" in teacher.open(contest.url).text
    teacher.press("Start the contest")

    for _ in range(61):
        pass_time(school, 2000)
    assert phase(contest) == "finished"
    assert all(any(round_.solve_ms.values()) for round_ in contest.state.rounds)
    assert "Well played!" in teacher.open("/play").text


def test_a_rehearsal_whose_players_were_removed_is_not_offered_again(school):
    spoilt = begin(school)
    assert begin(school).id == spoilt.id
    school.call(players.remove, spoilt.id, list(spoilt.state.players), school.act())
    assert len(begin(school).state.playing) == 7


def test_the_job_rests_unless_a_computer_has_a_move(school):
    contest = begin(school)
    assert school.call(rehearse.due, school.now) == {}
    contest.start()
    school.wait(5000)
    assert list(school.call(rehearse.due, school.now)) == [contest.id]
    school.call(controls.pause, contest.id, school.act())
    assert school.call(rehearse.due, school.now) == {}


@pytest.mark.parametrize("genre", ALL_GENRES)
def test_computers_can_play_every_genre(school, genre):
    contest = begin(school)
    if genre == "question":
        choose(add(school.teacher()), contest)
    else:
        plan = PuzzlePlan(genres=(genre,), age="7-9").as_data()
        school.call(contests.edit, contest.id, {"puzzle_plan": plan}, school.now)
    contest.start()
    school.call(controls.add_time, contest.id, contest.state.latest.id, 90_000, school.act())
    pass_time(school, 5000)
    pass_time(school, 35_000)
    work = school.call(watch.work_in, contest.state.latest.id)
    assert [each.verdict for each in work.values()] == ["counted"] * 7
