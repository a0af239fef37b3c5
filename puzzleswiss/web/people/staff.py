"""An owner's page for each teacher, and the link that resets a password."""

from flask import Blueprint, abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from wtforms import BooleanField

from puzzleswiss.models.organiser import Organiser
from puzzleswiss.services import access
from puzzleswiss.services.people import staff
from puzzleswiss.web import identity
from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import Form, Password
from puzzleswiss.web.people.sharing import Colleague
from puzzleswiss.web.servers.lanes import lane

bp = Blueprint("staff", __name__)


class Role(Form):
    is_owner = BooleanField()


class Reset(Form):
    password = Password(_l("New password"), description=_l("At least 8 characters."))


@bp.get("/teacher/account/teachers/<int:teacher_id>")
def show(teacher_id: int) -> str:
    return _page(_teacher(teacher_id), Role())


@bp.post("/teacher/account/teachers/<int:teacher_id>/role")
def role(teacher_id: int) -> ResponseReturnValue:
    teacher, form = _teacher(teacher_id), Role()
    with form.refusals():
        staff.set_owner(identity.organiser().id, teacher_id, form.is_owner.data)
        flash(_("Your changes are saved."))
        return redirect(url_for("accounts.account"), 303)
    return _page(teacher, form), 422


@bp.post("/teacher/account/teachers/<int:teacher_id>/reset")
def make_link(teacher_id: int) -> str:
    teacher = _teacher(teacher_id)
    token = staff.make_reset_link(identity.organiser().id, teacher_id, now())
    return _page(teacher, Role(), url_for(".reset", token=token))


@bp.route("/teacher/account/teachers/<int:teacher_id>/close", methods=["GET", "POST"])
def close(teacher_id: int) -> ResponseReturnValue:
    teacher, form = _teacher(teacher_id), Colleague()
    if teacher is identity.organiser():
        abort(404)
    form.offer(but=[teacher_id])
    if chosen := form.chosen():
        with form.refusals():
            staff.close(identity.organiser().id, teacher_id, chosen[0])
            flash(_("The account is closed."))
            return redirect(url_for("accounts.account"), 303)
    return form.render("people/staff/close.html", teacher=teacher, held=staff.holdings(teacher_id))


@bp.route("/reset/<token>", methods=["GET", "POST"])
@lane("leisure", post="password")
def reset(token: str) -> ResponseReturnValue:
    teacher, form = staff.by_reset_token(token, now()), Reset()
    if teacher is None:
        return render_template("people/accounts/used_link.html", is_reset=True), 404
    if form.validate_on_submit():
        with form.refusals():
            identity.sign_in_organiser(staff.reset_password(token, form.password.data, now()))
            flash(_("Your password is changed. Your other devices are signed out."))
            return redirect(url_for("contests.dashboard"), 303)
    return form.render("people/staff/reset.html", teacher=teacher)


def _teacher(teacher_id: int) -> Organiser:
    return access.get(identity.owner().id, "manage", Organiser, teacher_id)


def _page(teacher: Organiser, form: Role, link: str = "") -> str:
    return render_template(
        "people/staff/show.html", teacher=teacher, form=form, link=link, days=staff.RESET_DAYS
    )
