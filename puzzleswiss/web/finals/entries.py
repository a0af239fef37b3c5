"""Changes to one of a school's pupils in a final."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from puzzleswiss.services.contests import cards
from puzzleswiss.services.errors import FieldError, NotFound
from puzzleswiss.services.finals import entries
from puzzleswiss.web.finals.final_view import Visit
from puzzleswiss.web.identity import act

bp = Blueprint("entries", __name__, url_prefix="/teacher/schools/<int:school_id>")


@bp.route("/pupils/<int:player_id>", methods=["GET", "POST"])
def pupil(school_id: int, player_id: int) -> ResponseReturnValue:
    visit = Visit.to(school_id)
    if request.method != "POST":
        return _pupil_page(visit, player_id)
    try:
        _change_pupil(visit, player_id)
    except FieldError as error:
        return _pupil_page(visit, player_id, error=error), 422
    except NotFound:  # the first of two presses has taken the pupil off the list
        pass
    return _to_list(school_id)


def _change_pupil(visit: Visit, player_id: int) -> None:
    school, form = visit.school, request.form
    if "substitute" in form:
        entries.substitute(school, player_id, form["substitute"], act())
        flash(_("The substitute is entered. Give them their own login card."))
    elif "name" in form:
        entries.rename(school, player_id, form["name"], act())
    elif "old_code" in form:
        contest_id = entries.own_player(school, player_id).contest_id
        cards.reissue_for_player(contest_id, player_id, form["old_code"], act())
    elif "take_off" in form:
        entries.take_off(school, player_id, act())


def _pupil_page(visit: Visit, player_id: int, **context: object) -> str:
    player = entries.own_player(visit.school, player_id)
    return visit.page("finals/schools/pupil.html", player=player, **context)


def _to_list(school_id: int) -> Response:
    return redirect(url_for("schools.pupils", school_id=school_id), 303)
