"""The Rounds and Log tabs: what happened, and putting it right."""

from collections.abc import Callable

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import BooleanField

from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.desk import corrections, watch
from puzzleswiss.web.arrival import now
from puzzleswiss.web.desk.log_wording import describe
from puzzleswiss.web.forms import Number
from puzzleswiss.web.identity import WithReason, own_contest
from puzzleswiss.web.refusals import carry_out
from puzzleswiss.web.tables import page_of

bp = Blueprint("rounds", __name__, url_prefix="/teacher/contests/<int:contest_id>")


class Correction(WithReason):
    minutes = Number(_l("Minutes"), least=0, most=999, whole=False, optional=True)
    seconds = Number(_l("Seconds"), least=0, most=9999, whole=False, optional=True)
    unsolved = BooleanField()

    @property
    def typed_ms(self) -> int:
        return int(round(((self.minutes.data or 0) * 60 + (self.seconds.data or 0)) * 1000, 0))


@bp.get("/rounds")
@bp.get("/rounds/<int:round_id>")
def index(contest_id: int, round_id: int | None = None) -> str:
    contest, state = own_contest(contest_id), state_of(contest_id)
    newest = state.latest_opened(now())
    round_ = state.round_by_id(round_id) if round_id else newest or state.latest
    if round_ is None:
        return render_template("desk/rounds/index.html", contest=contest, round=None)
    work = watch.work_in(round_.id)
    return render_template(
        "desk/rounds/index.html",
        contest=contest,
        state=state,
        round=round_,
        newest=newest,
        work=work,
        games=round_.result.games if round_.is_closed and not round_.is_void else {},
        fast=set(watch.implausibly_fast(work, round_)),
        page=page_of(
            round_.tables, lambda table: " / ".join(state.players[id_].name for id_ in table)
        ),
    )


@bp.route("/rounds/<int:round_id>/void", methods=["GET", "POST"])
def void(contest_id: int, round_id: int) -> ResponseReturnValue:
    return _ask_then(corrections.void, "desk/rounds/void.html", contest_id, round_id)


@bp.route("/rounds/<int:round_id>/undo-void", methods=["GET", "POST"])
def undo_void(contest_id: int, round_id: int) -> ResponseReturnValue:
    return _ask_then(corrections.undo_void, "desk/rounds/undo_void.html", contest_id, round_id)


@bp.route("/rounds/<int:round_id>/replay", methods=["GET", "POST"])
def replay(contest_id: int, round_id: int) -> ResponseReturnValue:
    return _ask_then(corrections.replay, "desk/rounds/replay.html", contest_id, round_id)


@bp.route("/rounds/<int:round_id>/players/<int:player_id>", methods=["GET", "POST"])
def correct(contest_id: int, round_id: int, player_id: int) -> ResponseReturnValue:
    contest, state = own_contest(contest_id), state_of(contest_id)
    round_ = state.round_by_id(round_id)
    if player_id not in round_.seats:
        abort(404)
    back = url_for(".index", contest_id=contest_id, round_id=round_id)
    stored_ms = round_.solve_ms.get(player_id)
    minutes, ms = divmod(stored_ms or 0, 60_000)
    form = Correction(data={"minutes": minutes, "seconds": ms / 1000} if stored_ms else None)
    if form.is_submitted() and (form.unsolved.data or form.validate()):
        solve_ms = None if form.unsolved.data else form.typed_ms
        if solve_ms is None or 0 < solve_ms <= round_.times.length_ms:
            values = (round_id, player_id, solve_ms)
            return carry_out(corrections.correct, contest_id, *values, back=back)
        form.seconds.errors = [_(corrections.IMPOSSIBLE_TIME)]
    return form.render(
        "desk/rounds/correct.html",
        contest=contest,
        round=round_,
        player=state.players[player_id],
        solve_ms=stored_ms,
        back=back,
    )


@bp.get("/log")
def log(contest_id: int) -> str:
    contest, state = own_contest(contest_id), state_of(contest_id)
    lines = [(entry, describe(entry, state)) for entry in watch.log_of(contest_id)]
    page = page_of(lines, lambda line: line[1])
    return render_template("desk/rounds/log.html", contest=contest, page=page)


def _ask_then(
    correction: Callable[..., None], question: str, contest_id: int, round_id: int
) -> ResponseReturnValue:
    contest = own_contest(contest_id)
    state = state_of(contest_id)
    round_ = state.round_by_id(round_id)
    if request.args.get("back") == "live":
        back = url_for("desk.live", contest_id=contest_id)
    else:
        back = url_for(".index", contest_id=contest_id, round_id=round_id)
    if request.method == "POST":
        return carry_out(correction, contest_id, round_id, back=back)
    return render_template(question, contest=contest, state=state, round=round_, back=back)
