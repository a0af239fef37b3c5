"""A public page on which a school tries its devices and network. The server stores nothing."""

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask_wtf.csrf import CSRFError
from werkzeug import Response

from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import Text, posted
from puzzleswiss.web.polling import is_htmx

bp = Blueprint("device_check", __name__, url_prefix="/check")

#: Accents, another script and the characters that a filter might strip from a form.
SAMPLE = "Zoë <Ї> & 123"
POLLS = 5
QUICK_MS = 300
USABLE_MS = 1500


@bp.get("")
def start() -> str:
    session["device_check"] = True
    return render_template("site/device_check/start.html", sample=SAMPLE)


@bp.post("")
def send() -> Response:
    return _to_verdicts()


@bp.errorhandler(CSRFError)
def send_without_cookie(_error: CSRFError) -> Response:
    """A device that drops cookies fails the CSRF check, and is just what this page is for."""
    return _to_verdicts()


@bp.get("/verdicts")
def verdicts() -> str:
    return render_template(
        "site/device_check/verdicts.html",
        has_cookies="device_check" in session,
        form_arrived=request.args.get("form") == "1",
        **_delay(_since_sent()),
    )


@bp.get("/poll")
def poll() -> str:
    """Each answer makes the page ask again at once, so the gaps between them are round trips."""
    count = min(POLLS, max(0, request.args.get("count", 0, type=int)))
    # The first request also waited for the script to load, so it is not timed.
    slowest = max(0, request.args.get("slowest", 0, type=int), _since_sent() or 0)
    is_done = count == POLLS
    return render_template(
        "site/device_check/_network.html",
        has_script=True,
        polls_work=is_done and is_htmx(),
        is_done=is_done,
        next_url=url_for(".poll", count=count + 1, slowest=slowest, sent=now()),
        **_delay(slowest if is_done else None),
    )


def _to_verdicts() -> Response:
    arrived = posted("sample", Text()) == SAMPLE
    return redirect(url_for(".verdicts", form=int(arrived), sent=now()), 303)


def _since_sent() -> int | None:
    """None for an address that was reloaded or passed on long after."""
    sent = request.args.get("sent", type=int)
    return now() - sent if sent is not None and 0 <= now() - sent <= 30_000 else None


def _delay(ms: int | None) -> dict[str, object]:
    if ms is None:
        return {"delay_ms": None}
    kind = "good" if ms <= QUICK_MS else "busy" if ms <= USABLE_MS else "bad"
    return {"delay_ms": min(ms, 30_000), "delay_kind": kind}
