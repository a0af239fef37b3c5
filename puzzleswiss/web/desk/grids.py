"""One pupil's grid, as the teacher sees it: live in its round, and then beside the solution."""

from flask import Blueprint, render_template
from markupsafe import Markup
from werkzeug import Response

from puzzleswiss.services.contests.situation import progress_of
from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.errors import NotFound
from puzzleswiss.web.identity import own_contest
from puzzleswiss.web.language import say
from puzzleswiss.web.polling import answer_poll, live_fragment

bp = Blueprint(
    "grids",
    __name__,
    url_prefix="/teacher/contests/<int:contest_id>/rounds/<int:round_id>/grids/<int:player_id>",
)


@bp.get("")
def show(contest_id: int, round_id: int, player_id: int) -> str:
    contest = own_contest(contest_id)
    grid = _grid(contest_id, round_id, player_id)
    return render_template("desk/grid.html", contest=contest, grid=grid)


@bp.get("/poll")
def poll(contest_id: int, round_id: int, player_id: int) -> Response:
    own_contest(contest_id)
    return answer_poll(_grid(contest_id, round_id, player_id))


def _grid(contest_id: int, round_id: int, player_id: int) -> Markup:
    state = state_of(contest_id)
    round_ = state.round_by_id(round_id)
    if player_id not in round_.seats:
        raise NotFound
    puzzle, progress = round_.puzzle_of(player_id), progress_of(player_id, round_id)
    review = round_.genre.review(puzzle, progress.entries or "", say) if round_.is_closed else None
    return live_fragment(
        "desk/_grid.html",
        player=state.players[player_id],
        round=round_,
        puzzle=puzzle,
        progress=progress,
        review=review,
    )
