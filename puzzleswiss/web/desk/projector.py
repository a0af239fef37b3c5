"""The page on the classroom wall. Its address is its only secret, and it never shows a grid."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug import Response

from puzzleswiss.services.codes import UNKNOWN_CODE, read_code
from puzzleswiss.services.contests.state import ContestState, PlayerInfo, state_of
from puzzleswiss.services.desk import projector, watch
from puzzleswiss.web import throttle
from puzzleswiss.web.arrival import now
from puzzleswiss.web.polling import answer_poll, live_fragment

#: As many as can be read from the back of a room.
MOST_PAIRS = 20
MOST_NAMES = 36

bp = Blueprint("projector", __name__, url_prefix="/projector")


@bp.route("", methods=["GET", "POST"], strict_slashes=False)
def enter_code() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("desk/projector/code.html")
    contest = projector.by_code(read_code(request.form.get("code", "")), now())
    throttle.judge_code(contest.id if contest else None)
    if contest is None:
        return render_template("desk/projector/code.html", error=UNKNOWN_CODE), 422
    return redirect(url_for(".page", key=contest.projector_key), 303)


@bp.get("/<key>")
def page(key: str) -> str:
    state = _state(key)
    return render_template("desk/projector/page.html", contest=state.contest, wall=_wall(state))


@bp.get("/<key>/poll")
def poll(key: str) -> Response:
    state = _state(key)
    return answer_poll(_wall(state), state.ms_left(now()))


def _state(key: str) -> ContestState:
    contest = projector.by_key(key)
    return state_of(contest.id, contest.revision)


def _wall(state: ContestState) -> Markup:
    round_, phase = state.latest, state.phase(now())
    return live_fragment(
        "desk/projector/_wall.html",
        state=state,
        contest=state.contest,
        round=round_,
        phase=phase,
        solved=watch.solved_count(round_.id) if round_ else 0,
        pairs=_pairs(state),
        most_names=MOST_NAMES,
    )


def _pairs(state: ContestState) -> list[list[PlayerInfo]]:
    """By name, since the order of pairing would show who is last. Empty if they would not fit."""
    round_ = state.latest
    if round_ is None or len(round_.seats) > 2 * MOST_PAIRS:
        return []

    def by_name(player: PlayerInfo) -> str:
        return player.shown_name.casefold()

    pairs = [sorted((state.players[id_] for id_ in table), key=by_name) for table in round_.tables]
    return sorted(pairs, key=lambda pair: by_name(pair[0]))
