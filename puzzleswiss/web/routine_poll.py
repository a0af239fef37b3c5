"""Answers a poll that has no news, before Flask takes the request apart.

Nine requests in ten are such a poll. Everything else goes on to the page's own route, and so does
any poll that cannot be answered here, for whatever reason.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from flask import Flask
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.http import parse_cookie

from puzzleswiss.services.contests import presence
from puzzleswiss.services.contests.situation import Situation, situation_of
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime
from puzzleswiss.web import sessions
from puzzleswiss.web.attempts.play_view import Seen
from puzzleswiss.web.formatting import clock_face

PATH = "/play/poll"
#: Where in the WSGI environment the route finds the situation, so that it need not read it again.
ALREADY_READ = "puzzleswiss.situation"
HEADERS = (
    ("Content-Type", "text/plain; charset=utf-8"),
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
)


class RoutinePolls:
    """WSGI middleware."""

    def __init__(self, app: Flask) -> None:
        self._app, self._next = app, app.wsgi_app
        assert isinstance(app.session_interface, sessions.CookieSessions)
        self._sessions = app.session_interface

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        is_poll = environ.get("PATH_INFO") == PATH and environ["REQUEST_METHOD"] == "GET"
        me = self._without_news(environ) if is_poll else None
        if me is None:
            return self._next(environ, start_response)
        ms_left = me.ms_left
        body = clock_face(ms_left).encode()
        headers = [*HEADERS, ("Content-Length", str(len(body)))]
        if ms_left is not None:
            headers.append(("X-Ms-Left", str(ms_left)))
        if me.stage == "solving":  # so that the page learns of another device's work
            headers.append(("X-Version", str(me.progress.version)))
        start_response("200 OK", headers)
        return [body]

    def _without_news(self, environ: dict[str, Any]) -> Situation | None:
        cookie = _session_cookie(environ.get("HTTP_COOKIE", ""))
        if (player := self._sessions.read(cookie).get("player")) is None:
            return None
        contest_id, player_id, session_key = player
        with self._app.app_context(), suppress(SQLAlchemyError, NotFound):
            process = runtime()
            process.right_of_way.give_way()
            now = process.config.clock()
            if me := situation_of(contest_id, player_id, session_key, now, may_lag=True):
                presence.note(contest_id, player_id, now)
                environ[ALREADY_READ] = me
                if environ.get("QUERY_STRING") == f"seen={Seen.of(me)}":
                    return me
        return None


@lru_cache(maxsize=4096)
def _session_cookie(header: str) -> str:
    """A browser sends the same header with every poll."""
    return parse_cookie(header).get(sessions.COOKIE, "")


def init_app(app: Flask) -> None:
    app.wsgi_app = RoutinePolls(app)  # type: ignore[method-assign]
