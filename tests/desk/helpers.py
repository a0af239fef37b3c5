"""Helpers for tests of the teacher's controls."""

from puzzleswiss.services.attempts import play
from puzzleswiss.services.desk import watch


def press_twice(teacher, label, **options):
    """As a double click does: the same form is sent again."""
    page, path = teacher.page, teacher.path
    teacher.press(label, **options)
    teacher.page, teacher.path = page, path
    teacher.press(label, **options)
    assert teacher.status == 200
    return teacher


def logged(contest):
    """The actions after the start, oldest first."""
    actions = contest.school.call(lambda: [entry.action for entry in watch.log_of(contest.id)])
    return [action for action in reversed(actions) if action != "start"]


def start(contest, *names):
    for name in names:
        contest.school.call(play.start, contest.turn(name))


def solve(contest, *names):
    start(contest, *names)
    for name in names:
        contest.school.call(play.check, contest.turn(name), contest.answer(name))


def solve_ms(contest, name):
    return contest.school.call(watch.work_in, contest.state.latest.id)[
        contest.player(name).id
    ].solve_ms


def points(contest):
    return {name: points for _, name, points, _ in contest.table()}


def ms_left(contest):
    return contest.state.ms_left(contest.school.now)


def phase(contest):
    return contest.state.phase(contest.school.now)
