"""Takes the waiting and the luck out of a contest on a real server."""

from e2e.server import wait_until
from puzzleswiss.config import wall_clock
from puzzleswiss.models.base import db
from puzzleswiss.models.play import Player
from puzzleswiss.services.changes import changing

LAST_MOMENT_MS = 500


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
