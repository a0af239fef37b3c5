"""Making an account, signing in and out, passwords and invitations."""

import re

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_login import login_required

from puzzleswiss.messages import N_
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.people import accounts
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web import identity, throttle
from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import Form, Password, Text
from puzzleswiss.web.servers.lanes import lane

bp = Blueprint("accounts", __name__)

OWN_PATH = re.compile(r"(/[A-Za-z0-9_-]+)+")


class Credentials(Form):
    name = Text(_l("Your name"))
    password = Password(_l("Password"))


class NewAccount(Form):
    name = Text(_l("Your name"), description=_l("You will sign in with it."))
    password = Password(_l("Password"), description=_l("At least 8 characters."))


class NewPassword(Form):
    old_password = Password(_l("Current password"))
    password = Password(_l("New password"), description=_l("At least 8 characters."))


@bp.route("/welcome/<token>", methods=["GET", "POST"])
@lane("leisure", post="password")
def welcome(token: str) -> ResponseReturnValue:
    if not accounts.is_invited(token, now()):
        return render_template("people/accounts/used_link.html"), 404
    form = NewAccount()
    if form.validate_on_submit():
        with form.refusals():
            organiser = accounts.accept_invitation(token, form.name.data, form.password.data, now())
            identity.sign_in_organiser(organiser)
            return redirect(url_for("contests.dashboard"), 303)
    return form.render("people/accounts/welcome.html")


@bp.route("/sign-in", methods=["GET", "POST"])
@lane("leisure", post="password")
def sign_in() -> ResponseReturnValue:
    form = Credentials()
    if form.validate_on_submit():
        if organiser := _authenticate(form.name.data, form.password.data):
            identity.sign_in_organiser(organiser)
            back = request.args.get("next", "")
            return redirect(
                back if OWN_PATH.fullmatch(back) else url_for("contests.dashboard"), 303
            )
        form.password.errors = [_("That name and password do not match.")]
    is_new = not accounts.has_organisers()
    return form.render("people/accounts/sign_in.html", is_new=is_new)


@bp.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    identity.sign_out_organiser()
    return redirect(url_for(".sign_in"), 303)


@bp.get("/teacher/account")
@login_required
def account() -> str:
    return _account_page(NewPassword())


@bp.post("/teacher/account/password")
@lane("password")
@login_required
def change_password() -> ResponseReturnValue:
    organiser, form = identity.organiser(), NewPassword()
    with form.refusals():
        if _authenticate(organiser.name, form.old_password.data) is None:
            raise FieldError("old_password", N_("That is not your current password."))
        accounts.set_password(organiser, form.password.data)
        identity.sign_in_organiser(organiser)
        flash(_("Your password is changed. Your other devices are signed out."))
        return redirect(url_for(".account"), 303)
    return _account_page(form), 422


@bp.post("/teacher/account/invite")
@login_required
def invite() -> str:
    identity.owner()
    return _account_page(NewPassword(), url_for(".welcome", token=accounts.invite(now())))


def _authenticate(name: str, password: str) -> Organiser | None:
    throttle.before_password(name_key(name))
    organiser = accounts.authenticate(name, password)
    if organiser is None:
        throttle.wrong_password(name_key(name))
    return organiser


def _account_page(form: NewPassword, invitation: str = "") -> str:
    organiser = identity.organiser()
    return render_template(
        "people/accounts/account.html",
        organiser=organiser,
        everyone=accounts.organisers() if identity.may("manage", organiser) else [],
        invitation_days=accounts.INVITATION_DAYS,
        form=form,
        invitation=invitation,
    )
