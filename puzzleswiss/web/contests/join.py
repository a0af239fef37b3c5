"""The front door: one box for any code, then a name or a login card."""

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from puzzleswiss.messages import Message, UserError
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.player import Player
from puzzleswiss.services.boards import tournaments
from puzzleswiss.services.codes import UNKNOWN_CODE, new_key, read_code
from puzzleswiss.services.contests import cards, contests, enrolment
from puzzleswiss.web import identity, throttle
from puzzleswiss.web.arrival import now

bp = Blueprint("join", __name__)


@bp.get("/")
def home() -> str:
    return _home_page()


@bp.post("/")
def enter_code() -> ResponseReturnValue:
    code = read_code(request.form.get("code", ""))
    if found := cards.by_code(code):
        _judge(found)
        entries = found.open_entries if found.is_lasting else found.open_entries or found.entries
        if len(entries) == 1:
            return _sign_in(entries[0][0])
        return redirect(url_for(".card", code=code), 303)
    if tournament := tournaments.by_code(code):
        throttle.judge_code(-tournament.id)  # negative, so that it is no contest's id
        return redirect(url_for("board_hall.boards", key=tournament.public_key), 303)
    contest = contests.by_code(code)
    throttle.judge_code(contest.id if contest else None)
    if contest is None:
        return _home_page(UNKNOWN_CODE), 422
    return redirect(url_for(".name", code=code), 303)


@bp.route("/card/<code>", methods=["GET", "POST"])
def card(code: str) -> ResponseReturnValue:
    """Where a login card's QR code leads. A scanner may fetch it unasked, so it only asks."""
    found = cards.by_code(read_code(code))
    _judge(found)
    if found is None:
        return _home_page(UNKNOWN_CODE), 404
    for player, contest in found.entries:
        if request.method == "POST" and request.form.get("contest") == str(contest.id):
            return _sign_in(player)
    return render_template("contests/join/card.html", card=found)


@bp.route("/join/<code>", methods=["GET", "POST"])
def name(code: str) -> ResponseReturnValue:
    contest = contests.by_code(read_code(code))
    throttle.judge_code(contest.id if contest else None)
    if contest is None:
        return _home_page(UNKNOWN_CODE), 404
    already = identity.situation_if_any()
    if already and already.state.contest.id == contest.id:
        return redirect(url_for("play.page"), 303)
    if request.method != "POST":
        return _name_page(contest)
    typed_name, ticket = request.form.get("name", ""), request.form.get("ticket", "")
    try:
        player = enrolment.join(contest.id, typed_name, now(), ticket)
    except UserError as error:
        return _name_page(contest, error.message), 422
    return _sign_in(player)


@bp.post("/not-me")
def sign_out() -> ResponseReturnValue:
    identity.sign_out_player()
    return redirect(url_for(".home"), 303)


@bp.post("/unregister")
def unregister() -> ResponseReturnValue:
    me = identity.situation()
    enrolment.unregister(me.state.contest.id, me.player.id, now())
    return sign_out()


def _judge(found: cards.Card | None) -> None:
    if found is None:
        throttle.judge_code(None)
    else:  # a right code that leads to no contest is not a wrong guess
        entries = found.open_entries or found.entries
        throttle.judge_code(entries[0][1].id if entries else 0)


def _sign_in(player: Player) -> ResponseReturnValue:
    identity.sign_in_player(enrolment.arrive(player.contest_id, player.id, now()))
    session.pop("ticket", None)
    return redirect(url_for("play.page"), 303)


def _name_page(contest: Contest, error: Message | None = None) -> str:
    # The ticket lasts until a sign-in, so that a pupil whose answer was lost can reload this form.
    ticket = session.setdefault("ticket", new_key())
    return render_template("contests/join/name.html", contest=contest, error=error, ticket=ticket)


def _home_page(error: Message | None = None) -> str:
    return render_template("contests/join/home.html", error=error)
