"""The teacher's buttons for walking the class through a puzzle on the wall."""

from flask import Blueprint, render_template, url_for
from werkzeug import Response

from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.desk import walk
from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import Form, Id
from puzzleswiss.web.identity import own_contest
from puzzleswiss.web.refusals import carry_out

bp = Blueprint("walk", __name__, url_prefix="/teacher/contests/<int:contest_id>/walk")
bp.add_app_template_global(walk.can_walk)


class WantedStep(Form):
    round = Id()
    step = Id()


@bp.get("")
def page(contest_id: int) -> str:
    contest = own_contest(contest_id)
    shown = walk.on_wall(state_of(contest_id), contest, now())
    return render_template("desk/walk.html", contest=contest, shown=shown)


@bp.post("/show")
def show(contest_id: int) -> Response:
    form, back = WantedStep(), url_for(".page", contest_id=contest_id)
    return carry_out(walk.show, contest_id, form.round.data, form.step.data or 0, back=back)


@bp.post("/stop")
def stop(contest_id: int) -> Response:
    return carry_out(walk.stop, contest_id)
