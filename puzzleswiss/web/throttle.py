"""Slows down guessing without locking out a class that shares one address.

Only wrong guesses count. A browser has a small allowance and an address a large one. An address
that has used its up can still enter the contests that it has already entered.
"""

import secrets
from contextlib import suppress

from flask import Flask, current_app, request, session
from limits import RateLimitItem, parse
from limits.errors import StorageError
from limits.storage import storage_from_string
from limits.strategies import FixedWindowRateLimiter
from werkzeug.exceptions import TooManyRequests

from puzzleswiss.config import Config
from puzzleswiss.services.people.accounts import token_hash

PER_BROWSER = parse("10 per minute")
CODES_PER_ADDRESS = parse("300 per minute")
PASSWORDS_PER_ACCOUNT = parse("30 per 5 minutes")
ENTERED_TODAY = parse("1 per 12 hours")


def init_app(app: Flask, config: Config) -> None:
    storage = storage_from_string(config.redis_url or "memory://", wrap_exceptions=True)
    app.extensions["throttle"] = FixedWindowRateLimiter(storage)


def judge_code(contest_id: int | None) -> None:
    """Count a code that leads to this contest, or to none. Raises 429 after too many."""
    browser, address = browser_id(), request.remote_addr or ""
    if _is_used_up(PER_BROWSER, "code", browser):
        raise TooManyRequests
    entered = ("entered", address, str(contest_id))
    is_familiar = contest_id is not None and _is_used_up(ENTERED_TODAY, *entered)
    if _is_used_up(CODES_PER_ADDRESS, "code", address) and not is_familiar:
        raise TooManyRequests
    if contest_id is None:
        _use(PER_BROWSER, "code", browser)
        _use(CODES_PER_ADDRESS, "code", address)
    elif not is_familiar:
        _use(ENTERED_TODAY, *entered)


def before_password(name_key: str) -> None:
    """Raises 429 after too many. A pupil's guessing cannot shut out the teacher's own browser."""
    account = token_hash(name_key)[:16]
    if _is_used_up(PER_BROWSER, "password", browser_id()):
        raise TooManyRequests
    if session.get("trusted") != account and _is_used_up(PASSWORDS_PER_ACCOUNT, account):
        raise TooManyRequests


def wrong_password(name_key: str) -> None:
    _use(PER_BROWSER, "password", browser_id())
    _use(PASSWORDS_PER_ACCOUNT, token_hash(name_key)[:16])


def trust_browser(name_key: str) -> None:
    session["trusted"] = token_hash(name_key)[:16]


def browser_id() -> str:
    return str(session.setdefault("browser", secrets.token_hex(6)))


# While Redis is away nobody is throttled: a contest matters more.


def _is_used_up(limit: RateLimitItem, *key: str) -> bool:
    with suppress(StorageError):
        return not current_app.extensions["throttle"].test(limit, *key)
    return False


def _use(limit: RateLimitItem, *key: str) -> None:
    with suppress(StorageError):
        current_app.extensions["throttle"].hit(limit, *key)
