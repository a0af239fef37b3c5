"""Entering a school's pupils in a final, from a list, a class or both."""

from flask import Blueprint, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_babel import ngettext

from puzzleswiss import rosters
from puzzleswiss.messages import N_, UserError
from puzzleswiss.models.school_class import Pupil
from puzzleswiss.services.errors import required
from puzzleswiss.services.finals import entries
from puzzleswiss.services.people import classes
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web import forms
from puzzleswiss.web.arrival import LARGEST_UPLOAD_BYTES, accepts_upload, now
from puzzleswiss.web.finals.final_view import Visit
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.people.list_preview import Line, ListForm, Preview

bp = Blueprint("final_lists", __name__, url_prefix="/teacher/schools/<int:school_id>")


class EntryForm(ListForm):
    pasted = forms.LongText(_l("Paste the names"), name="text")
    division = forms.Id()
    class_id = forms.Id(optional=True)


@bp.route("/enter", methods=["GET", "POST"])
@accepts_upload(LARGEST_UPLOAD_BYTES)
def choose(school_id: int) -> ResponseReturnValue:
    visit, form = Visit.to(school_id), EntryForm()
    if form.is_submitted():
        with form.refusals():
            if not (form.has_list or form.class_id.data):
                raise UserError(N_("Paste the names, or choose a file."))
            return _preview(visit, form, Preview(form))
    page = visit.page(
        "finals/schools/enter.html",
        form=form,
        divisions=[state.contest for state in visit.divisions() if not state.contest.finished_at],
        classes=classes.labels(organiser().id),
    )
    return page, form.status


def _preview(visit: Visit, form: EntryForm, preview: Preview) -> ResponseReturnValue:
    divisions = {state.contest.id: state.contest for state in visit.divisions()}
    division = required(divisions.get(form.division.data))
    in_class = _add_class(preview, form.class_id.data)
    if len(preview.lines) > entries.MAX_ENTRIES:
        preview.refuse(UserError(entries.TOO_MANY, num=entries.MAX_ENTRIES))
    entrants = sorted(visit.entrants(), key=lambda each: each[1].contest.id == division.id)
    entered = {name_key(player.name): state.contest for player, state in entrants}
    labels = rosters.tell_apart(line.pupil for line in preview.lines)
    for line, label in zip(preview.lines, labels, strict=True):
        line.label = label
        if contest := entered.get(name_key(label)):
            line.note = _("Already in %(division)s", division=contest.name)
            line.is_locked = contest.id == division.id
            line.is_ticked = preview.is_ticked(line.key, False)
        elif form.save.data == "everyone":
            line.is_ticked = True
    with form.refusals():
        if preview.is_confirmed():
            pupils = [_entry(line, in_class.get(line.key)) for line in preview.ticked]
            added = entries.enter(visit.school, division.id, pupils, now())
            flash(ngettext("%(num)d pupil is entered.", "%(num)d pupils are entered.", added))
            return redirect(url_for("schools.pupils", school_id=visit.school.id), 303)
    return visit.page(
        "finals/schools/preview.html", preview=preview, division=division
    ), form.status


def _add_class(preview: Preview, class_id: int | None) -> dict[str, Pupil]:
    """Put a class's pupils first, and return them by their lines' keys."""
    if class_id is None:
        return {}
    pupils = classes.pupils_of(classes.owned(organiser().id, class_id).id)
    # A pasted name that the class has too means that pupil.
    named = {name_key(line.label) for line in preview.lines}
    known = {name_key(pupil.name) for pupil in pupils}
    # A team is usually a few of a class, but all of a list made for the purpose.
    lines = [preview.line(rosters.Pupil(p.name), ticked=name_key(p.name) in named) for p in pupils]
    preview.lines = lines + [line for line in preview.lines if name_key(line.label) not in known]
    return {line.key: pupil for line, pupil in zip(lines, pupils, strict=True)}


def _entry(line: Line, pupil: Pupil | None) -> entries.Entry:
    if pupil is None:
        return entries.Entry(line.label, line.pupil.sure_given)
    return entries.Entry(line.label, pupil.given_name, pupil.id, pupil.time_percent)
