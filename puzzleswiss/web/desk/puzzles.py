"""The Puzzles tab: each round's puzzle, and the ways to change it."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask_babel import gettext as _
from werkzeug import Response
from wtforms import SelectMultipleField

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.copies import rival_copy
from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.services.bank import bank
from puzzleswiss.services.desk import lineup
from puzzleswiss.web.arrival import now
from puzzleswiss.web.bank.forms import Choice
from puzzleswiss.web.bank.puzzle_names import item_name, kind_name
from puzzleswiss.web.forms import Form, Id, Text
from puzzleswiss.web.identity import act, organiser, own_contest
from puzzleswiss.web.refusals import refusal_flashed
from puzzleswiss.web.tables import page_of

bp = Blueprint("puzzles", __name__, url_prefix="/teacher/contests/<int:contest_id>/puzzles")
bp.add_app_template_global(kind_name)
bp.add_app_template_global(item_name)


class Shown(Form):
    """A round, and the puzzle that the page showed for it."""

    number = Id()
    puzzle = Id()
    back = Text()


class Mix(Form):
    genres = SelectMultipleField()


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
    slot = lineup.slot(contest, number, now())
    return render_template(
        "desk/puzzles/choices.html",
        contest=contest,
        slot=slot,
        form=Choice(kind=slot.kind.key),
        page=page_of(playable, item_name),
    )


@bp.post("/<int:number>")
def choose(contest_id: int, number: int) -> Response:
    contest, form = own_contest(contest_id), Choice()
    with refusal_flashed():
        if form.item.data is not None:
            item = bank.playable(organiser().id, form.item.data)
            lineup.choose_from_bank(contest_id, number, item, act())
            genre = GENRES[item.genre]
            if contest.own_copies and not rival_copy(genre, genre.parse(item.text)):
                flash(_("This puzzle’s answer is the same however it is turned."), "bad")
        else:
            kind = None if form.planned.data else KINDS.get(form.kind.data) or abort(400)
            lineup.choose_kind(contest, number, kind, act())
        flash(_("Round %(number)d has a new puzzle.", number=number))
    return redirect(url_for(".index", contest_id=contest_id), 303)


@bp.post("/another")
def another(contest_id: int) -> Response:
    contest, form = own_contest(contest_id), Shown()
    number = form.number.data
    with refusal_flashed():
        lineup.another(contest, number, form.puzzle.data, act())
        preview = url_for(".index", contest_id=contest_id, show=number, _anchor=f"round-{number}")
        return redirect(preview, 303)
    return redirect(url_for(".index", contest_id=contest_id), 303)


@bp.post("/easier")
def easier(contest_id: int) -> Response:
    contest, form = own_contest(contest_id), Shown()
    number = form.number.data
    with refusal_flashed():
        lineup.easier(contest, number, form.puzzle.data, act())
        flash(_("Round %(number)d has a new puzzle.", number=number))
    back = "desk.live" if form.back.data == "live" else ".index"
    return redirect(url_for(back, contest_id=contest_id), 303)


@bp.post("/mix")
def mix(contest_id: int) -> Response:
    own_contest(contest_id)
    ticked = Mix().genres.data or []
    with refusal_flashed():
        lineup.choose_mix(contest_id, [key for key in GENRES if key in ticked], act())
    return redirect(url_for(".index", contest_id=contest_id), 303)
