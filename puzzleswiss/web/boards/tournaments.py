"""The teacher's list of board tournaments, and making, editing and deleting one."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from puzzleswiss.fide.cards import MAX_ROUNDS
from puzzleswiss.messages import UserError
from puzzleswiss.services.boards import entering, tournaments
from puzzleswiss.services.boards.event import load
from puzzleswiss.services.typed_text import tidy_name
from puzzleswiss.web.arrival import accepts_upload, now, posted_number
from puzzleswiss.web.boards import board_forms
from puzzleswiss.web.boards.board_forms import own_tournament, render
from puzzleswiss.web.contests.contest_form import own_time_zone
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.typed_numbers import typed_number

bp = Blueprint("boards", __name__, url_prefix="/teacher/boards")


@bp.get("")
def index() -> str:
    rows = tournaments.owned_by(organiser().id)
    return render_template("boards/index.html", rows=rows, time_zone=own_time_zone())


@bp.route("/new", methods=["GET", "POST"])
@accepts_upload(board_forms.UPLOAD_BYTES)
def new() -> ResponseReturnValue:
    organiser_id, error = organiser().id, None
    if request.method == "POST":
        try:
            posted, intakes = _posted_settings(), board_forms.posted_lists()
            if request.form.get("class_id"):
                intakes.append(entering.from_class(organiser_id, posted_number("class_id")))
            tournament_id, notices = entering.create_with(organiser_id, posted, intakes, now())
        except UserError as refusal:
            error = refusal
        else:
            board_forms.flash_notices(notices)
            return redirect(url_for("board_rounds.show", tournament_id=tournament_id), 303)
    classes = entering.class_choices(organiser_id)
    return render_template("boards/new.html", classes=classes, error=error), 422 if error else 200


@bp.route("/<int:tournament_id>/settings", methods=["GET", "POST"])
def settings(tournament_id: int) -> ResponseReturnValue:
    tournament, error = own_tournament(tournament_id), None
    if request.method == "POST":
        try:
            tournaments.edit(tournament_id, _posted_settings(), now())
        except UserError as refusal:
            error = refusal
        else:
            flash(_("Your changes are saved."))
            return redirect(url_for("board_rounds.show", tournament_id=tournament_id), 303)
    event = load(tournament)
    warning = board_forms.rounds_warning(event)
    page = render("settings", tournament, event, error=error, warning=warning)
    return page, 422 if error else 200


@bp.route("/<int:tournament_id>/delete", methods=["GET", "POST"])
def delete(tournament_id: int) -> ResponseReturnValue:
    tournament = own_tournament(tournament_id)
    if request.method != "POST":
        return render("delete", tournament)
    tournaments.remove(tournament_id)
    flash(_("The tournament is deleted."))
    return redirect(url_for(".index"), 303)


def _posted_settings() -> tournaments.Settings:
    form = request.form
    return tournaments.Settings(
        name=tidy_name(form.get("name", "")),
        game="go" if form.get("game") == "go" else "chess",
        rounds=int(typed_number(form.get("rounds", ""), "rounds", 1, MAX_ROUNDS, whole=True)),
        shows_full_names=form.get("naming") == "full",
    )
