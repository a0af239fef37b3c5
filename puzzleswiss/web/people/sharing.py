"""A class's teachers, and handing a class or a contest over."""

from collections.abc import Container

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import BooleanField, SelectField

from puzzleswiss.models.school_class import SchoolClass
from puzzleswiss.services import access
from puzzleswiss.services.people import accounts, classes, sharing
from puzzleswiss.web.forms import Form, Id, posted
from puzzleswiss.web.identity import may, organiser, own_contest

bp = Blueprint("sharing", __name__, url_prefix="/teacher")


class Colleague(Form):
    teacher = SelectField(_l("Colleague"), validate_choice=False)

    def offer(self, but: Container[int]) -> None:
        """Nobody is chosen to begin with, so that a slip gives nothing away."""
        others = [(str(each.id), each.name) for each in accounts.organisers() if each.id not in but]
        self.teacher.choices = [("", "—"), *others]

    def chosen(self) -> tuple[int, str] | None:
        """Their id and name, once the form is posted with one who is still on offer."""
        if not self.validate_on_submit():
            return None
        for value, name, is_selected, _attributes in self.teacher.iter_choices():
            if value and is_selected:
                return int(value), name
        self.teacher.errors = [_("Choose a colleague from the list.")]
        return None


class ClassHeir(Colleague):
    stay = BooleanField(_l("I go on teaching this class too"), default=True)


@bp.app_template_global()
def has_colleagues() -> bool:
    return len(accounts.organisers()) > 1


bp.add_app_template_global(classes.teachers_of)
bp.add_app_template_global(sharing.can_change_hands)


@bp.get("/classes/<int:class_id>/teachers")
def teachers(class_id: int) -> str:
    return _teachers_page(classes.owned(organiser().id, class_id), Colleague())


@bp.post("/classes/<int:class_id>/share")
def share(class_id: int) -> ResponseReturnValue:
    school_class, form = access.get(organiser().id, "manage", SchoolClass, class_id), Colleague()
    form.offer(but=[organiser().id])
    if chosen := form.chosen():
        with form.refusals():
            sharing.share(organiser().id, class_id, chosen[0])
            flash(_("%(name)s now teaches this class too.", name=chosen[1]))
            return redirect(url_for(".teachers", class_id=class_id), 303)
    return _teachers_page(school_class, form), 422


@bp.post("/classes/<int:class_id>/withdraw")
def withdraw(class_id: int) -> ResponseReturnValue:
    own_id, leaver_id = organiser().id, posted("teacher", Id())
    sharing.withdraw(own_id, class_id, leaver_id)
    flash(_("Your changes are saved."))
    if leaver_id == own_id:
        return redirect(url_for("classes.index"), 303)
    if others := sharing.other_ways_in(own_id, class_id, leaver_id):
        names = ", ".join(map(classes.label_of, others))
        flash(_("Your colleague still sees some of these pupils in: %(names)s.", names=names))
    return redirect(url_for(".teachers", class_id=class_id), 303)


@bp.route("/classes/<int:class_id>/hand-over", methods=["GET", "POST"])
def hand_over_class(class_id: int) -> ResponseReturnValue:
    school_class, form = access.get(organiser().id, "manage", SchoolClass, class_id), ClassHeir()
    form.offer(but=[organiser().id])
    if chosen := form.chosen():
        with form.refusals():
            sharing.hand_over_class(organiser().id, class_id, chosen[0], stay=form.stay.data)
            _say_handed_over(school_class.name, chosen[1])
            return redirect(url_for("classes.index"), 303)
    return form.render("people/sharing/class.html", school_class=school_class)


@bp.route("/contests/<int:contest_id>/hand-over", methods=["GET", "POST"])
def hand_over_contest(contest_id: int) -> ResponseReturnValue:
    contest, form = own_contest(contest_id, "manage"), Colleague()
    if not sharing.can_change_hands(contest):
        abort(404)
    form.offer(but=[contest.organiser_id])
    if chosen := form.chosen():
        with form.refusals():
            sharing.hand_over_contest(organiser().id, contest_id, chosen[0])
            _say_handed_over(contest.name, chosen[1])
            return redirect(url_for("contests.dashboard"), 303)
    return form.render("people/sharing/contest.html", contest=contest)


def _say_handed_over(what: str, name: str) -> None:
    flash(_("%(what)s now belongs to %(name)s.", what=what, name=name))


def _teachers_page(school_class: SchoolClass, form: Colleague) -> str:
    form.offer(but=[each.id for each in classes.teachers_of(school_class)])
    return render_template(
        "people/sharing/teachers.html",
        school_class=school_class,
        form=form,
        manages=may("manage", school_class),
    )
