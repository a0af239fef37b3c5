"""Entering a board tournament's players, from a list or a class."""

from collections.abc import Container

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import BooleanField

from puzzleswiss.messages import N_, UserError
from puzzleswiss.services.boards import entering, entry_list
from puzzleswiss.services.boards.event import entrants_of
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web.arrival import LARGEST_UPLOAD_BYTES, accepts_upload, now
from puzzleswiss.web.boards import board_forms, trf_import
from puzzleswiss.web.boards.board_forms import own_tournament, render
from puzzleswiss.web.forms import Form, Ids, LongText
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.people.list_preview import ListForm, Preview

bp = Blueprint("board_lists", __name__, url_prefix="/teacher/boards/<int:tournament_id>/players")

#: The fields of a new tournament that travel in its list's preview.
KEPT = ("name", "game", "rounds", "naming", "class_id")


class EntryForm(ListForm):
    pasted = LongText(_l("Names, one on each line"), name="players")


class FromClass(Form):
    pupil = Ids()
    everyone = BooleanField()


@bp.route("/add", methods=["GET", "POST"])
@accepts_upload(LARGEST_UPLOAD_BYTES)
def add(tournament_id: int) -> ResponseReturnValue:
    tournament, form = own_tournament(tournament_id), board_forms.PlayerList()
    if form.is_submitted():
        if page := trf_import.preview_if_posted(tournament_id):
            return page
        with form.refusals():
            if not (preview := posted_list()):
                raise UserError(N_("Paste the names, or choose a file."))
            return review(tournament_id, preview)
    return render("add_players", tournament, form=form), form.status


@bp.route("/class/<int:class_id>", methods=["GET", "POST"])
def from_class(tournament_id: int, class_id: int) -> ResponseReturnValue:
    tournament, form = own_tournament(tournament_id), FromClass()
    pupils = entering.from_class(organiser().id, class_id)
    if form.is_submitted():
        ticked = [each for each in pupils if form.everyone.data or each.pupil_id in form.pupil.data]
        _enter(tournament_id, ticked)
        return redirect(url_for("board_players.index", tournament_id=tournament_id), 303)
    entered = {entrant.pupil_id for entrant in entrants_of(tournament_id)}
    return render("from_class", tournament, pupils=[p for p in pupils if p.pupil_id not in entered])


def posted_list() -> Preview | None:
    form = EntryForm()
    return Preview(form, rated=True) if form.has_list else None


def review(tournament_id: int, preview: Preview) -> ResponseReturnValue:
    """Show the list or, once it has been seen, enter its players."""
    entered = {name_key(entrant.name) for entrant in entrants_of(tournament_id)}
    listed = _read(preview, entered)
    with preview.form.refusals():
        if preview.is_confirmed():
            _enter(tournament_id, [listed[line.key] for line in preview.ticked])
            next_page = "board_players.index" if entered else "board_rounds.show"
            return redirect(url_for(next_page, tournament_id=tournament_id), 303)
    return render("preview", own_tournament(tournament_id), preview=preview), preview.form.status


def review_for_new(new: board_forms.NewTournament, preview: Preview) -> ResponseReturnValue:
    """The tournament is made only with its list, so that Back and Cancel leave nothing behind."""
    settings, pupils = new.settings(), new.chosen_class()
    places = {name_key(pupil.name): place for place, pupil in enumerate(pupils)}
    listed = _read(preview, places)
    for player in listed.values():  # a pupil's rating can only come from the list
        if (place := places.get(name_key(player.name))) is not None:
            pupils[place] = pupils[place]._replace(rating=player.rating, title=player.title)
    with preview.form.refusals():
        if preview.is_confirmed():
            players = [*pupils, *(listed[line.key] for line in preview.ticked)]
            tournament_id = entering.create_with(organiser().id, settings, players, now())
            return redirect(url_for("board_rounds.show", tournament_id=tournament_id), 303)
    kept = {each.name: each.raw_data[0] for each in new if each.name in KEPT and each.raw_data}
    return render_template("boards/preview.html", preview=preview, kept=kept), preview.form.status


def _read(preview: Preview, entered: Container[str]) -> dict[str, entry_list.Newcomer]:
    """The player on each line, by the line's key. Also labels the lines."""
    try:
        read = entry_list.newcomers([line.pupil for line in preview.lines])
    except UserError as error:
        read = []
        preview.refuse(error)
    players = {line.key: player for line, player in zip(preview.lines, read, strict=True)}
    for line, player in zip(preview.lines, read, strict=True):
        line.label, line.note = player.name, f"{player.title} {player.rating or ''}".strip()
        if name_key(player.name) in entered:
            line.is_locked, line.note = True, _("Already entered")
    return players


def _enter(tournament_id: int, players: list[entry_list.Newcomer]) -> None:
    board_forms.flash_added(*entering.enter(tournament_id, players, now()))
