"""Takes the waiting and the luck out of a contest on a real server."""

from e2e.server import wait_until
from puzzleswiss.clock import wall_clock
from puzzleswiss.models.base import db
from puzzleswiss.models.player import Player
from puzzleswiss.services.contests import contests, enrolment, progress
from puzzleswiss.services.contests.changes import Act, changing
from puzzleswiss.services.people import accounts
from tests.school import CHEAP_HASH, SMALL_SUDOKU

LAST_MOMENT_MS = 500


def make_contest(server, others=(), **settings):
    """A lobby that these others have joined, made without a teacher's browser. Gives its code."""

    def make():
        now = wall_clock()
        organiser = accounts.by_name("Teacher") or accounts.add_organiser(
            "Teacher", CHEAP_HASH, now
        )
        usual = {"name": "Class cup", "puzzle_plan": SMALL_SUDOKU}
        contest_id = contests.create(organiser.id, usual | settings, now)
        for name in others:
            enrolment.join(contest_id, name, now)
        return contest_id

    return server.state(server.call(make)).contest.code


def start_contest(server, contest_id=1):
    server.call(progress.start, contest_id, Act(wall_clock()))


def draw_in_joining_order(server, contest_id=1):
    def draw():
        with changing(contest_id, wall_clock()):
            db.session.query(Player).update({"draw": Player.id})

    server.call(draw)


def _run_down_the_clock(server, contest_id):
    def wind(ms):
        with changing(contest_id, wall_clock()) as contest:
            contest.started_at -= ms

    left = server.state(contest_id).ms_left(wall_clock())
    server.call(wind, max(0, left - LAST_MOMENT_MS))


def open_round(server, contest_id=1):
    """Skip the rest of the lead-in or the break."""
    wait_until(lambda: server.state(contest_id).latest)
    if server.state(contest_id).phase(wall_clock()) == "waiting":
        _run_down_the_clock(server, contest_id)
    wait_until(lambda: server.state(contest_id).phase(wall_clock()) == "playing")


def close_round(server, contest_id=1):
    """Skip to the deadline, and wait for the server's own worker to close the round."""
    round_id = server.state(contest_id).latest.id
    _run_down_the_clock(server, contest_id)
    wait_until(lambda: server.state(contest_id).round_by_id(round_id).is_closed)
