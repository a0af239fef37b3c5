"""The host's pages of a final: setting it up, running it and its results."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from markupsafe import Markup
from werkzeug import Response

from puzzleswiss.models.final import Final
from puzzleswiss.services.desk import controls, publishing
from puzzleswiss.services.finals import excusals, finals, schools
from puzzleswiss.web.arrival import now
from puzzleswiss.web.desk.controls import Announcement, Switch
from puzzleswiss.web.downloads import SPREADSHEET, spreadsheet
from puzzleswiss.web.finals.final_view import (
    head_counts,
    open_invitation,
    own_final,
    rows_by_school,
    school_tables,
)
from puzzleswiss.web.finals.forms import NewDivision, NewFinal, SchoolName, Settings
from puzzleswiss.web.forms import Form
from puzzleswiss.web.identity import act, organiser
from puzzleswiss.web.polling import answer_poll, live_fragment
from puzzleswiss.web.refusals import refusal_flashed
from puzzleswiss.web.time_zones import own_time_zone

bp = Blueprint("finals", __name__, url_prefix="/teacher/finals")
bp.add_app_template_global(open_invitation)
bp.add_app_template_global(own_time_zone)


@bp.route("", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    organiser_id, form = organiser().id, NewFinal()
    if form.validate_on_submit():
        with form.refusals():
            return _go(".setup", finals.create(organiser_id, form.name.data, now()))
    return form.render("finals/index.html", finals=finals.of_teacher(organiser_id))


@bp.get("/<int:final_id>")
def live(final_id: int) -> str:
    final = own_final(final_id)
    return render_template(
        "finals/live.html", final=final, fragment=_fragment(final), form=Announcement()
    )


@bp.get("/<int:final_id>/poll")
def poll(final_id: int) -> Response:
    return answer_poll(_fragment(own_final(final_id)))


@bp.route("/<int:final_id>/start", methods=["GET", "POST"])
def start(final_id: int) -> ResponseReturnValue:
    final = own_final(final_id)
    if request.method != "POST":
        waiting = [state for state in finals.divisions(final_id) if state.latest is None]
        counts = head_counts(waiting)
        return render_template("finals/start.html", final=final, divisions=waiting, counts=counts)
    for name in finals.start_all(final_id, act()):
        flash(_("%(name)s did not start: it needs two pupils checked in.", name=name), "bad")
    return _go(".live", final_id)


@bp.post("/<int:final_id>/pause")
def pause(final_id: int) -> Response:
    own_final(final_id)
    change, by = controls.pause if _is_on() else controls.resume, act()
    finals.in_every_division(final_id, lambda contest_id: change(contest_id, by))
    return _go(".live", final_id)


@bp.post("/<int:final_id>/hide")
def hide_tables(final_id: int) -> Response:
    own_final(final_id)
    is_on, by = _is_on(), act()
    finals.in_every_division(final_id, lambda each: publishing.set_table_hidden(each, is_on, by))
    return _go(".live", final_id)


@bp.post("/<int:final_id>/announce")
def announce(final_id: int) -> Response:
    own_final(final_id)
    text, by = Announcement().text.data, act()
    with refusal_flashed():
        finals.in_every_division(final_id, lambda each: controls.announce(each, text, by))
    return _go(".live", final_id)


@bp.get("/<int:final_id>/setup")
def setup(final_id: int) -> str:
    return _setup_page(own_final(final_id))


@bp.post("/<int:final_id>/divisions")
def add_division(final_id: int) -> ResponseReturnValue:
    final, form = own_final(final_id), NewDivision()
    if form.validate():
        with form.refusals():
            finals.add_division(final, form.division.data, form.age.data, own_time_zone(), now())
            return _go(".setup", final_id)
    return _setup_page(final, new_division=form), 422


@bp.post("/<int:final_id>/schools")
def add_school(final_id: int) -> ResponseReturnValue:
    final, form = own_final(final_id), SchoolName()
    with form.refusals():
        school = schools.add(final_id, form.school.data)
        schools.invite(school, now())
        return redirect(url_for(".setup", final_id=final_id, invited=school.id), 303)
    return _setup_page(final, new_school=form), 422


@bp.post("/<int:final_id>/settings")
def settings(final_id: int) -> ResponseReturnValue:
    final, form = own_final(final_id), Settings()
    if form.validate():
        with form.refusals():
            finals.edit(final, now(), **form.changes())
            flash(_("Your changes are saved."))
            return _go(".setup", final_id)
    return _setup_page(final, settings=form), 422


@bp.get("/<int:final_id>/results")
def results(final_id: int) -> str:
    final = own_final(final_id)
    tables = school_tables(final, with_hidden=True)
    divisions = finals.divisions(final_id)
    return render_template("finals/results.html", final=final, tables=tables, divisions=divisions)


@bp.get(f"/<int:final_id>/results.{SPREADSHEET}")
def export(final_id: int, kind: str) -> Response:
    final = own_final(final_id)
    rows = rows_by_school([*schools.of_final(final_id), None], finals.divisions(final_id))
    return spreadsheet(kind, final.name, rows)


@bp.post("/<int:final_id>/publish")
def publish(final_id: int) -> Response:
    finals.set_public(own_final(final_id), _is_on())
    return _go(".results", final_id)


@bp.route("/<int:final_id>/delete", methods=["GET", "POST"])
def delete(final_id: int) -> ResponseReturnValue:
    final = own_final(final_id)
    if request.method != "POST":
        return render_template(
            "finals/delete.html", final=final, divisions=finals.divisions(final_id)
        )
    finals.remove(final_id)
    flash(_("The final is deleted."))
    return redirect(url_for(".index"), 303)


def _fragment(final: Final) -> Markup:
    divisions = finals.divisions(final.id)
    return live_fragment(
        "finals/_overview.html",
        final=final,
        divisions=divisions,
        are_paused={
            state.timeline.is_paused(now())
            for state in divisions
            if state.latest and not state.contest.finished_at
        },
        schools=schools.of_final(final.id),
        counts=head_counts(divisions),
        excused=excusals.by_school(divisions, now()),
    )


def _setup_page(final: Final, **refused: Form) -> str:
    stored = {"counted": final.counted_players, "apart": final.keeps_schools_apart}
    forms = {
        "new_division": NewDivision(formdata=None),
        "new_school": SchoolName(formdata=None),
        "settings": Settings(formdata=None, name=final.name, **stored),
    }
    return render_template(
        "finals/setup.html",
        final=final,
        divisions=finals.divisions(final.id),
        schools=schools.of_final(final.id),
        teachers=schools.teacher_names(final.id),
        invited_id=request.args.get("invited", type=int),
        **forms | refused,
    )


def _is_on() -> bool:
    return bool(Switch().on.data)


def _go(endpoint: str, final_id: int) -> Response:
    return redirect(url_for(endpoint, final_id=final_id), 303)
