"""A teacher's button leads back to its page, with a note if it was refused."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from flask import flash, redirect, url_for
from flask_babel import gettext as _
from werkzeug import Response

from puzzleswiss.messages import UserError
from puzzleswiss.web.identity import act, own_contest
from puzzleswiss.web.language import say


@contextmanager
def refusal_flashed() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        flash(say(error.message), "bad")


def flash_pupil_is_gone() -> None:
    flash(_("That pupil is no longer on the list. Nothing was changed."), "bad")


def carry_out(
    service: Callable[..., None], contest_id: int, *values: object, back: str | None = None
) -> Response:
    """Call a service as the contest's organiser, then go to ``back`` or the Live tab."""
    own_contest(contest_id)
    with refusal_flashed():
        service(contest_id, *values, act())
    return redirect(back or url_for("desk.live", contest_id=contest_id), 303)
