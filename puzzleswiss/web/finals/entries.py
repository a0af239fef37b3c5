"""Changes to one of a school's pupils in a final."""

from flask import Blueprint, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from puzzleswiss.models.final import School
from puzzleswiss.services.codes import spaced
from puzzleswiss.services.contests import cards
from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.finals import entries
from puzzleswiss.web.finals.final_view import Visit, pupil_may_be_gone
from puzzleswiss.web.finals.forms import PupilChange
from puzzleswiss.web.identity import act

bp = Blueprint("entries", __name__, url_prefix="/teacher/schools/<int:school_id>")


@bp.route("/pupils/<int:player_id>", methods=["GET", "POST"])
def pupil(school_id: int, player_id: int) -> ResponseReturnValue:
    visit, form = Visit.to(school_id), PupilChange()
    if form.is_submitted():
        with form.refusals(), pupil_may_be_gone():
            _change(visit.school, player_id, form)
        if not form.errors:
            return redirect(url_for("schools.pupils", school_id=school_id), 303)
    player = entries.own_player(visit.school, player_id)
    if not form.name.raw_data:
        form.name.data = player.name
    division = state_of(player.contest_id).contest
    page = visit.page("finals/schools/pupil.html", player=player, division=division, form=form)
    return page, form.status


def _change(school: School, player_id: int, form: PupilChange) -> None:
    if form.substitute.raw_data:
        entries.substitute(school, player_id, form.substitute.data, act())
        flash(_("The substitute is entered. Give them their own login card."))
    elif form.name.raw_data:
        entries.rename(school, player_id, form.name.data, act())
    elif form.old_code.data:
        player = entries.own_player(school, player_id)
        cards.reissue_for_player(player.contest_id, player_id, form.old_code.data, act())
        flash(_("The code for %(name)s is %(code)s.", name=player.name, code=spaced(player.code)))
    elif form.take_off.data:
        entries.take_off(school, player_id, act())
