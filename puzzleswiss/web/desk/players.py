"""The Players tab: who is in a contest, and what the teacher can do about one of them."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l

from puzzleswiss.services.codes import spaced
from puzzleswiss.services.contests import browsers, cards
from puzzleswiss.services.contests.state import PlayerInfo, state_of
from puzzleswiss.services.desk import guests, players
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.typed_text import is_found, name_key
from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import EditForm, Form, Id, Ids, Text, posted
from puzzleswiss.web.identity import act, own_contest
from puzzleswiss.web.refusals import carry_out
from puzzleswiss.web.tables import page_of

bp = Blueprint("players", __name__, url_prefix="/teacher/contests/<int:contest_id>/players")


class NewPlayer(Form):
    name = Text(_l("Add a player"), description=_l("They get a code to type on any device."))


class Details(EditForm):
    name = Text(_l("Name"))
    shown_name = Text(_l("Shown as"), description=_l("Leave empty for automatic."))
    time_percent = Id()


class Press(Form):
    """The hidden fields of this tab's buttons. The last three name the list to go back to."""

    locked = Id(optional=True)
    as_player = Id(optional=True)
    old_code = Text()
    back = Text()
    q = Text()
    page = Id(optional=True)


@bp.route("", methods=["GET", "POST"])
def index(contest_id: int) -> ResponseReturnValue:
    contest, form = own_contest(contest_id), NewPlayer()
    if form.validate_on_submit():
        with form.refusals():
            _tell_code(contest_id, players.add(contest_id, form.name.data, act()))
            return _back(contest_id)
    state, everyone = state_of(contest_id), _in_order(contest_id)
    page = page_of(everyone, lambda player: f"{player.name} {player.shown_name}")
    return form.render(
        "desk/players/index.html",
        contest=contest,
        everyone=everyone,
        page=page,
        likely=guests.likely_pupils(state, page.rows),
        sharing=browsers.sharing(state),
        is_too_late=state.is_too_late_to_play(now()),
    )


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
    players.lock(contest_id, bool(Press().locked.data), act())
    return _back(contest_id)


@bp.route("/<int:player_id>", methods=["GET", "POST"])
def edit(contest_id: int, player_id: int) -> ResponseReturnValue:
    contest, player = own_contest(contest_id), _player(contest_id, player_id)
    form = Details(obj=player)
    if form.validate_on_submit():
        with form.refusals():
            players.edit(contest_id, player_id, form.changes(), act())
            flash(_("Your changes are saved."))
            return _back(contest_id)
    state = state_of(contest_id)
    return form.render(
        "desk/players/edit.html",
        contest=contest,
        player=player,
        public_name=state.public.players[player_id].name,
        expected=guests.expected_pupils(state) if guests.is_guest(player) else [],
    )


@bp.post("/<int:player_id>/admit")
def admit(contest_id: int, player_id: int) -> ResponseReturnValue:
    back, expected_id = _list_url(contest_id), Press().as_player.data
    if expected_id is None:
        reply = carry_out(players.admit, contest_id, player_id, back=back)
    else:
        reply = carry_out(players.admit_as, contest_id, player_id, expected_id, back=back)
    state = state_of(contest_id)
    if state.is_too_late_to_play(now()) and state.contest.finished_at is None:
        flash(_("The last round has begun. Latecomers play only if you add a round."))
    return reply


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
    return carry_out(players.remove, contest_id, [player_id], back=_list_url(contest_id))


@bp.route("/remove", methods=["GET", "POST"])
def remove_many(contest_id: int) -> ResponseReturnValue:
    contest, state = own_contest(contest_id), state_of(contest_id)
    if request.method == "POST":
        ticked = [each for each in posted("player", Ids()) if each in state.players]
        if ticked:
            return carry_out(players.remove, contest_id, ticked, back=_list_url(contest_id))
        flash(_("Tick at least one player."), "bad")
    query = request.args.get("q", "")[:100]
    present = [
        p for p in _in_order(contest_id) if p.status != "removed" and is_found(query, p.name)
    ]
    marked = request.args.get("with", type=int)
    group = next((each for each in browsers.sharing(state) if each[0].id == marked), [])
    return render_template(
        "desk/players/remove_many.html",
        contest=contest,
        players=group or present,
        ticked=group[1:],
    )


@bp.post("/<int:player_id>/readmit")
def readmit(contest_id: int, player_id: int) -> ResponseReturnValue:
    return carry_out(players.readmit, contest_id, player_id, back=_list_url(contest_id))


@bp.route("/<int:player_id>/new-code", methods=["GET", "POST"])
def reissue(contest_id: int, player_id: int) -> ResponseReturnValue:
    contest, player = own_contest(contest_id), _player(contest_id, player_id)
    if request.method != "POST":
        return render_template("desk/players/reissue.html", contest=contest, player=player)
    cards.reissue_for_player(contest_id, player_id, Press().old_code.data, act())
    _tell_code(contest_id, player_id)
    return redirect(url_for(".edit", contest_id=contest_id, player_id=player_id), 303)


def _back(contest_id: int) -> ResponseReturnValue:
    return redirect(_list_url(contest_id), 303)


def _list_url(contest_id: int) -> str:
    """The list in which the button was pressed."""
    press = Press()
    if (press.back.data or request.args.get("back")) == "live":
        return url_for("desk.live", contest_id=contest_id)
    return url_for(
        ".index", contest_id=contest_id, q=press.q.data[:100] or None, page=press.page.data
    )


def _player(contest_id: int, player_id: int) -> PlayerInfo:
    player = state_of(contest_id).players.get(player_id)
    if player is None or player.is_erased:
        raise NotFound
    return player


def _in_order(contest_id: int) -> list[PlayerInfo]:
    """Those who are waiting to be let in come first."""
    everyone = [each for each in state_of(contest_id).players.values() if not each.is_erased]
    return sorted(everyone, key=lambda player: (player.status != "late", name_key(player.name)))


def _tell_code(contest_id: int, player_id: int) -> None:
    player = _player(contest_id, player_id)
    flash(_("The code for %(name)s is %(code)s.", name=player.name, code=spaced(player.code)))
