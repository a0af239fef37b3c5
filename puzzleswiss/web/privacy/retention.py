"""How long a teacher's data is kept, and what becomes of it when it has expired."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_babel import ngettext
from werkzeug import Response

from puzzleswiss.models.organiser import USUAL_RETENTION_DAYS
from puzzleswiss.services.privacy import retention
from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import Form, Number, Text
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.tables import page_of
from puzzleswiss.web.time_zones import own_time_zone

bp = Blueprint("retention", __name__, url_prefix="/teacher/privacy")


class Period(Form):
    days = Number(
        _l("Days after its last use"),
        least=retention.FEWEST_DAYS,
        most=retention.MOST_DAYS,
    )


class Chosen(Form):
    #: The keys of what the page listed, so that nothing unseen is kept or deleted.
    what = Text()


@bp.route("", methods=["GET", "POST"])
def settings() -> ResponseReturnValue:
    who = organiser()
    form = Period(days=who.retention_days)
    if form.validate_on_submit():
        retention.set_days(who.id, form.days.data)
        flash(_("Your changes are saved."))
        return redirect(url_for(".settings"), 303)
    form.days.description = _(
        "The usual number is %(days)d: a school year and a month.", days=USUAL_RETENTION_DAYS
    )
    kept = retention.schedule(who.id)
    return form.render(
        "privacy/settings.html",
        expired=[each for each in kept if each.expires_at <= now()],
        page=page_of([each for each in kept if each.expires_at > now()], lambda k: k.row.name),
        time_zone=own_time_zone(),
    )


@bp.post("/keep")
def keep() -> Response:
    if retention.keep(organiser().id, set(Chosen().what.data.split()), now()):
        days = organiser().retention_days
        flash(ngettext("Kept for another %(num)d day.", "Kept for another %(num)d days.", days))
    else:
        flash(_("That has already been deleted."), "bad")
    return _home()


@bp.route("/delete", methods=["GET", "POST"])
def delete() -> ResponseReturnValue:
    form, only = Chosen(), request.args.get("only")
    if not form.is_submitted():
        expired = retention.expired(organiser().id, now())
        doomed = [kept for kept in expired if only in (None, kept.key)]
        return render_template("privacy/delete.html", doomed=doomed) if doomed else _home()
    keys = set(form.what.data.split())
    count = retention.delete_now(organiser().id, keys, now())
    flash(_("Deleted: %(count)d of %(asked)d.", count=count, asked=len(keys)))
    return _home()


def _home() -> Response:
    return redirect(url_for("contests.dashboard"), 303)
