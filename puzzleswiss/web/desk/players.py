"""The Players tab: who is in a contest, and what the teacher can do about one of them."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from puzzleswiss.messages import UserError
from puzzleswiss.services.codes import spaced
from puzzleswiss.services.contests import cards
from puzzleswiss.services.contests.state import PlayerInfo, state_of
from puzzleswiss.services.desk import guests, players
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web.arrival import posted_number
from puzzleswiss.web.identity import act, own_contest
from puzzleswiss.web.refusals import carry_out
from puzzleswiss.web.tables import page_of

bp = Blueprint("players", __name__, url_prefix="/teacher/contests/<int:contest_id>/players")


@bp.route("", methods=["GET", "POST"])
def index(contest_id: int) -> ResponseReturnValue:
    contest = own_contest(contest_id)
    error = None
    if request.method == "POST":
        try:
            player_id = players.add(contest_id, request.form.get("name", ""), act())
        except UserError as refusal:
            error = refusal
        else:
            _tell_code(contest_id, player_id)
            return _back(contest_id)
    everyone = _in_order(contest_id)
    page = page_of(everyone, lambda player: f"{player.name} {player.shown_name}")
    html = render_template(
        "desk/players/index.html",
        contest=contest,
        everyone=everyone,
        page=page,
        likely=guests.likely_pupils(state_of(contest_id), page.rows),
        error=error,
    )
    return html, 422 if error else 200


@bp.get("/cards", endpoint="cards")
def login_cards(contest_id: int) -> str:
    contest = own_contest(contest_id)
    only = request.args.get("player", type=int)
    people = [
        (player.name, player.code)
        for player in _in_order(contest_id)
        if only in (None, player.id) and player.status != "removed" and not player.is_computer
    ]
    return render_template("desk/players/cards.html", contest=contest, people=people)


@bp.post("/lock")
def lock(contest_id: int) -> ResponseReturnValue:
    own_contest(contest_id)
    players.lock(contest_id, bool(posted_number("locked")), act())
    return _back(contest_id)


@bp.route("/<int:player_id>", methods=["GET", "POST"])
def edit(contest_id: int, player_id: int) -> ResponseReturnValue:
    contest, player = own_contest(contest_id), _player(contest_id, player_id)
    error = None
    if request.method == "POST":
        percent = posted_number("time_percent")
        try:
            players.check_time_percent(percent)
            players.rename(contest_id, player_id, request.form.get("name", ""), act())
            players.set_time_percent(contest_id, player_id, percent, act())
        except UserError as refusal:
            error = refusal
        else:
            flash(_("Your changes are saved."))
            return _back(contest_id)
    expected = guests.expected_pupils(state_of(contest_id)) if guests.is_guest(player) else []
    html = render_template(
        "desk/players/edit.html", contest=contest, player=player, expected=expected, error=error
    )
    return html, 422 if error else 200


@bp.post("/<int:player_id>/admit")
def admit(contest_id: int, player_id: int) -> ResponseReturnValue:
    back = _list_url(contest_id)
    if "as_player" in request.form:
        expected_id = posted_number("as_player")
        return carry_out(players.admit_as, contest_id, player_id, expected_id, back=back)
    return carry_out(players.admit, contest_id, player_id, back=back)


@bp.post("/<int:player_id>/withdraw")
def withdraw(contest_id: int, player_id: int) -> ResponseReturnValue:
    return carry_out(players.withdraw, contest_id, player_id, back=_list_url(contest_id))


@bp.post("/<int:player_id>/return")
def bring_back(contest_id: int, player_id: int) -> ResponseReturnValue:
    return carry_out(players.bring_back, contest_id, player_id, back=_list_url(contest_id))


@bp.route("/<int:player_id>/remove", methods=["GET", "POST"])
def remove(contest_id: int, player_id: int) -> ResponseReturnValue:
    contest, player = own_contest(contest_id), _player(contest_id, player_id)
    if request.method != "POST":
        return render_template("desk/players/remove.html", contest=contest, player=player)
    players.remove(contest_id, player_id, act())
    return _back(contest_id)


@bp.post("/<int:player_id>/readmit")
def readmit(contest_id: int, player_id: int) -> ResponseReturnValue:
    return carry_out(players.readmit, contest_id, player_id, back=_list_url(contest_id))


@bp.route("/<int:player_id>/new-code", methods=["GET", "POST"])
def reissue(contest_id: int, player_id: int) -> ResponseReturnValue:
    contest, player = own_contest(contest_id), _player(contest_id, player_id)
    if request.method != "POST":
        return render_template("desk/players/reissue.html", contest=contest, player=player)
    cards.reissue_for_player(contest_id, player_id, request.form.get("old_code", ""), act())
    _tell_code(contest_id, player_id)
    return redirect(url_for(".edit", contest_id=contest_id, player_id=player_id), 303)


def _back(contest_id: int) -> ResponseReturnValue:
    return redirect(_list_url(contest_id), 303)


def _list_url(contest_id: int) -> str:
    """The list in which the button was pressed."""
    if request.values.get("back") == "live":
        return url_for("desk.live", contest_id=contest_id)
    query, page = request.form.get("q", "")[:100], request.form.get("page", type=int)
    return url_for(".index", contest_id=contest_id, q=query or None, page=page)


def _player(contest_id: int, player_id: int) -> PlayerInfo:
    player = state_of(contest_id).players.get(player_id)
    if player is None or player_id in players.erased_ids(contest_id):
        raise NotFound
    return player


def _in_order(contest_id: int) -> list[PlayerInfo]:
    """Those who are waiting to be let in come first."""
    erased = players.erased_ids(contest_id)
    everyone = [each for each in state_of(contest_id).players.values() if each.id not in erased]
    return sorted(everyone, key=lambda player: (player.status != "late", name_key(player.name)))


def _tell_code(contest_id: int, player_id: int) -> None:
    player = _player(contest_id, player_id)
    flash(_("The code for %(name)s is %(code)s.", name=player.name, code=spaced(player.code)))
