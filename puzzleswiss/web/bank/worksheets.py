"""Puzzles to print, with their answers on sheets of their own."""

from collections.abc import Sequence

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from werkzeug import Response

from puzzleswiss.genres import ALL_GENRES
from puzzleswiss.genres.kinds import KINDS
from puzzleswiss.services.bank import bank
from puzzleswiss.services.contests import supply
from puzzleswiss.web.bank import forms
from puzzleswiss.web.identity import organiser

bp = Blueprint("worksheets", __name__, url_prefix="/teacher/worksheets")

MAX_FROM_THE_BANK = 50


@bp.get("")
def index() -> str:
    organiser()
    form = forms.Worksheet()
    return render_template("bank/worksheets/index.html", form=form)


@bp.get("/new")
def fresh() -> ResponseReturnValue:
    organiser()
    form = forms.Worksheet()
    named = KINDS.get(request.args.get("kind", ""))  # an address may name the kind in one word
    if not form.count.validate(form):
        abort(400)
    if not (named or form.validate()):
        return form.render("bank/worksheets/index.html")
    kind, count = named or form.chosen_kind, int(form.count.data)
    texts = supply.several(kind, count)
    if len(texts) < count:
        return render_template("bank/worksheets/waiting.html", made=len(texts), count=count)
    return _sheets([(kind.genre, kind.level, text) for text in texts], url_for(".index"))


@bp.get("/bank")
def from_bank() -> Response | str:
    who, ticked = organiser().id, forms.Ticked().item.data
    items = bank.still_there(who, ticked[:MAX_FROM_THE_BANK])
    if ticked and not items:
        abort(404)
    puzzles = [(item.genre, item.level, item.text) for item in items if item.has_answer]
    if not puzzles:
        flash(_("Tick at least one puzzle."), "bad")
        return redirect(url_for("bank.index"), 303)
    return _sheets(puzzles, url_for("bank.index"))


def _sheets(puzzles: Sequence[tuple[str, str | None, str]], back: str) -> str:
    """Each genre's puzzles go together, under its rules."""
    order = list(dict.fromkeys(key for key, _level, _text in puzzles))
    rows = [
        {
            "number": number,
            "genre": ALL_GENRES[key],
            "level": level,
            "puzzle": ALL_GENRES[key].parse(text),
        }
        for number, (key, level, text) in enumerate(
            sorted(puzzles, key=lambda row: order.index(row[0])), 1
        )
    ]
    groups = [[row for row in rows if row["genre"] is ALL_GENRES[key]] for key in order]
    return render_template("bank/worksheets/sheets.html", rows=rows, groups=groups, back=back)
