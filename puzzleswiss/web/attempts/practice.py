"""Practice, for pupils and visitors, and the extra puzzle of a pupil who has finished a round."""

from collections.abc import Collection
from hashlib import blake2b
from typing import Any

from flask import (
    Blueprint,
    abort,
    current_app,
    flash,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask_babel import gettext as _
from htmx_flask import make_response
from itsdangerous import BadData, URLSafeSerializer
from werkzeug import Response

from puzzleswiss.genres import GENRES, Genre
from puzzleswiss.genres.estimate import typical_seconds
from puzzleswiss.genres.kinds import KINDS, PuzzleKind, fingerprint
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.services.attempts import coaching, extras, levels, practice, work
from puzzleswiss.services.attempts.practice import Owner, Series, Task
from puzzleswiss.services.attempts.store import AttemptRow
from puzzleswiss.services.contests import puzzles, supply
from puzzleswiss.services.contests.situation import Situation
from puzzleswiss.services.homework import solving
from puzzleswiss.services.people.accounts import token_hash
from puzzleswiss.web.arrival import accepts_upload, now
from puzzleswiss.web.attempts.coaching import news
from puzzleswiss.web.attempts.saving import BOARD_BYTES, saved
from puzzleswiss.web.identity import is_card_stale, pupil_if_any, situation_if_any
from puzzleswiss.web.language import say
from puzzleswiss.web.polling import go_to, html_response, is_htmx
from puzzleswiss.web.second_press import handles_repeats
from puzzleswiss.web.security import browser_secret
from puzzleswiss.web.servers.lanes import lane

bp = Blueprint("practice", __name__, url_prefix="/practice")
bp.add_app_template_global(extras.stars_of)
bp.add_app_template_global(extras.unfinished_elsewhere)

MAX_NUMBER = 10**9


@bp.get("")
def index() -> str:
    return render_template("attempts/practice/index.html")


@bp.get("/<genre_key>")
@lane("leisure")
def puzzle(genre_key: str) -> Response:
    """The puzzle under way, or else the next. With ``n``, the one that has that number."""
    me, asked = situation_if_any(), request.args
    kind = _asked_kind(GENRES.get(genre_key) or abort(404), me)
    number = asked.get("n", type=lambda text: int(text) % MAX_NUMBER)
    series = _series(me, kind, "extra" in asked)
    if series.owner.pupil_id and is_htmx() and is_card_stale():
        return go_to(series_url(series))  # only a whole page shows whose the next one is
    return _current(me, series, number, "solution" in asked)


@bp.post("/check")
@lane("leisure")
@handles_repeats
@accepts_upload(BOARD_BYTES)
def check() -> Response:
    """Takes every button of the board's form."""
    me, form = situation_if_any(), request.form
    task = _posted_task(me)
    if _is_barred(me, task):
        return _current(me, task.series) if is_htmx() else redirect(series_url(task.series), 303)
    attempt, notice = practice.press(task, form, now())
    if resumed := KINDS.get(form.get("resume", "")):
        return go_to(practice_url(resumed, extra=1))
    is_review = "solution" in form
    if not is_htmx():
        flash_outcome(notice)
        if task.series.owner.pupil_id and is_card_stale() and "another" not in form:
            return _draw(me, task.series, task, attempt, is_review)  # no address opens it now
        number = None if "another" in form else task.number
        more = {"n": number, "solution": 1 if is_review else None}
        return redirect(series_url(task.series, **more), 303)
    if "another" in form:
        return _current(me, task.series)
    verdict = wrong_check(GENRES[task.series.kind.genre], task.puzzle, attempt, notice)
    return verdict or _draw(me, task.series, task, attempt, is_review, notice)


@bp.post("/save")
@lane("leisure")
@handles_repeats
@accepts_upload(BOARD_BYTES)
def save() -> Response:
    me, form = situation_if_any(), request.form.to_dict() | {"save": "1"}
    task = _posted_task(me)
    attempt = practice.press(task, form, now())[0]
    genre, puzzle = GENRES[task.series.kind.genre], task.puzzle
    if _is_barred(me, task) or not coaching.may_have_hints(task.series.purpose, genre):
        return saved(attempt)
    return saved(attempt, coach=news(genre, puzzle, coaching.shown(attempt, genre, puzzle)))


def flash_outcome(notice: Message | None) -> None:
    """For a page without script, which is drawn again after every press."""
    if notice or "save" in request.form:
        flash(say(notice) if notice else _("Saved."), "bad" if notice else "good")


def wrong_check(
    genre: Genre[Any], puzzle: Any, attempt: AttemptRow, notice: Message | None
) -> Response | None:
    """Its reply is only the feedback, so that the board stays, with its Undo."""
    if not work.is_check(request.form) or attempt.solved_at is not None:
        return None
    html = render_template(
        "attempts/practice/_feedback.html",
        genre=genre,
        puzzle=puzzle,
        attempt=attempt,
        notice=notice,
    )
    response: Response = make_response(html, retarget="#feedback", reswap="innerHTML")
    response.headers["X-Version"] = str(attempt.version)
    return response


@bp.app_template_global()
def practice_url(kind: PuzzleKind, **more: Any) -> str:
    return url_for(
        "practice.puzzle", genre_key=kind.genre, size=kind.size, level=kind.level, **more
    )


@bp.app_template_global()
def series_url(series: Series, **more: Any) -> str:
    return practice_url(series.kind, extra=1 if series.purpose == "extra" else None, **more)


@bp.app_template_global()
def extra_kind(me: Situation) -> PuzzleKind:
    """Like the puzzle just solved, or after a question as planned, and ready at once."""
    round_ = me.round
    if not (round_ and me.seat and round_.genre.offers):
        return puzzles.planned_kind(me.state.contest, round_.number if round_ else 1).quick()
    size = round_.genre.size(round_.puzzle_of(me.player.id))
    return PuzzleKind.nearest(round_.genre.key, size, round_.level_of(me.player.id)).quick()


@bp.app_template_global()
def step_up(series: Series) -> PuzzleKind | None:
    """The kind that suits a pupil who has outgrown this one."""
    if series.owner.pupil_id is None:
        return None
    kind = levels.suited_kind(series.owner.pupil_id, series.kind.genre)
    return kind if typical_seconds(kind) > typical_seconds(series.kind) else None


def _asked_kind(genre: Genre[Any], me: Situation | None) -> PuzzleKind:
    """By default, what suits the pupil. For a guest or a beginner, their contest says what does."""
    plan = PuzzlePlan.from_data(me.state.contest.puzzle_plan) if me else PuzzlePlan()
    if plan.genres != (genre.key,):
        plan = PuzzlePlan((genre.key,), plan.age, by_estimate=plan.by_estimate)
    usual = plan.kind(1, 1, me.state.contest.round_ms) if me else plan.kind(1, 1)
    if not request.args.keys() & {"size", "level"} and (pupil := pupil_if_any()):
        under_way = practice.kind_under_way(pupil.id, genre.key)
        return under_way or levels.suited_kind(
            pupil.id, genre.key, if_unknown=usual if me else None
        )
    size = request.args.get("size", usual.size, type=int)
    return PuzzleKind.nearest(genre.key, size, request.args.get("level", usual.level))


def _series(me: Situation | None, kind: PuzzleKind, is_extra: bool) -> Series:
    if not (is_extra and me) and (pupil := pupil_if_any()):
        return Series(Owner(pupil_id=pupil.id), "practice", kind)
    return _series_without_card(me, kind, is_extra)


def _series_without_card(me: Situation | None, kind: PuzzleKind, is_extra: bool) -> Series:
    if me is None:
        visitor = blake2b(browser_secret().encode(), digest_size=12).hexdigest()
        return Series(Owner(visitor=visitor), "practice", kind)
    return Series(Owner(player_id=me.player.id), "extra" if is_extra else "practice", kind)


def _contests_puzzles(me: Situation | None) -> Collection[str]:
    if me and "fingerprints" not in me.state.memo:
        me.state.memo["fingerprints"] = supply.used_in(me.state.contest.id)
    return me.state.memo["fingerprints"] if me else ()


def _barred(me: Situation | None, series: Series) -> Collection[str]:
    pupil_id = series.owner.pupil_id or (me and me.player.pupil_id)
    return {*_contests_puzzles(me), *(solving.without_hints(pupil_id) if pupil_id else ())}


def _is_barred(me: Situation | None, task: Task) -> bool:
    """It may have become a round's puzzle or homework since its page was drawn: no help then."""
    return fingerprint(task.series.kind.genre, task.text) in _barred(me, task.series)


def _current(
    me: Situation | None, series: Series, number: int | None = None, is_review: bool = False
) -> Response:
    if me and series.purpose == "extra" and number is None:
        first = extra_kind(me)
        first = PuzzleKind.nearest(series.kind.genre, first.size, first.level).quick()
        series = series._replace(kind=extras.next_kind(me.player.id, first))
    found = practice.current(series, _barred(me, series), now(), number)
    task, attempt = found or (None, AttemptRow())
    return _draw(me, series, task, attempt, is_review)


def _draw(
    me: Situation | None,
    series: Series,
    task: Task | None,
    attempt: AttemptRow,
    is_review: bool,
    notice: Message | None = None,
) -> Response:
    genre, shown = GENRES[series.kind.genre], dict[str, Any]()
    if task:
        ticket = [task.handle, series.purpose, series.kind, *task[1:4], _sign_in(series)]
        puzzle = task.puzzle
        shown = {"puzzle": puzzle, "ticket": _signer().dumps(ticket)}
        if is_review and attempt.saw_solution:
            shown["review"] = genre.review(puzzle, attempt.entries, say)
        elif coaching.may_have_hints(series.purpose, genre):
            shown["coaching"] = coaching.shown(attempt, genre, puzzle)
    # These buttons are at the foot of the card, where the top of a new grid would be out of sight.
    pressed = request.headers.get("HX-Trigger")
    from_top = "another" in request.form or pressed in ("another", "keep-trying")
    html = render_template(
        "attempts/practice/_puzzle.html" if is_htmx() else "attempts/practice/puzzle.html",
        me=me,
        genre=genre,
        series=series,
        task=task,
        attempt=attempt,
        notice=notice,
        from_top=from_top,
        **shown,
    )
    response = html_response(html)
    if from_top:
        response.headers["HX-Reswap"] = "outerHTML show:#practice:top"
    return response


def _posted_task(me: Situation | None) -> Task:
    try:
        handle, purpose, kind, *rest = _signer().loads(request.form.get("ticket", ""))
    except BadData:
        abort(400)
    task = Task(_series(me, PuzzleKind(*kind), purpose == "extra"), *rest[:3])
    if task.handle == handle:
        return task
    # A stale card still counts for a post, but did not when this page was opened.
    without_card = task._replace(series=_series_without_card(me, task.series.kind, False))
    if without_card.handle == handle and is_card_stale():
        return without_card
    if merged := practice.after_merge(task, handle, rest[3:] == [_sign_in(task.series)]):
        return merged
    raise UserError(N_("This page was somebody else’s. Reload it to get your own."))


def _sign_in(series: Series) -> str:
    """It outlasts a merge of its pupil, and a classmate's is another."""
    return token_hash(session["pupil"])[:12] if series.owner.pupil_id else ""


def _signer() -> URLSafeSerializer:
    # Signed, so that nobody can have the server solve a puzzle of their own making.
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt="practice")
