"""The page on the classroom wall. It shows no grid that anyone can still solve."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import lazy_gettext as _l
from markupsafe import Markup
from werkzeug import Response

from puzzleswiss.services.attempts import extras
from puzzleswiss.services.codes import UNKNOWN_CODE, read_code
from puzzleswiss.services.contests.state import ContestState, PlayerInfo, state_of
from puzzleswiss.services.desk import projector, walk, watch
from puzzleswiss.web import throttle
from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import Form, Text
from puzzleswiss.web.language import say
from puzzleswiss.web.polling import answer_poll, live_fragment

#: As many as can be read from the back of a room.
MOST_PAIRS = 20
MOST_NAMES = 36

bp = Blueprint("projector", __name__, url_prefix="/projector")


class ProjectorCode(Form):
    code = Text(_l("Type the projector code"), description=_l("It is on the contest’s Live tab."))


@bp.route("", methods=["GET", "POST"], strict_slashes=False)
def enter_code() -> ResponseReturnValue:
    form = ProjectorCode()
    if form.validate_on_submit():
        contest = projector.by_code(read_code(form.code.data), now())
        throttle.judge_code(contest.id if contest else None)
        if contest:
            return redirect(url_for(".page", key=contest.projector_key), 303)
        form.code.errors = [say(UNKNOWN_CODE)]
    return form.render("desk/projector/code.html")


@bp.get("/<key>")
def page(key: str) -> str:
    state, wall = _wall(key)
    return render_template("desk/projector/page.html", contest=state.contest, wall=wall)


@bp.get("/<key>/poll")
def poll(key: str) -> Response:
    state, wall = _wall(key)
    return answer_poll(wall, watch.room_ms_left(state, now()))


def _wall(key: str) -> tuple[ContestState, Markup]:
    contest = projector.by_key(key)
    state = state_of(contest.id, contest.revision)
    round_, phase = state.latest, state.phase(now())
    return state, live_fragment(
        "desk/projector/_wall.html",
        state=state,
        contest=state.contest,
        round=round_,
        phase=phase,
        ms_left=watch.room_ms_left(state, now()),
        solved=watch.solved_count(round_.id) if round_ else 0,
        goal=extras.class_goal(state) if round_ else None,
        pairs=_pairs(state),
        walked=walk.on_wall(state, contest, now()),
        is_new_genre=round_ and all(each.genre is not round_.genre for each in state.rounds[:-1]),
        most_names=MOST_NAMES,
    )


def _pairs(state: ContestState) -> list[list[PlayerInfo]]:
    """By name and without the bye, since both would show who is last. Empty if too many."""
    round_ = state.latest
    if round_ is None or len(round_.seats) > 2 * MOST_PAIRS:
        return []

    def by_name(player: PlayerInfo) -> str:
        return player.shown_name.casefold()

    pairs = [sorted((state.players[id_] for id_ in pair), key=by_name) for pair in round_.pairs]
    return sorted(pairs, key=lambda pair: by_name(pair[0]))
