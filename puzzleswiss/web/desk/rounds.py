"""The Rounds and Log tabs: what happened, and putting it right."""

from collections.abc import Callable

from flask import Blueprint, abort, render_template, request, url_for
from flask.typing import ResponseReturnValue

from puzzleswiss.rules.table import games_of
from puzzleswiss.services.contests.state import RoundInfo, state_of
from puzzleswiss.services.desk import corrections, watch
from puzzleswiss.services.errors import FieldError
from puzzleswiss.web.arrival import now
from puzzleswiss.web.desk.log_wording import describe
from puzzleswiss.web.identity import own_contest
from puzzleswiss.web.refusals import carry_out
from puzzleswiss.web.tables import page_of
from puzzleswiss.web.typed_numbers import typed_number

bp = Blueprint("rounds", __name__, url_prefix="/teacher/contests/<int:contest_id>")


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
        games=games_of(round_.result) if round_.is_closed and not round_.is_void else {},
        fast=set(watch.implausibly_fast(work)),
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
    round_, error = state.round_by_id(round_id), None
    if player_id not in round_.seats:
        abort(404)
    back = url_for(".index", contest_id=contest_id, round_id=round_id)
    if request.method == "POST":
        try:
            solve_ms = None if "unsolved" in request.form else _typed_time(round_)
        except FieldError as refusal:
            error = refusal
        else:
            values = (round_id, player_id, solve_ms)
            return carry_out(corrections.correct, contest_id, *values, back=back)
    page = render_template(
        "desk/rounds/correct.html",
        contest=contest,
        round=round_,
        player=state.players[player_id],
        solve_ms=round_.solve_ms.get(player_id),
        error=error,
        back=back,
    )
    return page, 422 if error else 200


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
    round_ = state_of(contest_id).round_by_id(round_id)
    if request.args.get("back") == "live":
        back = url_for("desk.live", contest_id=contest_id)
    else:
        back = url_for(".index", contest_id=contest_id, round_id=round_id)
    if request.method == "POST":
        return carry_out(correction, contest_id, round_id, back=back)
    return render_template(question, contest=contest, round=round_, back=back)


def _typed_time(round_: RoundInfo) -> int:
    longest = round_.times.length_ms
    minutes, seconds = (
        typed_number(request.form.get(name, "").strip() or "0", name, 0, most)
        for name, most in (("minutes", longest // 60_000), ("seconds", longest / 1000))
    )
    solve_ms = round((minutes * 60 + seconds) * 1000)
    if not 0 < solve_ms <= longest:
        raise FieldError("seconds", corrections.IMPOSSIBLE_TIME)
    return solve_ms
