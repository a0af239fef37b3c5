"""Practice without an account. Nothing is stored: the form carries the puzzle and the work."""

from functools import partial
from typing import Any

from flask import Blueprint, abort, current_app, render_template, request, url_for
from flask_babel import get_locale
from itsdangerous import BadData, URLSafeSerializer

from puzzleswiss.genres import GENRES, Entered, Genre
from puzzleswiss.genres.kinds import PuzzleKind
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.attempts import pool
from puzzleswiss.services.contests import puzzles
from puzzleswiss.services.contests.situation import Situation
from puzzleswiss.services.contests.state import RoundInfo
from puzzleswiss.web.identity import situation_if_any
from puzzleswiss.web.language import say
from puzzleswiss.web.polling import is_htmx

bp = Blueprint("practice", __name__, url_prefix="/practice")

LAST_NUMBER = 9999


@bp.get("")
def index() -> str:
    return render_template("attempts/practice/index.html")


@bp.get("/<genre_key>")
def puzzle(genre_key: str) -> str:
    """Shows a puzzle, and takes every button of its form."""
    genre = GENRES.get(genre_key) or abort(404)
    me = situation_if_any()
    kind = _asked_kind(genre, me)
    number = request.args.get("n", 0, type=int) % (LAST_NUMBER + 1)
    template = "attempts/practice/_puzzle.html" if is_htmx() else "attempts/practice/puzzle.html"
    draw = partial(render_template, template, me=me, genre=genre, kind=kind, number=number)
    if "work" in request.args:
        return draw(**_after_button(genre, request.args["work"]))

    # Everyone who solves a round's puzzle is sent the same extra one.
    is_extra = me and me.round and is_htmx() and (kind, number) == _extra(me.round)
    kept, key = me.state.memo if me and is_extra else {}, ("extra puzzle", get_locale())
    if key not in kept:
        avoid = puzzles.used_fingerprints(me.state.contest.id) if me else set()
        text = pool.practice_puzzle(kind, number, avoid)
        if text is None:
            return draw(puzzle=None)
        kept[key] = draw(**_showing(genre, text, Entered("")))
    return str(kept[key])


@bp.app_template_global()
def practice_url(kind: PuzzleKind, number: int | None = None) -> str:
    return url_for(
        "practice.puzzle", genre_key=kind.genre, size=kind.size, level=kind.level, n=number
    )


@bp.app_template_global()
def extra_puzzle_url(round_: RoundInfo) -> str:
    return practice_url(*_extra(round_))


def _extra(round_: RoundInfo) -> tuple[PuzzleKind, int]:
    """Like the puzzle just solved, and one that is ready at once."""
    kind = PuzzleKind.nearest(round_.genre.key, round_.genre.size(round_.puzzle), round_.level)
    # The warm-up took the first few numbers.
    return kind.quick(), 3 * round_.number


def _asked_kind(genre: Genre[Any], me: Situation | None) -> PuzzleKind:
    """By default, what suits the player's contest."""
    plan = PuzzlePlan.from_data(me.state.contest.puzzle_plan) if me else PuzzlePlan()
    if plan.genres != (genre.key,):
        plan = PuzzlePlan((genre.key,), plan.age)
    usual = plan.kind(1, 1)
    size = request.args.get("size", usual.size, type=int)
    return PuzzleKind.nearest(genre.key, size, request.args.get("level", usual.level))


def _after_button(genre: Genre[Any], work: str) -> dict[str, Any]:
    try:
        text, entries = _signer(genre).loads(work)
    except BadData:
        abort(400)
    pressed, puzzle = request.args, genre.parse(text)
    entered = Entered("") if "clear" in pressed else genre.enter(puzzle, entries, pressed)
    shown = _showing(genre, text, entered)
    if "solution" in pressed:
        shown["review"] = genre.review(puzzle, entered.entries, say)
    elif not pressed.keys() & {"clear", "move", "resume"}:
        shown["verdict"] = "right" if genre.check(puzzle, entered.entries) else "wrong"
    return shown


def _showing(genre: Genre[Any], text: str, entered: Entered) -> dict[str, Any]:
    return {
        "puzzle": genre.parse(text),
        "entries": entered.entries,
        "notice": entered.notice,
        "work": _signer(genre).dumps([text, entered.entries]),
    }


def _signer(genre: Genre[Any]) -> URLSafeSerializer:
    # Signed, so that nobody can have the server solve a puzzle of their own making.
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt=f"practice-{genre.key}")
