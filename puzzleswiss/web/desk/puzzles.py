"""The Puzzles tab: each round's puzzle, and the ways to change it."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask_babel import gettext as _
from werkzeug import Response

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.bank import bank
from puzzleswiss.services.desk import lineup
from puzzleswiss.web.arrival import now, posted_number
from puzzleswiss.web.bank.puzzle_names import item_name, kind_name
from puzzleswiss.web.identity import act, organiser, own_contest
from puzzleswiss.web.refusals import refusal_flashed
from puzzleswiss.web.tables import page_of

bp = Blueprint("puzzles", __name__, url_prefix="/teacher/contests/<int:contest_id>/puzzles")
bp.add_app_template_global(kind_name)
bp.add_app_template_global(item_name)


@bp.get("")
def index(contest_id: int) -> str:
    contest = own_contest(contest_id)
    return render_template(
        "desk/puzzles/index.html",
        contest=contest,
        plan=PuzzlePlan.from_data(contest.puzzle_plan),
        slots=lineup.slots(contest, now()),
        unfolded=request.args.get("show", type=int),
    )


@bp.get("/<int:number>")
def choices(contest_id: int, number: int) -> str:
    contest = own_contest(contest_id)
    playable = [item for item in bank.items_of(organiser().id) if item.has_answer]
    return render_template(
        "desk/puzzles/choices.html",
        contest=contest,
        slot=lineup.slot(contest, number, now()),
        kinds=KINDS.values(),
        page=page_of(playable, item_name),
    )


@bp.post("/<int:number>")
def choose(contest_id: int, number: int) -> Response:
    contest = own_contest(contest_id)
    with refusal_flashed():
        if "item" in request.form:
            item = bank.playable(organiser().id, posted_number("item"))
            lineup.choose_from_bank(contest_id, number, item, act())
        elif "planned" in request.form:
            lineup.choose_kind(contest, number, None, act())
        else:
            kind = KINDS.get(request.form.get("kind", "")) or abort(400)
            lineup.choose_kind(contest, number, kind, act())
        flash(_("Round %(number)d has a new puzzle.", number=number))
    return redirect(url_for(".index", contest_id=contest_id), 303)


@bp.post("/another")
def another(contest_id: int) -> Response:
    contest, number = own_contest(contest_id), posted_number("number")
    with refusal_flashed():
        lineup.another(contest, number, posted_number("puzzle"), act())
        preview = url_for(".index", contest_id=contest_id, show=number, _anchor=f"round-{number}")
        return redirect(preview, 303)
    return redirect(url_for(".index", contest_id=contest_id), 303)


@bp.post("/easier")
def easier(contest_id: int) -> Response:
    contest, number = own_contest(contest_id), posted_number("number")
    with refusal_flashed():
        lineup.easier(contest, number, posted_number("puzzle"), act())
        flash(_("Round %(number)d has a new puzzle.", number=number))
    back = "desk.live" if request.values.get("back") == "live" else ".index"
    return redirect(url_for(back, contest_id=contest_id), 303)


@bp.post("/mix")
def mix(contest_id: int) -> Response:
    own_contest(contest_id)
    with refusal_flashed():
        lineup.choose_mix(contest_id, [key for key in GENRES if key in request.form], act())
    return redirect(url_for(".index", contest_id=contest_id), 303)
