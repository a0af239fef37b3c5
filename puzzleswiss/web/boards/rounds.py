"""A board tournament's rounds: pairing, results, changes by hand and the pairing sheet."""

from collections.abc import Iterator, Mapping

from flask import Blueprint, abort, flash, jsonify, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_login import current_user
from werkzeug import Response
from wtforms import BooleanField
from wtforms.fields import SelectChoice

from puzzleswiss.fide import Result
from puzzleswiss.messages import N_
from puzzleswiss.models.board import BoardTournament
from puzzleswiss.services.boards import pairing, rounds
from puzzleswiss.services.boards.event import Event, load
from puzzleswiss.services.boards.players import OUT_OF_DATE
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web.arrival import accepts_upload, now
from puzzleswiss.web.boards import board_forms
from puzzleswiss.web.boards.board_forms import AWAY_NAMES, ResultLists, own_tournament, render
from puzzleswiss.web.errors import hold_until_signed_in
from puzzleswiss.web.forms import Choice, Form, Id, posted
from puzzleswiss.web.language import say
from puzzleswiss.web.polling import go_to
from puzzleswiss.web.refusals import refusal_flashed

bp = Blueprint("board_rounds", __name__, url_prefix="/teacher/boards/<int:tournament_id>")

PAIRS_CHANGED = N_(
    "The pairs were changed on another device. Results for the old pairs are not saved."
)


class Pairing(Form):
    pair = Id()
    repeats = BooleanField()


class Results(Form):
    game = ResultLists(board_forms.GAME_RESULTS)
    pair = Id(optional=True)
    by_script = BooleanField()


class Swap(Form):
    """A choice is a player's id and that of the card that they are on."""

    one = Choice(_l("One player"))
    other = Choice(_l("The other player"))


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
    return _round_page(tournament, event, number, {})


@bp.get("/poll")
def poll(tournament_id: int) -> Response:
    if own_tournament(tournament_id).round_to_pair:
        return Response(status=204)
    return go_to(url_for(".show", tournament_id=tournament_id))


@bp.post("/pair")
def pair(tournament_id: int) -> Response:
    own_tournament(tournament_id)
    form = Pairing()
    with refusal_flashed():
        pairing.ask_for(tournament_id, form.pair.data, now(), repeats=form.repeats.data)
    return _back(tournament_id)


@bp.post("/rounds/<int:number>")
@accepts_upload(board_forms.UPLOAD_BYTES)  # a large round outgrows an ordinary form
def save(tournament_id: int, number: int) -> ResponseReturnValue:
    form = Results()
    if not (current_user.is_authenticated or form.by_script.data):
        return hold_until_signed_in()
    tournament = own_tournament(tournament_id)
    rounds.record(tournament_id, form.game.data, now(), form.game.shown)
    stored = rounds.results_of(tournament_id, number)
    if form.by_script.data:
        return jsonify({f"game{game}": result or "" for game, result in stored.items()})
    clashes = {game: new for game, new in form.game.data.items() if stored.get(game, new) != new}
    if is_stale := not stored or form.game.data.keys() - stored:
        flash(say(PAIRS_CHANGED), "bad")
    if clashes:
        return _round_page(tournament, load(tournament), number, clashes), 409
    if not is_stale:
        if form.pair.data:
            return pair(tournament_id)
        flash(_("The results are saved."))
    return _back(tournament_id, number)


@bp.post("/finish")
def finish(tournament_id: int) -> Response:
    own_tournament(tournament_id)
    with refusal_flashed():
        pairing.set_finished(tournament_id, bool(posted("finished", Id())), now())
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
    tournament, form = own_tournament(tournament_id), Swap()
    event = load(tournament)
    if not event.swiss.rounds_paired:
        return _back(tournament_id)
    form.one.choices = form.other.choices = [SelectChoice("", "–"), *_places(event)]
    if form.validate_on_submit():
        chosen = (field.data.split(":") for field in (form.one, form.other) if field.data)
        with form.refusals():
            if rounds.swap(tournament_id, {int(who): int(card) for who, card in chosen}, now()):
                flash(_("They have played each other before, so this game is a repeat."), "bad")
            return _back(tournament_id)
    elif form.errors:
        form.one.errors = form.other.errors = []
        form.form_errors.append(say(OUT_OF_DATE))
    return render("swap", tournament, event, form=form), form.status


@bp.get("/rounds/<int:number>/sheet")
def sheet(tournament_id: int, number: int) -> str:
    tournament = own_tournament(tournament_id)
    event = load(tournament, public=True)
    if not 1 <= number <= event.swiss.rounds_paired:
        abort(404)
    return render("sheet", tournament, event, number=number)


def _round_page(
    tournament: BoardTournament, event: Event, number: int, clashes: Mapping[int, Result | None]
) -> str:
    """``clashes`` are results that were typed here, for boards that another device had changed."""
    return render(
        "round",
        tournament,
        event,
        number=number,
        clashes=clashes,
        reasons=event.reasons(event.boards.get(number, [])),
        may_take_back=rounds.may_take_back(event, number),
        PAIRS_CHANGED=PAIRS_CHANGED,
    )


def _places(event: Event) -> Iterator[SelectChoice]:
    for player in sorted(event.swiss.players, key=lambda player: name_key(player.name)):
        board = event.board_of(player.id, event.swiss.rounds_paired)
        if board is None:
            if player.last_round is None:
                yield SelectChoice(
                    f"{player.id}:0", player.name + " (" + _("Not yet entered") + ")"
                )
        elif not (board.number and board.card.result):
            away = board.card.result and say(AWAY_NAMES[board.card.result])
            place = away or _("Board %(number)d", number=board.number)
            yield SelectChoice(f"{player.id}:{board.id}", f"{player.name} ({place})")


def _back(tournament_id: int, number: int | None = None) -> Response:
    return redirect(url_for(".show", tournament_id=tournament_id, number=number), 303)
