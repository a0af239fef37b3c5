"""The Live tab. Its three parts are polled apart, so that play never redraws a button in use."""

from typing import Any

from flask import Blueprint, render_template
from markupsafe import Markup
from werkzeug import Response

from puzzleswiss.models.contest import Contest
from puzzleswiss.rules.rounds import automatic_rounds, duration_ms, may_force_rematch
from puzzleswiss.services.contests import browsers, contests, progress
from puzzleswiss.services.contests.state import ContestState, state_of
from puzzleswiss.services.desk import guests, projector, watch
from puzzleswiss.services.desk.controls import MAX_ANNOUNCEMENT_LENGTH
from puzzleswiss.services.people import classes
from puzzleswiss.services.site import health
from puzzleswiss.web.arrival import now
from puzzleswiss.web.desk.controls import Announcement
from puzzleswiss.web.identity import organiser, own_contest
from puzzleswiss.web.polling import answer_poll, live_fragment
from puzzleswiss.web.refusals import carry_out

#: Lists stop here, so that the tab stays light. The other tabs have everyone.
SHOWN_PAIRS = 24
SHOWN_NAMES = 60
SHOWN_ALERTS = 8
SHOWN_ROWS = 10
#: Below this share of solvers, an easier puzzle is suggested.
TOO_HARD_SHARE = 0.4

bp = Blueprint("desk", __name__, url_prefix="/teacher/contests/<int:contest_id>")
bp.add_app_template_global(may_force_rematch)


@bp.get("")
def live(contest_id: int) -> str:
    contest = own_contest(contest_id)
    return render_template(
        "desk/live.html",
        contest=contest,
        controls=_controls(contest),
        players=_players(contest),
        more=_more(contest),
        projector_code=projector.code_for(contest.projector_key),
        form=Announcement(),
        max_announcement=MAX_ANNOUNCEMENT_LENGTH,
    )


@bp.get("/poll")
def poll(contest_id: int) -> Response:
    controls = _controls(own_contest(contest_id))
    return answer_poll(controls, watch.room_ms_left(state_of(contest_id), now()))


@bp.get("/poll/players")
def poll_players(contest_id: int) -> Response:
    return answer_poll(_players(own_contest(contest_id)))


@bp.get("/poll/more")
def poll_more(contest_id: int) -> Response:
    return answer_poll(_more(own_contest(contest_id)))


@bp.post("/start")
def start(contest_id: int) -> Response:
    return carry_out(progress.start, contest_id)


def _controls(contest: Contest) -> Markup:
    state = state_of(contest.id)
    rounds = contests.rounds_for(contest, len(state.playing), now())
    return _fragment(
        "desk/_controls.html",
        state,
        rounds=rounds,
        is_cut_short=rounds < (contest.rounds or automatic_rounds(len(state.playing))),
        last_chosen=contests.last_chosen_round(contest.id) if state.latest is None else 0,
        minutes=-(-duration_ms(rounds, contest.round_ms, contest.break_ms) // 60_000),
        ms_left=watch.room_ms_left(state, now()),
        on_extra_time=watch.on_extra_time(state, now()),
        had_outage=contest.is_paused and contest.pauses[-1].is_outage,
        worker_is_alive=health.worker_is_alive(),
    )


def _players(contest: Contest) -> Markup:
    state = state_of(contest.id)
    late = watch.waiting_to_be_let_in(state, now())
    likely = guests.likely_pupils(state, late[:SHOWN_ALERTS])
    alerts = {"late": late, "likely": likely, "shown_alerts": SHOWN_ALERTS}
    alerts["sharing"] = browsers.sharing(state)
    if state.latest is None:
        # The lobby may be empty because a whole room is typing its class cards in vain.
        is_unused = not (state.players or contest.class_id or contest.final_id)
        return _fragment(
            "desk/_lobby.html",
            state,
            may_lack_class=is_unused and bool(classes.owned_by(organiser().id)),
            shown_names=SHOWN_NAMES,
            gone=watch.gone_from_lobby(state, now()),
            **alerts,
        )
    room = watch.Watch(state, now())
    measured = state.latest_opened(now())
    work = room.work if measured is state.latest else watch.work_in(measured.id) if measured else {}
    solved = sum(each.solve_ms is not None for each in work.values())
    return _fragment(
        "desk/_play.html",
        state,
        room=room,
        measured=measured,
        work=work,
        solved=solved,
        was_too_hard=measured is not state.latest and solved < TOO_HARD_SHARE * len(work),
        fast=[
            state.players[id_]
            for id_ in watch.implausibly_fast(work, measured)
            if id_ in state.players
        ],
        next_puzzle=watch.next_puzzle(state, now()),
        shown_pairs=SHOWN_PAIRS,
        shown_rows=SHOWN_ROWS,
        **alerts,
    )


def _more(contest: Contest) -> Markup:
    state = state_of(contest.id)
    return _fragment("desk/_more.html", state, next_puzzle=watch.next_puzzle(state, now()))


def _fragment(template: str, state: ContestState, **context: Any) -> Markup:
    return live_fragment(
        template,
        state=state,
        contest=state.contest,
        round=state.latest,
        phase=state.phase(now()),
        is_paused=state.timeline.is_stopped,
        **context,
    )
