"""The signed cookie that says who is asking."""

import time
from collections.abc import Mapping
from copy import copy
from datetime import timedelta
from functools import lru_cache
from typing import Any

from flask import Flask, Request, Response, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from itsdangerous import BadData

COOKIE = "puzzleswiss"
SIGNED_IN_FOR = timedelta(days=14)
REMEMBERED_COOKIES = 10_000
LONGEST_REMEMBERED_COOKIE = 1000


class CookieSessions(SecureCookieSessionInterface):
    """Checks a cookie's signature once, since a pupil sends the same one all through a contest."""

    def __init__(self, app: Flask) -> None:
        self._app = app
        self._remembered = lru_cache(REMEMBERED_COOKIES)(self._verified)

    def change_key(self, secret_key: str) -> None:
        self._app.secret_key = secret_key
        self._remembered.cache_clear()

    def read(self, cookie: str) -> Mapping[str, Any]:
        """What it holds, which must not be changed. Nothing, if it is forged or has expired."""
        is_short = len(cookie) <= LONGEST_REMEMBERED_COOKIE
        content, expires_at = self._remembered(cookie) if is_short else self._verified(cookie)
        return content if time.time() <= expires_at else {}

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession:
        content = self.read(request.cookies.get(COOKIE, ""))
        return self.session_class({name: copy(value) for name, value in content.items()})

    def save_session(self, app: Flask, session: Any, response: Response) -> None:
        """Flask gives only a date, which a device whose own is wrong takes to have passed."""
        if response.cache_control.immutable:
            return  # "Vary: Cookie" would have a browser fetch the file again after each join.
        super().save_session(app, session, response)
        if session.permanent and session.modified:
            max_age = f"; Max-Age={SIGNED_IN_FOR.total_seconds():.0f}"
            cookies = response.headers.getlist("Set-Cookie")
            cookies[-1] += max_age
            response.headers.setlist("Set-Cookie", cookies)

    def get_cookie_secure(self, app: Flask) -> bool:
        # A classroom's own network has no TLS, and there a Secure cookie would never come back.
        return request.is_secure

    def _verified(self, cookie: str) -> tuple[Mapping[str, Any], float]:
        signer = self.get_signing_serializer(self._app)
        assert signer is not None
        try:
            content, signed_at = signer.loads(cookie, return_timestamp=True)
        except BadData:
            return {}, 0
        return content, (signed_at + SIGNED_IN_FOR).timestamp()


def init_app(app: Flask) -> None:
    app.session_interface = CookieSessions(app)
    app.config.update(
        SESSION_COOKIE_NAME=COOKIE,
        SESSION_COOKIE_SAMESITE="Lax",
        PERMANENT_SESSION_LIFETIME=SIGNED_IN_FOR,
        # A slow poll that set the cookie could overwrite a newer sign-in.
        SESSION_REFRESH_EACH_REQUEST=False,
    )
