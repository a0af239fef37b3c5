"""The one page that carries a pupil through a contest."""

from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask_babel import gettext as _
from werkzeug import Response

from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.messages import N_, Message
from puzzleswiss.services.attempts import coaching, play, work
from puzzleswiss.services.attempts.store import AttemptRow
from puzzleswiss.services.contests.situation import Situation
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.runtime import runtime
from puzzleswiss.web import fragments
from puzzleswiss.web.arrival import accepts_upload, now
from puzzleswiss.web.attempts.coaching import news
from puzzleswiss.web.attempts.play_view import (
    GAP_MS,
    IN_BRIEF,
    Seen,
    brief_name,
    hold_seconds,
    no_news,
    pace_ms,
    spread_ms,
    stage_name,
)
from puzzleswiss.web.attempts.saving import BOARD_BYTES, saved
from puzzleswiss.web.formatting import clock_face
from puzzleswiss.web.forms import Form, Id
from puzzleswiss.web.identity import situation, situation_if_any, turn
from puzzleswiss.web.language import say
from puzzleswiss.web.polling import answer_poll, is_htmx, live_fragment
from puzzleswiss.web.second_press import handles_repeats
from puzzleswiss.web.servers.lanes import lane
from puzzleswiss.web.tables import page_of, rows_for

#: It holds a player's id, so that the next pupil at this device does not miss a round.
NO_REFRESH_FOR = "no_refresh_for"

bp = Blueprint("play", __name__, url_prefix="/play")
bp.add_app_template_global(situation_if_any)
bp.add_app_template_global(spread_ms)
bp.add_app_template_global(hold_seconds)

#: After so long htmx gives a request up. Drawing answers that nobody reads would keep a server
#: that has fallen behind from ever catching up.
GIVEN_UP_MS = 10_000
#: A browser that has stopped waiting would never show the grid, with the timer running.
START_PATIENCE_MS = GIVEN_UP_MS - 1000
QUEUED_MS = 200


class RefreshForm(Form):
    on = Id()


@bp.get("")
def page() -> str:
    me = situation()
    return _render(
        "attempts/play/page.html", me, refreshes=session.get(NO_REFRESH_FOR) != me.player.id
    )


@bp.post("/refreshing")
def refreshing() -> Response:
    """Without script the page reloads itself, which sends a screen reader back to the top."""
    player_id = situation().player.id
    if RefreshForm().on.data:
        session.pop(NO_REFRESH_FOR, None)
    else:
        session[NO_REFRESH_FOR] = player_id
    return redirect(url_for(".page"), 303)


@bp.get("/poll")
@lane("news")
def poll() -> Response:
    """The parts of the page that have changed. ``held_polls`` answers most polls sooner."""
    me = situation()
    if brief := request.environ.get(IN_BRIEF):
        if not brief.startswith(stage_name(me)):
            return Response(status=204)
        return _swap("#live", _in_brief(me, brief))
    shown, current = Seen.parse(request.args.get("seen", "")), Seen.of(me)
    if shown == current:
        text, headers = no_news(me)
        return Response(text, headers=headers)
    if shown.stage != current.stage:
        return _swap("#live", _render("attempts/play/_live.html", me))
    has_news = shown.feedback != current.feedback and me.stage == "solving"
    return _swap("#bar", _render("attempts/play/_update.html", me, with_feedback=has_news))


@bp.post("/start")
@lane("start")
@handles_repeats
def start() -> Response:
    pressed, outcome = turn(), play.Outcome()
    if is_htmx() and _waited_ms() >= START_PATIENCE_MS:
        return Response(status=503)
    with suppress(NotFound):  # the round was paired again or taken back: show what there is now
        outcome = play.start(pressed, runtime().config.clock)
    return _show(outcome, redraw=True)


@bp.post("/check")
@lane("check")
@handles_repeats
@accepts_upload(BOARD_BYTES)
def check() -> Response:
    """Takes every button of the board's form: Check, Save, Undo, Clear, and a genre's moves."""
    pressed, form, outcome = turn(), request.form, play.Outcome()
    is_check = work.is_check(form)
    with suppress(NotFound):
        outcome = (play.check if is_check else play.save)(_own(pressed), form)
    if is_htmx() and _waited_ms() > GIVEN_UP_MS:
        return Response(status=503)
    me, attempt = outcome.situation or situation(), outcome.attempt
    outcome = outcome._replace(situation=me)
    if attempt is None:
        return _show(outcome, redraw=True)
    is_latest = me.round is not None and me.round.id == pressed.round_id
    if is_check and attempt.verdict == "too_late" and not _tells_too_late(me, pressed.round_id):
        number = me.state.round_by_id(pressed.round_id).number
        late = N_("Round %(number)d is over. Your answer came too late to count.")
        outcome = outcome._replace(notice=Message(late, number=number))
    elif "save" in form and is_latest and me.stage == "solving" and not outcome.notice:
        flash(_("Saved. Time left: %(time)s", time=clock_face(me.ms_left)))
    response = _show(outcome, redraw=not is_check, posted_round_id=pressed.round_id)
    if is_latest:
        response.headers["X-Version"] = str(attempt.version)
    return response


