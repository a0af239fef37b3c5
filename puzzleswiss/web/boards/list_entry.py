"""Entering a board tournament's players, from a list or a class."""

from collections.abc import Sequence

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import ngettext
from werkzeug import Response

from puzzleswiss.services.boards import entering
from puzzleswiss.services.boards.event import entrants_of
from puzzleswiss.web.arrival import accepts_upload, now
from puzzleswiss.web.boards import board_forms, trf_import
from puzzleswiss.web.boards.board_forms import own_tournament, render
from puzzleswiss.web.identity import organiser

bp = Blueprint("board_lists", __name__, url_prefix="/teacher/boards/<int:tournament_id>/players")


@bp.route("/add", methods=["GET", "POST"])
@accepts_upload(board_forms.UPLOAD_BYTES)
def add(tournament_id: int) -> ResponseReturnValue:
    tournament, form = own_tournament(tournament_id), board_forms.PlayerList()
    if request.method == "POST":
        if preview := trf_import.preview_if_posted(tournament_id):
            return preview
        with form.refusals():
            return _enter(tournament_id, board_forms.posted_lists())
    return render("add_players", tournament, form=form), form.status


@bp.route("/class/<int:class_id>", methods=["GET", "POST"])
def from_class(tournament_id: int, class_id: int) -> ResponseReturnValue:
    tournament = own_tournament(tournament_id)
    if request.method == "POST":
        only = None if "everyone" in request.form else set(request.form.getlist("pupil"))
        return _enter(tournament_id, [entering.from_class(organiser().id, class_id, only)])
    entered = {entrant.pupil_id for entrant in entrants_of(tournament_id)}
    pupils = entering.from_class(organiser().id, class_id).players
    return render("from_class", tournament, pupils=[p for p in pupils if p.pupil_id not in entered])


def _enter(tournament_id: int, intakes: Sequence[entering.Intake]) -> Response:
    done = [entering.enter(tournament_id, intake, now()) for intake in intakes]
    added = sum(count for count, _notices in done)
    flash(ngettext("%(num)d player was added.", "%(num)d players were added.", added))
    board_forms.flash_notices(notice for _count, notices in done for notice in notices)
    return _back(tournament_id)


def _back(tournament_id: int) -> Response:
    return redirect(url_for("board_players.index", tournament_id=tournament_id), 303)
