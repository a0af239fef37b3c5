"""The buttons of the Live tab. Each leads back to it, with a note if it was refused."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_babel import lazy_gettext as _l
from werkzeug import Response

from puzzleswiss.services.contests import contests
from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.desk import controls
from puzzleswiss.web.forms import Form, Id, Text, posted
from puzzleswiss.web.identity import own_contest
from puzzleswiss.web.refusals import carry_out

bp = Blueprint("controls", __name__, url_prefix="/teacher/contests/<int:contest_id>")


class Switch(Form):
    on = Id()


class MoreTime(Form):
    round = Id()
    #: The round's length as the page knew it, so that a stale page adds nothing.
    length = Id()


class Announcement(Form):
    text = Text(_l("Announcement for every screen"))


@bp.post("/pause")
def pause(contest_id: int) -> Response:
    return carry_out(controls.pause, contest_id)


@bp.post("/resume")
def resume(contest_id: int) -> Response:
    return carry_out(controls.resume, contest_id)


@bp.post("/add-time")
def add_time(contest_id: int) -> Response:
    form = MoreTime()
    return carry_out(controls.add_time, contest_id, form.round.data, form.length.data)


@bp.route("/end-round/<int:round_id>", methods=["GET", "POST"])
def end_round(contest_id: int, round_id: int) -> ResponseReturnValue:
    if request.method == "POST":
        return carry_out(controls.end_round, contest_id, round_id)
    contest = own_contest(contest_id)
    round_ = state_of(contest_id).round_by_id(round_id)
    return render_template("desk/end_round.html", contest=contest, round=round_)


@bp.post("/ends-when-solved")
def ends_when_solved(contest_id: int) -> Response:
    return carry_out(controls.set_ends_when_solved, contest_id, bool(Switch().on.data))


@bp.post("/timed-from-opening")
def timed_from_opening(contest_id: int) -> Response:
    return carry_out(controls.set_timed_from_opening, contest_id, bool(Switch().on.data))


@bp.post("/hold")
def hold(contest_id: int) -> Response:
    return carry_out(controls.hold if Switch().on.data else controls.release, contest_id)


@bp.post("/skip-break")
def skip_break(contest_id: int) -> Response:
    return carry_out(controls.skip_break, contest_id, posted("round", Id()))


@bp.post("/add-round")
def add_round(contest_id: int) -> Response:
    return carry_out(controls.add_round, contest_id, posted("number", Id()))


@bp.post("/reach-round")
def reach_round(contest_id: int) -> Response:
    return carry_out(contests.reach_round, contest_id, posted("number", Id()))


@bp.post("/last-round")
def last_round(contest_id: int) -> Response:
    return carry_out(controls.make_last_round, contest_id, posted("number", Id()))


@bp.route("/finish", methods=["GET", "POST"])
def finish(contest_id: int) -> ResponseReturnValue:
    if request.method == "POST":
        return carry_out(controls.finish_now, contest_id)
    return render_template("desk/finish.html", contest=own_contest(contest_id))


@bp.post("/announce")
def announce(contest_id: int) -> Response:
    return carry_out(controls.announce, contest_id, Announcement().text.data)
