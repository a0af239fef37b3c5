"""How long a teacher's data is kept."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from puzzleswiss.models.organiser import USUAL_RETENTION_DAYS
from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.privacy import retention
from puzzleswiss.web.arrival import now
from puzzleswiss.web.contests.contest_form import own_time_zone
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.tables import page_of
from puzzleswiss.web.typed_numbers import typed_number

bp = Blueprint("retention", __name__)


@bp.route("/teacher/privacy", methods=["GET", "POST"])
def settings() -> ResponseReturnValue:
    organiser_id = organiser().id
    if request.method != "POST":
        return _settings_page()
    typed, limits = request.form.get("days", ""), (retention.FEWEST_DAYS, retention.MOST_DAYS)
    try:
        days = int(typed_number(typed, "days", *limits, whole=True))
    except FieldError as error:
        return _settings_page(error), 422
    doomed = retention.expired(organiser_id, days, now())
    if doomed and "sure" not in request.form:
        return render_template("privacy/shorten.html", days=days, doomed=doomed)
    retention.set_days(organiser_id, days)
    retention.delete_expired(organiser_id, now())
    flash(_("Your changes are saved."))
    return redirect(url_for(".settings"), 303)


def _settings_page(error: FieldError | None = None) -> str:
    who = organiser()
    return render_template(
        "privacy/settings.html",
        error=error,
        days=who.retention_days,
        usual_days=USUAL_RETENTION_DAYS,
        page=page_of(retention.schedule(who.id, who.retention_days), lambda kept: kept.name),
        time_zone=own_time_zone(),
    )
