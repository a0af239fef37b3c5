"""The wrong answers to a round's question, which the teacher may accept."""

from flask import Blueprint, url_for
from werkzeug import Response
from wtforms import BooleanField

from puzzleswiss.services.attempts import given
from puzzleswiss.services.desk import accepting
from puzzleswiss.web.forms import Form, Id
from puzzleswiss.web.identity import own_contest
from puzzleswiss.web.refusals import carry_out

bp = Blueprint("answers", __name__, url_prefix="/teacher/contests/<int:contest_id>")
bp.add_app_template_global(accepting.wrong_answers)
bp.add_app_template_global(given.of_attempt, "given_answers")


class Verdict(Form):
    answer = Id()
    undo = BooleanField()


@bp.post("/rounds/<int:round_id>/accept")
def accept(contest_id: int, round_id: int) -> Response:
    own_contest(contest_id)
    form = Verdict()
    back = url_for("rounds.index", contest_id=contest_id, round_id=round_id)
    values = (round_id, form.answer.data, not form.undo.data)
    return carry_out(accepting.accept, contest_id, *values, back=back)
