"""Answers a poll that has no news, before Flask takes the request apart.

Nine requests in ten are such a poll. Everything else goes on to the page's own route, and so does
any poll that cannot be answered here, for whatever reason.
"""

import time
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

from flask import Flask
from flask.sessions import SecureCookieSessionInterface
from itsdangerous import BadData
from sqlalchemy.exc import SQLAlchemyError
from werkzeug.http import parse_cookie

from puzzleswiss.services.contest import presence
from puzzleswiss.services.contest.situation import Situation, situation_of
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime
from puzzleswiss.web.formatting import clock_face
from puzzleswiss.web.presenters.play_view import Seen

PATH = "/play/poll"
REMEMBERED_COOKIES = 10_000
LONGEST_REMEMBERED_COOKIE = 2000
HEADERS = (
    ("Content-Type", "text/plain; charset=utf-8"),
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
)


class Ticket(NamedTuple):
    """What a cookie says, once its signature has been checked."""

    contest_id: int
    player_id: int
    session_key: str
    expires_at: float


class RoutinePolls:
    """WSGI middleware."""

    def __init__(self, app: Flask) -> None:
        self._app, self._next = app, app.wsgi_app
        self._ticket_in = lru_cache(REMEMBERED_COOKIES)(self._read_ticket)

    def __call__(self, environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        is_poll = environ.get("PATH_INFO") == PATH and environ["REQUEST_METHOD"] == "GET"
        me = self._player_without_news(environ) if is_poll else None
        if me is None:
            return self._next(environ, start_response)
        ms_left = me.ms_left
        body = clock_face(ms_left).encode()
        headers = [*HEADERS, ("Content-Length", str(len(body)))]
        if ms_left is not None:
            headers.append(("X-Ms-Left", str(ms_left)))
        start_response("200 OK", headers)
        return [body]

    def _player_without_news(self, environ: dict[str, Any]) -> Situation | None:
        cookies = environ.get("HTTP_COOKIE", "")
        ticket = self._ticket_in(cookies) if len(cookies) <= LONGEST_REMEMBERED_COOKIE else None
        if ticket is None or ticket.expires_at < time.time():
            return None
        with self._app.app_context(), suppress(SQLAlchemyError, NotFound):
            now = runtime().config.clock()
            me = situation_of(ticket.contest_id, ticket.player_id, ticket.session_key, now)
            if me and environ.get("QUERY_STRING") == f"seen={Seen.of(me)}":
                presence.note(ticket.contest_id, ticket.player_id, now)
                return me
        return None

    def _read_ticket(self, cookies: str) -> Ticket | None:
        app = self._app
        assert isinstance(app.session_interface, SecureCookieSessionInterface)
        signer = app.session_interface.get_signing_serializer(app)
        assert signer is not None
        cookie = parse_cookie(cookies).get(app.config["SESSION_COOKIE_NAME"], "")
        try:
            session, signed_at = signer.loads(cookie, return_timestamp=True)
        except BadData:
            return None
        if "player" not in session:
            return None
        contest_id, player_id, session_key = session["player"]
        expires_at = (signed_at + app.permanent_session_lifetime).timestamp()
        return Ticket(contest_id, player_id, session_key, expires_at)


def init_app(app: Flask) -> None:
    app.wsgi_app = RoutinePolls(app)  # type: ignore[method-assign]
