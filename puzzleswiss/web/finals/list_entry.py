"""Entering a school's pupils in a final, from a list or a class."""

from itertools import count, takewhile

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import ngettext
from werkzeug import Response

from puzzleswiss.messages import N_, UserError
from puzzleswiss.models import school_class
from puzzleswiss.rosters import MAX_BYTES, Pupil, Roster, read_roster, tell_apart
from puzzleswiss.services.contests.state import ContestState
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.finals import entries
from puzzleswiss.services.people import classes
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web.arrival import accepts_upload, now, posted_number
from puzzleswiss.web.finals.final_view import Visit
from puzzleswiss.web.identity import organiser

bp = Blueprint("final_lists", __name__, url_prefix="/teacher/schools/<int:school_id>")


@bp.get("/enter")
def choose(school_id: int) -> str:
    return _choice_page(Visit.to(school_id))


@bp.post("/preview")
@accepts_upload(2 * MAX_BYTES)  # so that a list just too large gets the reader's own message
def preview(school_id: int) -> ResponseReturnValue:
    visit = Visit.to(school_id)
    division = _posted_division(visit)
    try:
        roster = _posted_roster()
    except UserError as error:
        return _choice_page(visit, error=error.message), 422
    entered: dict[str, ContestState] = {}
    for player, state in visit.entrants():
        if state.contest.id == division.contest.id or name_key(player.name) not in entered:
            entered[name_key(player.name)] = state
    rows = [
        (name, pupil, entered.get(name_key(name)))
        for name, pupil in zip(tell_apart(roster.pupils), roster.pupils, strict=True)
    ]
    return visit.page(
        "finals/schools/preview.html", division=division, rows=rows, notices=roster.notices
    )


@bp.post("/enter")
@accepts_upload(2_000_000)
def enter(school_id: int) -> Response:
    visit, form = Visit.to(school_id), request.form
    in_class = {each.name: each.id for each in _posted_class()}
    pupils = [
        entries.Entry(
            form[f"name{row}"], form.get(f"given{row}", ""), in_class.get(form[f"name{row}"])
        )
        for row in takewhile(lambda row: f"name{row}" in form, count(1))
        if f"tick{row}" in form or ("everyone" in form and f"new{row}" in form)
    ]
    added = entries.enter(visit.school, posted_number("division"), pupils, now())
    flash(ngettext("%(num)d pupil is entered.", "%(num)d pupils are entered.", added))
    return _to_list(school_id)


def _posted_division(visit: Visit) -> ContestState:
    contest_id = posted_number("division")
    for state in visit.divisions():
        if state.contest.id == contest_id:
            return state
    raise NotFound


def _posted_class() -> list[school_class.Pupil]:
    if not request.form.get("class_id"):
        return []
    return classes.pupils_of(classes.owned(organiser().id, posted_number("class_id")).id)


def _posted_roster() -> Roster:
    upload, text = request.files.get("file"), request.form.get("text", "")
    if request.form.get("class_id"):
        roster = Roster(tuple(Pupil(each.name, each.given_name) for each in _posted_class()))
    elif upload or text.strip():
        roster = read_roster(upload.read() if upload else text)
    else:
        raise UserError(N_("Paste the names, or choose a file."))
    if len(roster.pupils) > entries.MAX_ENTRIES:
        raise UserError(entries.TOO_MANY, num=entries.MAX_ENTRIES)
    return roster


def _choice_page(visit: Visit, **context: object) -> str:
    return visit.page(
        "finals/schools/enter.html",
        divisions=[state.contest for state in visit.divisions() if not state.contest.finished_at],
        classes={own.id: classes.label_of(own) for own, _size in classes.owned_by(organiser().id)},
        **context,
    )


def _to_list(school_id: int) -> Response:
    return redirect(url_for("schools.pupils", school_id=school_id), 303)
