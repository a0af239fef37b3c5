"""The Puzzles tab: each round's puzzle, and the ways to change it."""

from dataclasses import replace

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response
from wtforms import SelectMultipleField

from puzzleswiss.genres import GENRES
from puzzleswiss.genres.plan import PuzzlePlan
from puzzleswiss.models.contest import Contest
from puzzleswiss.services.bank import bank
from puzzleswiss.services.contests.puzzles import gives_one_answer
from puzzleswiss.services.desk import lineup
from puzzleswiss.web.arrival import now
from puzzleswiss.web.bank.forms import Choice
from puzzleswiss.web.bank.puzzle_names import item_name, kind_name, time_of, usual_time
from puzzleswiss.web.forms import Form, Id, Text
from puzzleswiss.web.identity import act, organiser, own_contest
from puzzleswiss.web.refusals import refusal_flashed
from puzzleswiss.web.tables import page_of

bp = Blueprint("puzzles", __name__, url_prefix="/teacher/contests/<int:contest_id>/puzzles")
bp.add_app_template_global(gives_one_answer)
bp.add_app_template_global(kind_name)
bp.add_app_template_global(item_name)
bp.add_app_template_global(time_of)
bp.add_app_template_global(usual_time)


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
        one_answer=lineup.ONE_ANSWER,
        unfolded=request.args.get("show", type=int),
    )


@bp.get("/<int:number>")
def choices(contest_id: int, number: int) -> str:
    contest = own_contest(contest_id)
    slot = lineup.slot(contest, number, now())
    return _choices(contest, slot, _choice(contest, slot))


@bp.post("/<int:number>")
def choose(contest_id: int, number: int) -> ResponseReturnValue:
    contest = own_contest(contest_id)
    slot = lineup.slot(contest, number, now())
    form = _choice(contest, slot)
    is_picked = form.item.data is None and not form.planned.data
    if is_picked and not form.validate():
        return _choices(contest, slot, form), form.status
    with refusal_flashed():
        if form.item.data is not None:
            item = bank.playable(organiser().id, form.item.data)
            lineup.choose_from_bank(contest_id, number, item, act())
        else:
            kind = None if form.planned.data else form.chosen_kind
            lineup.choose_kind(contest, number, kind, act())
        flash(_("Round %(number)d has a new puzzle.", number=number))
    return redirect(url_for(".index", contest_id=contest_id), 303)


def _choice(contest: Contest, slot: lineup.Slot) -> Choice:
    """It opens on the round's puzzle. A planned one leaves size and level automatic."""
    plan = PuzzlePlan.from_data(contest.puzzle_plan)
    plan = replace(plan, genres=(slot.kind.genre,), size=None, level=None)
    if plan.kind(1, 1, contest.round_ms) != slot.kind:
        plan = replace(plan, size=slot.kind.size, level=slot.kind.level)
    form = Choice(data=Choice.data_of(plan))
    form.round_ms = contest.round_ms
    return form


def _choices(contest: Contest, slot: lineup.Slot, form: Choice) -> str:
    playable = [item for item in bank.items_of(organiser().id) if item.has_answer]
    page = page_of(playable, item_name)
    return render_template(
        "desk/puzzles/choices.html", contest=contest, slot=slot, form=form, page=page
    )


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
