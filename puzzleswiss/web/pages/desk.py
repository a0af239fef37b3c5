"""The teacher's live view of a contest: the lobby, the pairs in play and the table."""

from flask import Blueprint, flash, redirect, render_template, url_for
from markupsafe import Markup
from werkzeug import Response

from puzzleswiss.messages import UserError
from puzzleswiss.models.contest import Contest
from puzzleswiss.rules.rounds import duration_ms, may_force_rematch
from puzzleswiss.services import contests, progress
from puzzleswiss.services.situation import progress_of_round
from puzzleswiss.services.state import state_of
from puzzleswiss.web.arrival import now
from puzzleswiss.web.identity import act, own_contest
from puzzleswiss.web.language import say
from puzzleswiss.web.polling import answer_poll, live_fragment

bp = Blueprint("desk", __name__, url_prefix="/teacher/contests/<int:contest_id>")


@bp.get("")
def live(contest_id: int) -> str:
    contest = own_contest(contest_id)
    return render_template("desk/live.html", contest=contest, fragment=_fragment(contest))


@bp.get("/poll")
def poll(contest_id: int) -> Response:
    return answer_poll(_fragment(own_contest(contest_id)), state_of(contest_id).ms_left(now()))


@bp.post("/start")
def start(contest_id: int) -> Response:
    own_contest(contest_id)
    try:
        progress.start(contest_id, act())
    except UserError as error:
        flash(say(error.message), "bad")
    return redirect(url_for(".live", contest_id=contest_id), 303)


def _fragment(contest: Contest) -> Markup:
    state = state_of(contest.id)
    if state.latest is None:
        rounds = contests.rounds_for(contest, len(state.playing), now())
        return live_fragment(
            "desk/_lobby.html",
            contest=contest,
            state=state,
            rounds=rounds,
            minutes=-(-duration_ms(rounds, contest.round_ms, contest.break_ms) // 60_000),
            may_force_rematch=may_force_rematch(len(state.playing), rounds),
        )
    return live_fragment(
        "desk/_play.html", contest=contest, state=state, seats=progress_of_round(state.latest.id)
    )
