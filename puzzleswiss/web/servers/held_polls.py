"""The play page's polls. Nine in ten have no news, and are answered here, without Flask.

One that says ``Prefer: wait=N`` is held until there is news, or for N seconds. So a hall can ask
seldom and still hear at once.
"""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from flask import Flask
from sqlalchemy.exc import SQLAlchemyError

from puzzleswiss.services.contests import presence
from puzzleswiss.services.contests.glance import Glance, glance_at
from puzzleswiss.services.contests.situation import Situation
from puzzleswiss.services.errors import NotFound
from puzzleswiss.web import sessions
from puzzleswiss.web.attempts.play_view import Seen, quiet_ms
from puzzleswiss.web.servers.wsgi import Receive, cookie_in

GLANCE_SECONDS = 0.4
LONGEST_HOLD_SECONDS = 20
#: With fewer players than this, the server has time to look afresh for a poll that does not wait.
CROWD = 200


class _Watch:
    """One contest, for as long as it is polled."""

    task: asyncio.Task[None]

    def __init__(self) -> None:
        self.glance: Glance | None = None
        self.has_glanced = asyncio.Event()
        self.asked_at = time.monotonic()
        self._alarms: dict[int, set[asyncio.Timeout]] = defaultdict(set)

    async def sleep(self, player_id: int, seconds: float, receive: Receive) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds) as alarm:
                self._alarms[player_id].add(alarm)
                try:
                    while (await receive())["type"] != "http.disconnect":
                        pass
                    raise ConnectionError
                finally:
                    self._alarms[player_id].discard(alarm)

    def take(self, glance: Glance | None, wakes_all: bool) -> None:
        self.glance = glance
        self.has_glanced.set()
        affected = glance.affected if glance and not wakes_all else None
        for player_id in self._alarms if affected is None else affected:
            for alarm in self._alarms.get(player_id, ()):
                if not alarm.expired():
                    alarm.reschedule(0)


class HeldPolls:
    def __init__(self, app: Flask, is_stopping: Callable[[], bool]) -> None:
        self._app, self._is_stopping = app, is_stopping
        self._process = app.extensions["puzzleswiss"]
        self._threads = ThreadPoolExecutor(2, "glance")
        self._watches: dict[int, _Watch] = {}
        self._crowd = 0

    async def hold(
        self, cookies: bytes, query: bytes, seconds: float, receive: Receive
    ) -> tuple[Situation | None, bool]:
        """How the player stands, if that is known, and whether the route must answer.

        Raises ConnectionError if the browser goes away.
        """
        assert isinstance(self._app.session_interface, sessions.CookieSessions)
        cookie = self._app.session_interface.read(cookie_in(cookies, sessions.COOKIE))
        if "player" not in cookie:
            return None, True
        contest_id, player_id, session_key = cookie["player"]
        watch, clock = self._watch(contest_id), self._process.config.clock
        if not seconds and self._crowd < CROWD:
            return None, True
        heard_at, until = clock(), time.monotonic() + seconds
        await watch.has_glanced.wait()
        while watch.glance and (me := watch.glance.situation(player_id, session_key, clock())):
            if heard_at:  # a held poll is no sign of life: its device may have lost the network
                self._process.note_sighting(contest_id, player_id, heard_at)
            if query != f"seen={Seen.of(me)}".encode():
                return me, True
            heard_at, seconds = 0, min(until - time.monotonic(), quiet_ms(me) / 1000)
            if seconds < 0.005 or self._is_stopping():
                return me, False
            await watch.sleep(player_id, seconds, receive)
        return None, True

    def _watch(self, contest_id: int) -> _Watch:
        if (watch := self._watches.get(contest_id)) is None:
            watch = self._watches[contest_id] = _Watch()
            watch.task = asyncio.create_task(self._keep_watch(contest_id, watch))
        watch.asked_at = time.monotonic()
        return watch

    async def _keep_watch(self, contest_id: int, watch: _Watch) -> None:
        run = asyncio.get_running_loop().run_in_executor
        try:
            while time.monotonic() - watch.asked_at < 2 * LONGEST_HOLD_SECONDS:
                glance, self._crowd = await run(self._threads, self._look, contest_id, watch.glance)
                watch.take(glance, wakes_all=self._is_stopping())
                await asyncio.sleep(GLANCE_SECONDS)
        finally:
            del self._watches[contest_id]
            watch.take(None, wakes_all=True)

    def _look(self, contest_id: int, last: Glance | None) -> tuple[Glance | None, int]:
        with self._app.app_context(), suppress(SQLAlchemyError, NotFound):
            return glance_at(contest_id, last), presence.crowd(self._process.config.clock())
        return None, self._crowd
