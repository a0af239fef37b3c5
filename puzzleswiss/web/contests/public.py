"""Results for anyone who has the link."""

from flask import Blueprint, render_template

from puzzleswiss.services.desk import publishing
from puzzleswiss.web.contests.tiebreaks import Tiebreaks
from puzzleswiss.web.tables import page_of

bp = Blueprint("public", __name__)


@bp.get("/results/<key>")
def results(key: str) -> str:
    state = publishing.published(key)
    rows = list(state.named_rows.values())  # a link for parents soon reaches the pupils
    page = page_of(rows, lambda row: state.players[row.player].shown_name)
    return render_template(
        "contests/results/public.html", state=state, page=page, tiebreaks=Tiebreaks(state)
    )
