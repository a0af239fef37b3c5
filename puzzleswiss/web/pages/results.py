"""A contest's table and downloads."""

import json

from flask import Blueprint, Response, render_template

from puzzleswiss.services.record import record_of
from puzzleswiss.services.state import state_of
from puzzleswiss.web.identity import own_contest
from puzzleswiss.web.tables import page_of

bp = Blueprint("results", __name__, url_prefix="/teacher/contests/<int:contest_id>")


@bp.get("/results")
def index(contest_id: int) -> str:
    contest, state = own_contest(contest_id), state_of(contest_id)
    page = page_of(state.table, lambda row: state.players[row.player].name)
    return render_template("results/index.html", contest=contest, state=state, page=page)


@bp.get("/record.json")
def record(contest_id: int) -> Response:
    own_contest(contest_id)
    return Response(
        json.dumps(record_of(state_of(contest_id)), ensure_ascii=False),
        mimetype="application/json",
        headers={"Content-Disposition": f"attachment; filename=contest-{contest_id}.json"},
    )
