"""A teacher, pupils and a clock, for tests of the services and the pages."""

from sqlalchemy import update
from werkzeug.security import generate_password_hash

from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.base import db, writing
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.attempts import play
from puzzleswiss.services.contests import contests, enrolment, progress
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.people import accounts
from tests.browser import Browser

MONDAY_AT_NINE = 1_799_658_000_000  # 11 January 2027, UTC
PASSWORD = "correct horse"
CHEAP_HASH = generate_password_hash(PASSWORD, "pbkdf2:sha256:1")
SMALL_SUDOKU = PuzzlePlan(size=4, level="easy").as_data()


class TestClock:
    __test__ = False

    def __init__(self):
        self.now = MONDAY_AT_NINE

    def __call__(self):
        return self.now


class School:
    def __init__(self, app):
        self.app = app
        self.runtime = app.extensions["puzzleswiss"]
        self.clock = self.runtime.config.clock
        self.clock.now = MONDAY_AT_NINE
        self.runtime.states.clear()
        self.runtime.sightings.clear()
        self.runtime.redis.flushall()
        app.extensions["throttle"].storage.reset()
        with app.app_context(), writing():
            for table in reversed(db.metadata.sorted_tables):
                db.session.execute(table.delete())

    @property
    def now(self):
        return self.clock.now

    def call(self, service, *args, **kwargs):
        """Call a service as one request would. Return ids, not rows: its session then ends."""
        with self.app.app_context():
            return service(*args, **kwargs)

    def act(self, reason=""):
        return Act(self.now, "Teacher", reason)

    def browser(self, **client_environ):
        return Browser(self.app, **client_environ)

    def organiser(self, name="Teacher"):
        """The id of this organiser, who is made if need be."""
        with self.app.app_context():
            found = accounts.by_name(name)
            return (found or accounts.add_organiser(name, CHEAP_HASH, self.now)).id

    def teacher(self, name="Teacher"):
        """A browser in which this organiser has signed in."""
        self.organiser(name)
        return self.browser().open("/sign-in").press("Sign in", name=name, password=PASSWORD)

    def contest(self, players=0, organiser="Teacher", **settings):
        """A contest in its lobby, joined by P1, P2 and so on."""
        settings = {"name": "Class cup", "puzzle_plan": SMALL_SUDOKU} | settings
        contest_id = self.call(contests.create, self.organiser(organiser), settings, self.now)
        contest = TestContest(self, contest_id)
        for number in range(1, players + 1):
            self.call(enrolment.join, contest_id, f"P{number}", self.now)
        return contest

    def wait(self, ms, worker=True):
        """Let time pass on a server that is up. Without the worker, nothing due is done."""
        end = self.now + ms
        with self.app.app_context():
            while True:
                due = progress.due_contests(end) if worker else {}
                times = [at for at in due.values() if at is not None and at <= end]
                self.clock.now = max(self.now, min(times, default=end))
                with writing():
                    ticking = update(Contest).where(Contest.alive_at.is_not(None))
                    db.session.execute(ticking.values(alive_at=self.now))
                if not times:
                    return
                for contest_id in due:
                    progress.advance(contest_id, self.now)

    def sleep(self, ms):
        """Let time pass with the server down."""
        self.clock.now += ms


class TestContest:
    __test__ = False

    def __init__(self, school, contest_id):
        self.school = school
        self.id = contest_id
        self.url = f"/teacher/contests/{contest_id}"

    @property
    def state(self):
        return self.school.call(state_of, self.id)

    def player(self, name):
        return next(player for player in self.state.players.values() if player.name == name)

    def pupil(self, name):
        """A browser in which this player has typed their own code."""
        return self.school.browser().open("/").press("Continue", code=self.player(name).code)

    def start(self):
        """Start the contest, and wait until round 1 opens."""
        self.school.call(progress.start, self.id, self.school.act())
        return self.wait_for_round()

    def wait_for_round(self):
        assert self.state.phase(self.school.now) == "waiting"
        self.school.wait(self.state.ms_left(self.school.now))
        return self

    def wait_for_close(self):
        self.school.wait(self.state.contest.due_at - self.school.now)

    def turn(self, name):
        return play.Turn(self.id, self.player(name).id, self.state.latest.id, self.school.now)

    def answer(self, name):
        """The form that solves this player's copy of the latest round's grid."""
        round_ = self.state.latest
        solution = round_.genre.solution(round_.puzzle_of(self.player(name).id))
        return {f"c{cell}": value for cell, value in enumerate(solution)}

    def play_round(self, seconds):
        """From a round's opening to the next one's. ``seconds`` maps names to solving times."""
        opened_at = self.school.now
        for name in seconds:
            self.school.call(play.start, self.turn(name))
        for name in sorted(seconds, key=seconds.get):
            self.school.wait(opened_at + round(seconds[name] * 1000) - self.school.now)
            self.school.call(play.check, self.turn(name), self.answer(name))
        self.wait_for_close()
        if self.state.contest.finished_at is None:
            self.wait_for_round()

    def table(self):
        """Rows of place, name, points and Buchholz."""
        state = self.state
        return [
            (row.place, state.players[row.player].name, row.points, row.buchholz)
            for row in state.table
        ]
