"""After a round: the solution beside the player's own entries."""

from flask import Blueprint, render_template, request
from flask_babel import gettext as _

from puzzleswiss import go
from puzzleswiss.messages import N_, UserError
from puzzleswiss.services.bank.sgf_viewer import step_at
from puzzleswiss.web.identity import situation
from puzzleswiss.web.language import say

bp = Blueprint("review", __name__, url_prefix="/play/rounds")


@bp.get("/<int:round_id>", endpoint="round")
def review_round(round_id: int) -> str:
    me = situation()
    round_ = me.state.round_by_id(round_id)
    if not round_.is_closed:
        raise UserError(N_("The solution is shown when the round has ended."))
    puzzle = round_.puzzle_of(me.player.id)
    progress = me.progress_in(round_id)
    review = round_.genre.review(puzzle, progress.entries or "", say)
    node_id = request.args.get("node", "")
    return render_template(
        "attempts/review/round.html",
        me=me,
        round=round_,
        closed_rounds=[each for each in me.state.rounds if each.is_closed],
        puzzle=puzzle,
        progress=progress,
        review=review,
        is_right=round_.genre.check(puzzle, review.entries),
        step=step_at(go.parse(review.sgf), node_id, _("Go board")) if review.sgf else None,
    )
