"""The organiser of a simulated contest, who works on the server's database directly.

The teacher's form would refuse rounds as short as a simulation wants.
"""

from typing import Any, NamedTuple

from puzzleswiss.app import create_app
from puzzleswiss.config import Config
from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.services import access
from puzzleswiss.services.contests import contests, progress
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.contests.record import record_of
from puzzleswiss.services.contests.state import ContestState, load_state
from puzzleswiss.services.people import accounts

ORGANISER = "Simulation"
#: No password has this hash, so nobody can sign in to the account.
NO_PASSWORD = "none"


class Opened(NamedTuple):
    id: int
    code: str


class Host:
    def __init__(self, config: Config) -> None:
        self.app = create_app(config)
        self._clock = config.clock

    def create_contest(self, **settings: Any) -> Opened:
        """Takes the settings of ``contests.create``, such as rounds, round_ms and break_ms."""
        with self.app.app_context():
            now = self._clock()
            owner = accounts.by_name(ORGANISER) or accounts.add_organiser(
                ORGANISER, NO_PASSWORD, now
            )
            contest_id = contests.create(owner.id, {"name": "Simulation", **settings}, now)
            return Opened(contest_id, access.get(owner.id, "run", Contest, contest_id).code)

    def start(self, contest_id: int) -> None:
        with self.app.app_context():
            progress.start(contest_id, Act(self._clock(), ORGANISER))

    def state(self, contest_id: int) -> ContestState:
        with self.app.app_context():
            return load_state(contest_id)

    def record(self, contest_id: int) -> dict[str, Any]:
        with self.app.app_context():
            return record_of(load_state(contest_id))

    def close(self) -> None:
        """Let go of the database, whose file Windows will not delete while it is open."""
        with self.app.app_context():
            db.engine.dispose()
