"""A board tournament's rounds: pairing, results, changes by hand and the pairing sheet."""

import re

from flask import Blueprint, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from puzzleswiss.messages import UserError
from puzzleswiss.services.boards import pairing, rounds
from puzzleswiss.services.boards.event import load
from puzzleswiss.services.boards.players import OUT_OF_DATE
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web.arrival import accepts_upload, now, posted_number
from puzzleswiss.web.boards import board_forms
from puzzleswiss.web.boards.board_forms import own_tournament, render
from puzzleswiss.web.language import say
from puzzleswiss.web.polling import go_to
from puzzleswiss.web.refusals import refusal_flashed

bp = Blueprint("board_rounds", __name__, url_prefix="/teacher/boards/<int:tournament_id>")

#: A player's id, and that of the card that they are on.
PLACE = re.compile(r"([0-9]{1,9}):([0-9]{1,9})")


@bp.get("")
@bp.get("/rounds/<int:number>")
def show(tournament_id: int, number: int | None = None) -> ResponseReturnValue:
    tournament = own_tournament(tournament_id)
    if tournament.round_to_pair and number is None:
        return render("waiting", tournament)
    event = load(tournament)
    latest = event.swiss.rounds_paired
    if number is not None and not 1 <= number <= latest:
        return _back(tournament_id)
    number = number or latest
    if not number:
        return render("start", tournament, event, warning=board_forms.rounds_warning(event))
    reasons = event.reasons(event.boards.get(number, []))
    may_take_back = rounds.may_take_back(event, number)
    return render(
        "round", tournament, event, number=number, reasons=reasons, may_take_back=may_take_back
    )


@bp.get("/poll")
def poll(tournament_id: int) -> Response:
    if own_tournament(tournament_id).round_to_pair:
        return Response(status=204)
    return go_to(url_for(".show", tournament_id=tournament_id))


@bp.post("/pair")
def pair(tournament_id: int) -> Response:
    own_tournament(tournament_id)
    repeats = "repeats" in request.form
    with refusal_flashed():
        pairing.ask_for(tournament_id, posted_number("pair"), now(), repeats=repeats)
    return _back(tournament_id)


@bp.post("/rounds/<int:number>")
def save(tournament_id: int, number: int) -> Response:
    if not _record(tournament_id):
        flash(say(OUT_OF_DATE), "bad")
    elif "pair" in request.form:
        return pair(tournament_id)
    else:
        flash(_("The results are saved."))
    return _back(tournament_id, number)


@bp.post("/results")
@accepts_upload(board_forms.UPLOAD_BYTES)  # the script sends every list as a part of its own
def save_as_typed(tournament_id: int) -> Response:
    return Response(status=204 if _record(tournament_id) else 409)


@bp.post("/finish")
def finish(tournament_id: int) -> Response:
    own_tournament(tournament_id)
    with refusal_flashed():
        pairing.set_finished(tournament_id, bool(posted_number("finished")), now())
    return _back(tournament_id)


@bp.route("/rounds/<int:number>/take-back", methods=["GET", "POST"])
def take_back(tournament_id: int, number: int) -> ResponseReturnValue:
    tournament = own_tournament(tournament_id)
    if request.method != "POST":
        return render("take_back", tournament, number=number)
    with refusal_flashed():
        rounds.take_back(tournament_id, number, now())
    return _back(tournament_id)


@bp.route("/swap", methods=["GET", "POST"])
def swap(tournament_id: int) -> ResponseReturnValue:
    tournament, error = own_tournament(tournament_id), None
    if request.method == "POST":
        chosen = (PLACE.fullmatch(request.form.get(field, "")) for field in ("one", "other"))
        places = {int(place[1]): int(place[2]) for place in chosen if place}
        try:
            if rounds.swap(tournament_id, places, now()):
                flash(_("They have played each other before, so this game is a repeat."), "bad")
            return _back(tournament_id)
        except UserError as refusal:
            error = refusal
    event = load(tournament)
    number = event.swiss.rounds_paired
    if not number:
        return _back(tournament_id)
    seats = [
        (player, board)
        for player in sorted(event.swiss.players, key=lambda player: name_key(player.name))
        if (board := event.board_of(player.id, number)) or player.last_round is None
    ]
    return render("swap", tournament, event, seats=seats, error=error), 422 if error else 200


@bp.get("/rounds/<int:number>/sheet")
def sheet(tournament_id: int, number: int) -> str:
    tournament = own_tournament(tournament_id)
    event = load(tournament, public=True)
    if not 1 <= number <= event.swiss.rounds_paired:
        abort(404)
    return render("sheet", tournament, event, number=number)


def _record(tournament_id: int) -> bool:
    own_tournament(tournament_id)
    results = board_forms.posted_results("game", board_forms.GAME_RESULTS)
    return rounds.record(tournament_id, results, now())


def _back(tournament_id: int, number: int | None = None) -> Response:
    return redirect(url_for(".show", tournament_id=tournament_id, number=number), 303)