@bp.post("/save")
@lane("save")
@handles_repeats
@accepts_upload(BOARD_BYTES)
def save() -> Response:
    _notice, me, attempt = play.save(_own(turn()), request.form)
    assert attempt is not None
    if me and me.round and (shown := coaching_of(me)):
        return saved(attempt, coach=news(me.round.genre, me.round.puzzle_of(me.player.id), shown))
    return saved(attempt)


@bp.app_template_global()
def coaching_of(me: Situation) -> coaching.Coaching | None:
    round_, done = me.round, me.progress
    if not round_ or not coaching.may_have_hints("round", round_.genre, me.state.contest.style):
        return None
    if me.stage != "solving":
        return None
    attempt = AttemptRow(entries=done.entries or "", hints=done.hints or 0)
    attempt.hinted_entries, attempt.hint_stage = done.hinted_entries, done.hint_stage
    return coaching.shown(attempt, round_.genre, round_.puzzle_of(me.player.id))


@bp.get("/table")
def table() -> str:
    me = situation()
    rows = rows_for(me.state, me.player.id)
    found = page_of(rows, lambda row: me.state.players[row.player].shown_name)
    return render_template("attempts/play/table.html", me=me, state=me.state, page=found)


@bp.get("/call")
@lane("poll")
def call() -> Response:
    """Calls a player back from the rules, the table or a warm-up."""
    me = situation_if_any()
    if me is None:  # signed out or deleted: the page is drawn again, as a visitor's
        return Response(mimetype="text/plain", headers={"HX-Refresh": "true"})
    return answer_poll(live_fragment("attempts/play/_call.html", me=situation()))


@bp.app_template_global()
def call_back(me: Situation) -> str:
    return live_fragment("attempts/play/_call.html", me=me)


def _own(pressed: play.Turn) -> play.Turn:
    """The cookie may have become the next pupil's. A Form would add a fifth to every Check."""
    if request.form.get("player") not in (None, str(pressed.player_id)):
        raise NotFound
    return pressed


def _tells_too_late(me: Situation, round_id: int) -> bool:
    """Whether the stage itself says so."""
    if me.stage == "time_up":
        return me.round is not None and me.round.id == round_id
    closed = me.state.last_closed if me.stage in ("waiting", "finished") and me.last_games else None
    return closed is not None and closed.id == round_id


def _show(outcome: play.Outcome, redraw: bool, posted_round_id: int | None = None) -> Response:
    notice, me = outcome.notice, outcome.situation or situation()
    if not is_htmx():
        if notice:
            flash(say(notice), "bad")
        return redirect(url_for(".page"), 303)
    same_grid = me.stage == "solving" and me.round is not None and me.round.id == posted_round_id
    if same_grid and not redraw:
        return _swap(
            "#bar", _render("attempts/play/_update.html", me, with_feedback=True, notice=notice)
        )
    return _swap("#live", _render("attempts/play/_live.html", me, notice=notice, moved=same_grid))


def _swap(target: str, html: str) -> Response:
    return Response(html, mimetype="text/html", headers={"HX-Retarget": target})


def _render(template: str, me: Situation, **context: object) -> str:
    return render_template(
        template,
        me=me,
        state=me.state,
        contest=me.state.contest,
        plan=PuzzlePlan.from_data(me.state.contest.puzzle_plan),
        seen=Seen.of(me),
        pace_ms=pace_ms(me),
        gap_ms=pace_ms(me) if _has_queued() else GAP_MS,
        **_with_next_stage(me),
        **context,
    )


def _in_brief(me: Situation, name: str | None) -> str:
    opening = _at_opening(me)
    return render_template(
        "attempts/play/_brief.html",
        me=me,
        seen=name,
        gap_ms=GAP_MS,
        next_stage=opening and _in_brief(opening, brief_name(opening)),
    )


def _waited_ms() -> int:
    return runtime().config.clock() - now()


def _has_queued() -> bool:
    """Then others are waiting too, and the next poll can wait for them."""
    return request.method == "POST" and _waited_ms() > QUEUED_MS


def _with_next_stage(me: Situation) -> dict[str, str]:
    """The break has time to spare, and the moment when everyone presses Start has none."""
    if not ((opening := _at_opening(me)) and me.round):
        return {}
    fragments.board(me.round.genre, me.round.puzzle_of(me.player.id), playable=True)
    return {"next_stage": _render("attempts/play/_live.html", opening)}


def _at_opening(me: Situation) -> Situation | None:
    """For a player who is counting down to a round."""
    if me.stage == "waiting" and me.seat and me.ms_left:
        return replace(me, now=me.now + me.ms_left)
    return None
