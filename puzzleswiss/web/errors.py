"""Friendly pages for whatever goes wrong."""

import logging

from flask import Flask, Response, make_response, render_template, request
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import DataError, InterfaceError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from werkzeug.exceptions import HTTPException

from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.services.errors import TRY_AGAIN, NotFound
from puzzleswiss.web.polling import is_htmx

EXPLANATIONS = {
    400: N_("That did not arrive properly. Go back and try again."),
    403: N_("This page is not for you."),
    404: N_("There is no such page. It may have been deleted, or is no longer shared with you."),
    405: N_("That button does not work from here. Go back and try again."),
    413: N_("That is too big to send. Go back and send less."),
    429: N_("That was a lot of wrong tries. Wait a minute, then try again."),
}
OUT_OF_DATE = N_("This page was out of date. Go back, reload it and try again. It needs cookies.")
SIGNED_OUT = N_(
    "You were signed out, so this is not saved yet. "
    "Sign in in a new tab, then come back here and press Try again."
)

logger = logging.getLogger(__name__)


def init_app(app: Flask) -> None:
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(CSRFError, lambda _: _page(Message(OUT_OF_DATE), 400))
    app.register_error_handler(NotFound, lambda _: _page(Message(EXPLANATIONS[404]), 404))
    app.register_error_handler(UserError, lambda error: _page(error.message, 409))
    # PostgreSQL refuses a few values that SQLite takes, such as text with a NUL in it.
    app.register_error_handler(DataError, lambda _: _page(Message(EXPLANATIONS[400]), 400))
    # InternalError is how PostgreSQL reports some failed writes, and being read-only.
    for storage_error in (OperationalError, InterfaceError, InternalError, PoolTimeout):
        app.register_error_handler(storage_error, _storage_is_down)


def hold_until_signed_in() -> Response:
    """For a form that would be much to type again."""
    return _try_again(401, SIGNED_OUT)


def _page(message: Message, status: int, **context: object) -> Response:
    page = make_response(render_template("error.html", message=message, **context), status)
    if status == 404 and is_htmx():
        page.headers["HX-Refresh"] = "true"  # its subject is gone: let the whole page say so
    return page


def _http_error(error: HTTPException) -> Response:
    status = error.code or 500
    if status >= 500:
        return _try_again(status)
    return _page(Message(EXPLANATIONS.get(status, EXPLANATIONS[400])), status)


def _storage_is_down(error: Exception) -> Response:
    logger.error("The database failed in %s: %s", request.endpoint, getattr(error, "orig", error))
    return _try_again(503)


def _try_again(status: int, why: str = TRY_AGAIN) -> Response:
    # The page carries the form, so that a pupil without script can send their entries again.
    fields = [pair for pair in request.form.items(multi=True) if "password" not in pair[0]]
    return _page(Message(why), status, resend=fields, is_signed_out=status == 401)
