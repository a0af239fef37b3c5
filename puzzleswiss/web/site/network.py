"""Choosing the address that pupils type, and what to try when it does not work."""

from urllib.parse import urlsplit

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from puzzleswiss.services.runtime import runtime
from puzzleswiss.web import identity
from puzzleswiss.web.address import CHOICE_FILE, choices, is_local, public_url
from puzzleswiss.web.forms import Form, Id, Query, Text

bp = Blueprint("network", __name__, url_prefix="/teacher/network")


class Choice(Form):
    address = Text()


class Origin(Query):
    contest = Id(optional=True)


@bp.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    identity.organiser()
    form, contest_id = Choice(), Origin().contest.data
    if not form.is_submitted():
        return render_template(
            "site/network/index.html",
            addresses=choices(),
            is_unreachable=is_local(public_url()),
            contest_id=contest_id,
        )
    if form.address.data in (each.ip for each in choices()):
        (runtime().config.data_dir / CHOICE_FILE).write_text(form.address.data, "ascii")
        flash(_("Pupils now go to %(address)s. Their codes stay the same.", address=public_url()))
        if contest_id:
            return redirect(url_for("desk.live", contest_id=contest_id), 303)
    else:
        flash(_("This computer no longer has that address."), "bad")
    return redirect(url_for(".index", contest=contest_id), 303)


@bp.get("/it")
def for_it() -> str:
    identity.organiser()
    url = urlsplit(public_url())
    port = url.port or (443 if url.scheme == "https" else 80)
    return render_template("site/network/for_it.html", port=port)
