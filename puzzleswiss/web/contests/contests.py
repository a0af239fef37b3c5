"""The teacher's list of contests, and making, copying, editing and deleting one."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from puzzleswiss.models.base import db
from puzzleswiss.models.school_class import SchoolClass
from puzzleswiss.services.contests import contests
from puzzleswiss.services.finals import finals
from puzzleswiss.services.people import classes
from puzzleswiss.services.privacy import retention
from puzzleswiss.web.arrival import now
from puzzleswiss.web.contests.contest_form import (
    ContestForm,
    NameForm,
)
from puzzleswiss.web.identity import may, organiser, own_contest
from puzzleswiss.web.picker import Redrawn
from puzzleswiss.web.time_zones import own_time_zone

bp = Blueprint("contests", __name__, url_prefix="/teacher")


@bp.get("")
def dashboard() -> str:
    own_id = organiser().id
    return render_template(
        "contests/dashboard.html",
        contests=contests.owned_by(own_id),
        finals=finals.of_teacher(own_id),
        expired=retention.expired(own_id, now()),
    )


@bp.route("/contests/new", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    organiser_id = organiser().id
    first = {"name": _("Puzzle contest"), "time_zone": own_time_zone()}
    own = [each for each, _size in classes.owned_by(organiser_id)]
    asked = next((each.id for each in own if str(each.id) == request.args.get("class_id")), None)
    usual = contests.usual_settings(organiser_id, own, asked)
    form = ContestForm.showing({**contests.DEFAULT_SETTINGS, **first, **usual}, _classes())
    if form.validate_on_submit():
        with form.refusals():
            return _to_desk(contests.create(organiser_id, form.settings(now()), now()))
    return form.render("contests/new.html")


@bp.route("/contests/<int:contest_id>/copy", methods=["GET", "POST"])
def copy(contest_id: int) -> ResponseReturnValue:
    original = own_contest(contest_id)
    copied, own = contests.settings_for_copy(original), _classes()
    is_class_gone = original.class_id not in (None, *own)
    if original.class_id and is_class_gone:
        copied["class_id"] = classes.successor_of(original.class_id, own)
    form = ContestForm.showing(copied, own)
    if form.validate_on_submit():
        with form.refusals():
            puzzles = contests.chosen_puzzles(contest_id) if form.same_puzzles.data else []
            settings = form.settings(now()) | {"shows_whole_table": original.shows_whole_table}
            return _to_desk(contests.create(organiser().id, settings, now(), puzzles))
    has_chosen = bool(contests.chosen_puzzles(contest_id))
    return form.render("contests/copy.html", has_chosen=has_chosen, is_class_gone=is_class_gone)


@bp.get("/contests/sizes")
def sizes() -> str:
    organiser()
    form = Redrawn()
    form.follow_minutes(form.round_minutes)
    form.drop_stale_size()
    return render_template("contests/_sizes.html", form=form)


@bp.route("/contests/<int:contest_id>/settings", methods=["GET", "POST"])
def settings(contest_id: int) -> ResponseReturnValue:
    contest = own_contest(contest_id)
    has_own_field = contest.final_id is not None or contest.is_rehearsal
    form = ContestForm.showing(
        contests.settings_of(contest), {} if has_own_field else _classes(contest.class_id)
    )
    if not may("keep", contest):  # another class would take it from its teachers
        form.class_id.choices = [(str(contest.class_id), "")]
    if form.validate_on_submit():
        form.keep_others_changes()
        with form.refusals():
            contests.edit(contest_id, form.settings(now()), now())
            flash(_("Your changes are saved."))
            return _to_desk(contest_id)
    naming = NameForm(formdata=None, name=contest.name)
    return form.render("contests/settings.html", contest=contest, naming=naming)


@bp.post("/contests/<int:contest_id>/name")
def rename(contest_id: int) -> ResponseReturnValue:
    """The name goes on the certificates, so it can change after the start."""
    contest, form = own_contest(contest_id), NameForm()
    with form.refusals():
        contests.rename(contest_id, form.name.data, now())
        flash(_("Your changes are saved."))
        return redirect(url_for(".settings", contest_id=contest_id), 303)
    return render_template("contests/settings.html", contest=contest, naming=form), form.status


@bp.route("/contests/<int:contest_id>/delete", methods=["GET", "POST"])
def delete(contest_id: int) -> ResponseReturnValue:
    contest = own_contest(contest_id, "manage")
    if request.method != "POST":
        return render_template("contests/delete.html", contest=contest)
    final_id = contest.final_id
    contests.remove(contest_id)
    flash(_("The contest is deleted."))
    back = url_for("finals.setup", final_id=final_id) if final_id else url_for(".dashboard")
    return redirect(back, 303)


def _classes(chosen_id: int | None = None) -> dict[int, str]:
    """A contest's own class stays a choice, even if it is archived or a colleague's."""
    found = [each for each, _size in classes.owned_by(organiser().id)]
    found += [db.session.get_one(SchoolClass, chosen_id)] if chosen_id else []
    return {each.id: classes.label_of(each) for each in found}


def _to_desk(contest_id: int) -> ResponseReturnValue:
    return redirect(url_for("desk.live", contest_id=contest_id), 303)
