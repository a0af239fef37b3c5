"""Learn: a genre's lesson. It stores nothing, and gives way to the pupil's round."""

from itertools import cycle
from typing import Any

from flask import Blueprint, abort, render_template, request, session, url_for
from htmx_flask import make_response
from werkzeug import Response

from puzzleswiss.genres import ALL_GENRES, GENRES, Genre, frames, lessons
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.attempts.work import has_slots
from puzzleswiss.services.contests.situation import Situation
from puzzleswiss.services.contests.state import ContestState
from puzzleswiss.web.attempts import play
from puzzleswiss.web.attempts.play_view import likely_rounds, pace_ms
from puzzleswiss.web.identity import situation_if_any
from puzzleswiss.web.polling import go_to, html_response, is_htmx
from puzzleswiss.web.servers.lanes import lane

#: Without script, only a reload can tell that the round has opened.
LONGEST_REFRESH_SECONDS = 20

bp = Blueprint("lessons", __name__, url_prefix="/learn")


@bp.get("/<genre_key>/<int:number>")
@lane("leisure")
def part(genre_key: str, number: int) -> Response:
    """The address holds the pupil's work."""
    genre, me = GENRES.get(genre_key) or abort(404), situation_if_any()
    if _is_called(me):
        return go_to(url_for("play.page"))
    parts = lessons.lesson(genre) if frames.has_steps(genre) else ()
    if not 1 <= number <= len(parts):
        abort(404)
    part = parts[number - 1]
    entries, notice = part.entries, None
    if request.args:
        before = request.args.get("moves", part.entries)
        entered = genre.enter(part.puzzle, before, request.args)
        entries, notice = entered.entries, entered.notice
    guide = lessons.guide(genre, part.puzzle, entries)
    # While the pupil is working, the board stays, and only the words and the marks change.
    is_news = guide is not None and request.headers.get("HX-Trigger") == "watch"
    html = render_template(
        f"attempts/lessons/{'_guide' if is_news else '_part' if is_htmx() else 'page'}.html",
        me=me,
        genre=genre,
        number=number,
        count=len(parts),
        part=part,
        entries=entries,
        notice=notice,
        guide=guide,
        is_news=is_news,
        pace=me and pace_ms(me),
        refresh_seconds=_refresh_seconds(me, may_lose_moves=guide is not None and has_slots(genre)),
    )
    if not is_news:
        return html_response(html)
    response: Response = make_response(html, retarget="#coach", reswap="innerHTML")
    return response


@bp.get("/call")
@lane("poll")
def call() -> Response:
    return go_to(url_for("play.page")) if _is_called(situation_if_any()) else play.call()


@bp.app_template_global()
def genres_to_learn(state: ContestState) -> list[Genre[Any]]:
    """Those of the rounds to be played: the teacher's chosen puzzle, or else the plan's."""
    if "genres" not in state.memo:
        planned = PuzzlePlan.from_data(state.contest.puzzle_plan).genres
        rounds = zip(range(1, likely_rounds(state) + 1), cycle(planned))
        keys = dict.fromkeys(state.chosen_genres.get(number, key) for number, key in rounds)
        state.memo["genres"] = [GENRES[key] for key in keys if frames.has_steps(ALL_GENRES[key])]
    return list(state.memo["genres"])


def _is_called(me: Situation | None) -> bool:
    return me is not None and me.stage in ("ready", "solving")


def _refresh_seconds(me: Situation | None, may_lose_moves: bool) -> int | None:
    """A reload drops unchecked moves, so a board in use is reloaded only when the round is due."""
    if me is None or me.stage == "finished" or session.get(play.NO_REFRESH_FOR) == me.player.id:
        return None
    is_due = me.stage == "waiting" and me.ms_left is not None
    due_in = (me.ms_left or 0) // 1000 + 1 if is_due else None
    if may_lose_moves:
        return due_in
    return min(LONGEST_REFRESH_SECONDS, due_in or LONGEST_REFRESH_SECONDS)
