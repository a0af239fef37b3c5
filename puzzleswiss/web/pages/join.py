"""The front door: one box for any code, then a name."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.services import contests, enrolment
from puzzleswiss.services.codes import read_code
from puzzleswiss.web import identity, throttle
from puzzleswiss.web.arrival import now

bp = Blueprint("join", __name__)

UNKNOWN_CODE = Message(N_("We do not know that code. Look again at each letter."))


@bp.get("/")
def home() -> str:
    return _home_page()


@bp.post("/")
def enter_code() -> ResponseReturnValue:
    code = read_code(request.form.get("code", ""))
    if player := enrolment.by_code(code):
        throttle.judge_code(player.contest_id)
        identity.sign_in_player(player)
        return redirect(url_for("play.page"), 303)
    contest = contests.by_code(code)
    throttle.judge_code(contest.id if contest else None)
    if contest is None:
        return _home_page(UNKNOWN_CODE), 422
    return redirect(url_for(".name", code=code), 303)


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
        return render_template("join/name.html", contest=contest)
    try:
        player = enrolment.join(contest.id, request.form.get("name", ""), now())
    except UserError as error:
        return render_template("join/name.html", contest=contest, error=error.message), 422
    identity.sign_in_player(player)
    return redirect(url_for("play.page"), 303)


@bp.post("/not-me")
def sign_out() -> ResponseReturnValue:
    identity.sign_out_player()
    return redirect(url_for(".home"), 303)


@bp.post("/unregister")
def unregister() -> ResponseReturnValue:
    me = identity.situation()
    enrolment.unregister(me.state.contest.id, me.player.id, now())
    return sign_out()


def _home_page(error: Message | None = None) -> str:
    return render_template("join/home.html", error=error)
