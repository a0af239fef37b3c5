"""Moving a class up a year, moving some of its pupils, and archiving it."""

from contextlib import suppress

from flask import Blueprint, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import BooleanField

from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.people import classes, moving
from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import Choice, Form, Ids, Text
from puzzleswiss.web.identity import organiser

bp = Blueprint("moving", __name__, url_prefix="/teacher/classes/<int:class_id>")


class NextYear(Form):
    class_name = Text(_l("Name of the new class"))


class Move(NextYear):
    pupil = Ids()
    to = Choice(_l("To which class?"), default="")
    stay = BooleanField(_l("Keep them in this class too, as for a club"))


@bp.route("/move-up", methods=["GET", "POST"])
def move_up(class_id: int) -> ResponseReturnValue:
    school_class = classes.owned(organiser().id, class_id)
    form = NextYear(class_name=moving.next_name(school_class.name))
    if form.validate_on_submit():
        with form.refusals():
            return _saved(moving.move_up(class_id, form.class_name.data, now()))
    return form.render("people/classes/move_up.html", school_class=school_class)


@bp.route("/move", methods=["GET", "POST"])
def move(class_id: int) -> ResponseReturnValue:
    school_class, form = classes.owned(organiser().id, class_id), Move()
    others = [(str(k), name) for k, name in classes.labels(organiser().id).items() if k != class_id]
    form.to.choices = [("", _("A new class")), *others]
    if form.validate_on_submit():
        with form.refusals():
            to = int(form.to.data) if form.to.data else form.class_name.data
            return _saved(moving.move(class_id, form.pupil.data, to, now(), stay=form.stay.data))
    return form.render(
        "people/classes/move.html", school_class=school_class, pupils=classes.pupils_of(class_id)
    )


@bp.post("/archive")
def archive(class_id: int) -> ResponseReturnValue:
    moving.set_archived(classes.owned(organiser().id, class_id).id, True, now())
    return _to_class(class_id)


@bp.post("/restore")
def restore(class_id: int) -> ResponseReturnValue:
    with suppress(FieldError):
        moving.set_archived(classes.owned(organiser().id, class_id).id, False, now())
        return _saved(class_id)
    flash(_("Another class has this name now. Rename this class first."), "bad")
    return _to_class(class_id)


def _saved(class_id: int) -> ResponseReturnValue:
    flash(_("Your changes are saved."))
    return _to_class(class_id)


def _to_class(class_id: int) -> ResponseReturnValue:
    return redirect(url_for("classes.show", class_id=class_id), 303)
