"""The teacher's classes, their pupils and their login cards."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l

from puzzleswiss.models.school_class import Pupil, SchoolClass
from puzzleswiss.services import access
from puzzleswiss.services.codes import spaced
from puzzleswiss.services.contests import cards
from puzzleswiss.services.people import classes
from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import EditForm, Form, Id, Text, posted, whole_number
from puzzleswiss.web.identity import act, organiser
from puzzleswiss.web.refusals import flash_pupil_is_gone, refusal_flashed
from puzzleswiss.web.tables import page_of

bp = Blueprint("classes", __name__, url_prefix="/teacher/classes")


class ClassForm(Form):
    """The page has a form for each field."""

    name = Text(_l("Add a pupil"))
    class_name = Text(_l("Name of the class"))


class PupilForm(EditForm):
    name = Text(_l("Name"))
    time_percent = Id()


@bp.get("")
def index() -> str:
    return render_template(
        "people/classes/index.html",
        classes=classes.owned_by(organiser().id),
        archived=classes.owned_by(organiser().id, archived=True),
    )


@bp.route("/<int:class_id>", methods=["GET", "POST"])
def show(class_id: int) -> ResponseReturnValue:
    school_class = classes.owned(organiser().id, class_id)
    form = ClassForm(class_name=school_class.name)
    if form.validate_on_submit():
        with form.refusals():
            if form.class_name.raw_data:
                classes.rename(class_id, form.class_name.data, now())
            else:
                classes.add_pupil(class_id, form.name.data, now())
            flash(_("Your changes are saved."))
            return _to_class(class_id)
    pupils = classes.pupils_of(class_id)
    return form.render(
        "people/classes/show.html",
        school_class=school_class,
        size=len(pupils),
        page=page_of(pupils, lambda pupil: pupil.name),
    )


@bp.get("/<int:class_id>/cards", endpoint="cards")
def login_cards(class_id: int) -> str:
    school_class = classes.owned(organiser().id, class_id)
    only = request.args.get("pupil", type=int)
    people = [(p.name, p.code) for p in classes.pupils_of(class_id) if only in (None, p.id)]
    return render_template("people/classes/cards.html", school_class=school_class, people=people)


@bp.route("/<int:class_id>/delete", methods=["GET", "POST"])
def delete(class_id: int) -> ResponseReturnValue:
    school_class = access.get(organiser().id, "manage", SchoolClass, class_id)
    if request.method != "POST":
        return render_template("people/classes/delete.html", school_class=school_class)
    with refusal_flashed():
        classes.remove(class_id, now())
        flash(_("The class is deleted."))
        return redirect(url_for(".index"), 303)
    return _to_class(class_id)


@bp.route("/pupils/<int:pupil_id>", methods=["GET", "POST"])
def pupil(pupil_id: int) -> ResponseReturnValue:
    school_class, pupil = own_pupil(pupil_id)
    form = PupilForm(obj=pupil)
    if form.validate_on_submit():
        with form.refusals():
            classes.edit_pupil(pupil_id, act(), **form.changes())
            flash(_("Your changes are saved."))
            return _to_class(school_class.id)
    return form.render(
        "people/classes/pupil.html",
        school_class=school_class,
        pupil=pupil,
        their_classes=classes.classes_of(organiser().id, pupil_id),
        spare_codes=cards.spare_codes(pupil),
    )


@bp.route("/pupils/<int:pupil_id>/new-code", methods=["GET", "POST"])
def reissue(pupil_id: int) -> ResponseReturnValue:
    school_class, pupil = own_pupil(pupil_id)
    if request.method != "POST":
        return render_template(
            "people/classes/reissue.html", school_class=school_class, pupil=pupil
        )
    cards.reissue_for_pupil(pupil_id, posted("old_code", Text()), act())
    flash(_("The code for %(name)s is %(code)s.", name=pupil.name, code=spaced(pupil.code)))
    return to_pupil(pupil_id, school_class.id)


@bp.route("/pupils/<int:pupil_id>/delete", methods=["GET", "POST"])
def delete_pupil(pupil_id: int) -> ResponseReturnValue:
    class_id = request.args.get("class_id", type=whole_number)
    if class_id and class_id not in {
        each.id for each in classes.classes_of(organiser().id, pupil_id)
    }:
        classes.owned(organiser().id, class_id)
        flash_pupil_is_gone()
        return _to_class(class_id)
    school_class, pupil = own_pupil(pupil_id)
    stays = classes.has_other_class(pupil_id, school_class.id)
    is_archived = classes.is_left_in_archive(pupil_id, school_class.id)
    outcome = "archived" if is_archived else "stays" if stays else "deleted"
    # They may have left another class since the page said what would happen.
    if request.method != "POST" or request.form.get("outcome", outcome) != outcome:
        return render_template(
            "people/classes/delete_pupil.html",
            school_class=school_class,
            pupil=pupil,
            outcome=outcome,
        )
    with classes.editing(school_class.id, now()):
        classes.dismiss(school_class.id, [pupil_id], act())
    flash(_("Your changes are saved."))
    return _to_class(school_class.id)


def own_pupil(pupil_id: int) -> tuple[SchoolClass, Pupil]:
    """In the class that the address names, if they are still in it."""
    return classes.owned_pupil(organiser().id, pupil_id, request.args.get("class_id", type=int))


def to_pupil(pupil_id: int, class_id: int) -> ResponseReturnValue:
    return redirect(url_for("classes.pupil", pupil_id=pupil_id, class_id=class_id), 303)


def _to_class(class_id: int) -> ResponseReturnValue:
    return redirect(url_for(".show", class_id=class_id), 303)
