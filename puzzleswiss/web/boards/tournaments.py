"""The teacher's list of board tournaments, and making, editing and deleting one."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from wtforms import BooleanField

from puzzleswiss.services.boards import entering, pairing, tournaments
from puzzleswiss.services.boards.event import load
from puzzleswiss.services.people import classes
from puzzleswiss.web.arrival import LARGEST_UPLOAD_BYTES, accepts_upload, now
from puzzleswiss.web.boards import board_forms, list_entry, trf_import
from puzzleswiss.web.boards.board_forms import NewTournament, Settings, own_tournament, render
from puzzleswiss.web.forms import EditForm
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.refusals import refusal_flashed
from puzzleswiss.web.time_zones import own_time_zone

bp = Blueprint("boards", __name__, url_prefix="/teacher/boards")


class EditSettings(Settings, EditForm):
    finish = BooleanField()


@bp.get("")
def index() -> str:
    rows = tournaments.owned_by(organiser().id)
    return render_template("boards/index.html", rows=rows, time_zone=own_time_zone())


@bp.route("/new", methods=["GET", "POST"])
@accepts_upload(LARGEST_UPLOAD_BYTES)
def new() -> ResponseReturnValue:
    organiser_id, form = organiser().id, NewTournament()
    if form.validate_on_submit():
        with form.refusals():
            posted = form.settings()
            if preview := trf_import.preview_if_posted():
                return preview
            if listed := list_entry.posted_list():
                return list_entry.review_for_new(form, listed)
            tournament_id = entering.create_with(organiser_id, posted, form.chosen_class(), now())
            return redirect(url_for("board_rounds.show", tournament_id=tournament_id), 303)
    return form.render("boards/new.html", classes=classes.labels(organiser_id))


@bp.route("/<int:tournament_id>/settings", methods=["GET", "POST"])
def settings(tournament_id: int) -> ResponseReturnValue:
    tournament = own_tournament(tournament_id)
    form = EditSettings(obj=tournament, naming="full" if tournament.shows_full_names else "short")
    if form.validate_on_submit():
        with form.refusals():
            changed = {"shows_full_names" if key == "naming" else key for key in form.changes()}
            posted = form.settings()._asdict()
            tournaments.edit(
                tournament_id, {key: posted[key] for key in changed & {*posted}}, now()
            )
            if form.finish.data:
                with refusal_flashed():  # the settings are saved all the same
                    pairing.set_finished(tournament_id, True, now())
            else:
                flash(_("Your changes are saved."))
            return redirect(url_for("board_rounds.show", tournament_id=tournament_id), 303)
    event = load(tournament)
    warning = board_forms.rounds_warning(event)
    return render("settings", tournament, event, form=form, warning=warning), form.status


@bp.route("/<int:tournament_id>/delete", methods=["GET", "POST"])
def delete(tournament_id: int) -> ResponseReturnValue:
    tournament = own_tournament(tournament_id)
    if request.method != "POST":
        return render("delete", tournament)
    tournaments.remove(tournament_id)
    flash(_("The tournament is deleted."))
    return redirect(url_for(".index"), 303)
