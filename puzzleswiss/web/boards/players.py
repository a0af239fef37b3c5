"""A board tournament's players: absences, corrections and withdrawal."""

from functools import partial

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from werkzeug import Response
from wtforms import SelectField
from wtforms.fields import SelectChoice

from puzzleswiss.fide import TITLES
from puzzleswiss.services.boards import players
from puzzleswiss.services.boards.entry_list import MAX_RATING
from puzzleswiss.services.boards.event import entrants_of, load, shown_names
from puzzleswiss.services.people import classes
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web.arrival import accepts_upload, now
from puzzleswiss.web.boards import board_forms, list_entry
from puzzleswiss.web.boards.board_forms import (
    AWAY_NAMES,
    PlayerList,
    ResultLists,
    own_tournament,
    render,
)
from puzzleswiss.web.forms import EditForm, Form, Id, Number, Text
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.refusals import refusal_flashed

bp = Blueprint("board_players", __name__, url_prefix="/teacher/boards/<int:tournament_id>/players")


# Each page is one form, so that no button throws away what was chosen beside it.
class Attendance(PlayerList):
    number = Id(optional=True)
    player = ResultLists(AWAY_NAMES)
    from_class = Id(optional=True)


class Details(EditForm):
    name = Text(_l("Name"))
    shown_name = Text(_l("Shown as"))
    rating = Number(_l("Rating"), least=0, most=MAX_RATING, optional=True)
    title = SelectField(_l("Chess title"))


class Rounds(Form):
    round = ResultLists(AWAY_NAMES)
    withdrawn = Id(optional=True)


@bp.route("", methods=["GET", "POST"])
@accepts_upload(board_forms.UPLOAD_BYTES)
def index(tournament_id: int) -> ResponseReturnValue:
    tournament, form = own_tournament(tournament_id), Attendance()
    if form.is_submitted():
        if wanted := {(who, form.number.data or 0): to for who, to in form.player.data.items()}:
            with refusal_flashed():
                players.set_attendance(tournament_id, wanted, now())
                flash(_("Your changes are saved."))
        if form.file.data or form.players.data.strip():
            return list_entry.add(tournament_id)
        if class_id := form.from_class.data:
            url = url_for("board_lists.from_class", tournament_id=tournament_id, class_id=class_id)
            return redirect(url, 303)
        return _back(tournament_id)
    event = load(tournament)
    return render(
        "players",
        tournament,
        event,
        form=form,
        players=sorted(event.swiss.players, key=lambda player: name_key(player.name)),
        choices=partial(players.attendance_choices, event),
        shown_names=shown_names(tournament_id),
        classes=classes.labels(organiser().id),
        warning=board_forms.rounds_warning(event),
    )


@bp.route("/<int:entrant_id>", methods=["GET", "POST"])
def player(tournament_id: int, entrant_id: int) -> ResponseReturnValue:
    tournament = own_tournament(tournament_id)
    entrant = players.entrant_in(tournament_id, entrant_id)
    form = Details(obj=entrant, shown_name=shown_names(tournament_id)[entrant_id])
    rounds = Rounds()
    form.title.choices = [
        SelectChoice(t, t or "–") for t in dict.fromkeys(("", *TITLES, entrant.title))
    ]
    if form.validate_on_submit():
        with form.refusals():
            players.edit(tournament_id, entrant_id, form.changes(), now())
            wanted = {(entrant_id, number): to for number, to in rounds.round.data.items()}
            players.set_attendance(tournament_id, wanted, now())
            if rounds.withdrawn.data is not None:
                change = players.withdraw if rounds.withdrawn.data else players.bring_back
                change(tournament_id, entrant_id, now())
            flash(_("Your changes are saved."))
            return _back(tournament_id)
    event = load(tournament)
    page = render(
        "player",
        tournament,
        event,
        form=form,
        rounds=rounds.round,
        player=event.swiss.player(entrant_id),
        is_erased=entrant.is_erased,
        choices=partial(players.attendance_choices, event),
    )
    return page, form.status


@bp.route("/<int:entrant_id>/remove", methods=["GET", "POST"])
def remove(tournament_id: int, entrant_id: int) -> ResponseReturnValue:
    tournament = own_tournament(tournament_id)
    if request.method != "POST":
        return render("remove", tournament, entrant=players.entrant_in(tournament_id, entrant_id))
    if any(entrant.id == entrant_id for entrant in entrants_of(tournament_id)):
        with refusal_flashed():
            players.remove(tournament_id, entrant_id, now())
    return _back(tournament_id)


def _back(tournament_id: int) -> Response:
    return redirect(url_for(".index", tournament_id=tournament_id), 303)
