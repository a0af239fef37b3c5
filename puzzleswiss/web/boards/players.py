"""A board tournament's players: absences, corrections and withdrawal."""

from functools import partial

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from puzzleswiss.fide import TITLES
from puzzleswiss.messages import UserError
from puzzleswiss.services.boards import entering, players
from puzzleswiss.services.boards.entry_list import MAX_RATING, Newcomer
from puzzleswiss.services.boards.event import entrants_of, load
from puzzleswiss.services.typed_text import MAX_LISTED_NAME_LENGTH, name_key, tidy_name
from puzzleswiss.web.arrival import now, posted_number
from puzzleswiss.web.boards import board_forms
from puzzleswiss.web.boards.board_forms import own_tournament, render
from puzzleswiss.web.refusals import refusal_flashed
from puzzleswiss.web.typed_numbers import typed_number

bp = Blueprint("board_players", __name__, url_prefix="/teacher/boards/<int:tournament_id>/players")


@bp.get("")
def index(tournament_id: int) -> str:
    tournament = own_tournament(tournament_id)
    event = load(tournament)
    return render(
        "players",
        tournament,
        event,
        players=sorted(event.swiss.players, key=lambda player: name_key(player.name)),
        choices=partial(players.attendance_choices, event),
        classes=entering.class_choices(tournament.organiser_id),
        warning=board_forms.rounds_warning(event),
    )


@bp.post("/round/<int:number>")
def round_attendance(tournament_id: int, number: int) -> Response:
    own_tournament(tournament_id)
    posted = board_forms.posted_results("player", board_forms.AWAY_NAMES)
    with refusal_flashed():
        players.set_attendance(tournament_id, {(p, number): r for p, r in posted.items()}, now())
        flash(_("Your changes are saved."))
    return _back(tournament_id)


@bp.route("/<int:entrant_id>", methods=["GET", "POST"])
def player(tournament_id: int, entrant_id: int) -> ResponseReturnValue:
    tournament, error = own_tournament(tournament_id), None
    entrant = players.entrant_in(tournament_id, entrant_id)
    if request.method == "POST":
        try:
            players.edit(tournament_id, entrant_id, _posted_details(entrant.title), now())
        except UserError as refusal:
            error = refusal
        else:
            flash(_("Your changes are saved."))
            return _back(tournament_id)
    event = load(tournament)
    page = render(
        "player",
        tournament,
        event,
        player=event.swiss.player(entrant_id),
        titles={title: title or "–" for title in ("", *TITLES, entrant.title)},
        choices=partial(players.attendance_choices, event),
        error=error,
    )
    return page, 422 if error else 200


@bp.post("/<int:entrant_id>/rounds")
def player_attendance(tournament_id: int, entrant_id: int) -> Response:
    own_tournament(tournament_id)
    posted = board_forms.posted_results("round", board_forms.AWAY_NAMES)
    wanted = {(entrant_id, number): result for number, result in posted.items()}
    with refusal_flashed():
        players.set_attendance(tournament_id, wanted, now())
        flash(_("Your changes are saved."))
    return redirect(url_for(".player", tournament_id=tournament_id, entrant_id=entrant_id), 303)


@bp.post("/<int:entrant_id>/withdraw")
def withdraw(tournament_id: int, entrant_id: int) -> Response:
    own_tournament(tournament_id)
    change = players.withdraw if posted_number("withdrawn") else players.bring_back
    change(tournament_id, entrant_id, now())
    return _back(tournament_id)


@bp.route("/<int:entrant_id>/remove", methods=["GET", "POST"])
def remove(tournament_id: int, entrant_id: int) -> ResponseReturnValue:
    tournament = own_tournament(tournament_id)
    if request.method != "POST":
        return render("remove", tournament, entrant=players.entrant_in(tournament_id, entrant_id))
    if any(entrant.id == entrant_id for entrant in entrants_of(tournament_id)):
        with refusal_flashed():
            players.remove(tournament_id, entrant_id, now())
    return _back(tournament_id)


def _posted_details(old_title: str) -> Newcomer:
    name = tidy_name(request.form.get("name", ""), max_length=MAX_LISTED_NAME_LENGTH)
    typed, title = request.form.get("rating", "").strip(), request.form.get("title", "")
    rating = int(typed_number(typed or "0", "rating", 0, MAX_RATING, whole=True))
    return Newcomer(name, "", rating or None, title if title in ("", *TITLES) else old_title)


def _back(tournament_id: int) -> Response:
    return redirect(url_for(".index", tournament_id=tournament_id), 303)
