"""Starting a rehearsal with computer players."""

from flask import Blueprint, redirect, url_for
from flask_babel import gettext as _
from werkzeug import Response

from puzzleswiss.services.desk import rehearsal
from puzzleswiss.web.arrival import now
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.time_zones import own_time_zone

bp = Blueprint("rehearsal", __name__, url_prefix="/teacher")


@bp.post("/rehearsal")
def begin() -> Response:
    contest_id = rehearsal.begin(organiser().id, _("Rehearsal"), own_time_zone(), now())
    return redirect(url_for("desk.live", contest_id=contest_id), 303)
