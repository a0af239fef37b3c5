"""Makes every form safe to send twice, by a double click or a reload.

Each page gives its forms a new ``press`` value. If a post repeats the last one with which this
browser changed anything, it is not carried out: it gets the first one's reply and cookie.
"""

import hmac
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from hashlib import file_digest
from typing import Any, NamedTuple, TypeVar

from flask import Flask, Response, abort, current_app, g, request, session
from flask.sessions import session_json_serializer as serializer
from redis import RedisError

from puzzleswiss.models.base import has_written
from puzzleswiss.services.runtime import runtime
from puzzleswiss.web.polling import is_htmx

#: A reply may hold a name or a secret link, so it is not kept for long.
REMEMBERED_SECONDS = 900
#: For the first of two presses to finish. After that its process is taken to have died.
PATIENCE_SECONDS = 30

View = TypeVar("View", bound=Callable[..., object])


class _Press(NamedTuple):
    #: Redis keys: one that exists while the post is carried out, and one for the browser's reply.
    claim: str
    last_reply: str
    session_before: dict[str, Any]


def handles_repeats(view: View) -> View:
    """For a view that tells a repeat by itself. Put it directly under the route."""
    vars(view)["handles_repeats"] = True
    return view


def init_app(app: Flask) -> None:
    app.add_template_global(press)
    app.before_request(_answer_repeat)
    app.after_request(_remember)
    app.teardown_request(_release)


def press() -> str:
    return str(g.setdefault("new_press", secrets.token_urlsafe(6)))


def _answer_repeat() -> Response | None:
    view = current_app.view_functions.get(request.endpoint or "")
    if request.method != "POST" or "press" not in request.form or view is None:
        return None
    # htmx sends one form many times over, and never sends it again by itself.
    if is_htmx() or hasattr(view, "handles_repeats"):
        return None
    browser = session.get("csrf_token")
    files = [(name, _digest(file.stream)) for name, file in request.files.items(multi=True)]
    sent = _key(browser, request.full_path, list(request.form.items(multi=True)), files)
    pressed = _Press(sent, _key(browser), deepcopy(dict(session)))
    with suppress(RedisError):  # without Redis, a lesson must still go on
        _take_turn(pressed.claim)
        g.pressed = pressed
        stored: Any = runtime().redis.get(pressed.last_reply)
        if stored and (reply := serializer.loads(stored))["claim"] == pressed.claim:
            for name in reply["removed"]:
                session.pop(name, None)
            session.update(reply["changed"])
            return Response(reply["body"], reply["status"], reply["headers"])
    return None


def _take_turn(claim: str) -> None:
    give_up_at = time.monotonic() + 2 * PATIENCE_SECONDS
    while not runtime().redis.set(claim, 1, nx=True, ex=PATIENCE_SECONDS):
        if time.monotonic() > give_up_at:
            abort(503)
        time.sleep(0.05)


def _remember(response: Response) -> Response:
    pressed: _Press | None = g.get("pressed")
    if pressed and has_written() and response.status_code < 400:
        before = pressed.session_before
        reply = {
            "claim": pressed.claim,
            "status": response.status_code,
            "headers": list(response.headers),
            "body": response.get_data(),
            "changed": {name: kept for name, kept in session.items() if before.get(name) != kept},
            "removed": [name for name in before if name not in session],
        }
        with suppress(RedisError):
            runtime().redis.set(pressed.last_reply, serializer.dumps(reply), ex=REMEMBERED_SECONDS)
    return response


def _release(_error: BaseException | None) -> None:
    if pressed := g.pop("pressed", None):
        with suppress(RedisError):
            runtime().redis.delete(pressed.claim)


def _key(*parts: object) -> str:
    """Keyed, since a form may hold a password."""
    secret = runtime().config.secret_key.encode()
    return "puzzleswiss:press:" + hmac.digest(secret, ascii(parts).encode(), "sha256").hex()


def _digest(upload: Any) -> str:
    digest = file_digest(upload, "sha256").hexdigest()
    upload.seek(0)
    return digest
