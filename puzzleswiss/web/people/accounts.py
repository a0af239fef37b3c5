"""Making an account, signing in and out, passwords and invitations."""

import re

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_login import login_required, logout_user

from puzzleswiss.messages import N_
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.people import accounts
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web import identity, throttle
from puzzleswiss.web.arrival import now

bp = Blueprint("accounts", __name__)

OWN_PATH = re.compile(r"(/[A-Za-z0-9_-]+)+")


@bp.route("/welcome/<token>", methods=["GET", "POST"])
def welcome(token: str) -> ResponseReturnValue:
    if not accounts.is_invited(token, now()):
        return render_template("people/accounts/used_link.html"), 404
    if request.method != "POST":
        return render_template("people/accounts/welcome.html")
    name, password = request.form.get("name", ""), request.form.get("password", "")
    try:
        organiser = accounts.accept_invitation(token, name, password, now())
    except FieldError as error:
        return render_template("people/accounts/welcome.html", error=error), 422
    identity.sign_in_organiser(organiser)
    return redirect(url_for("contests.dashboard"), 303)


@bp.route("/sign-in", methods=["GET", "POST"])
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("people/accounts/sign_in.html", is_new=not accounts.has_organisers())
    organiser = _authenticate(request.form.get("name", ""), request.form.get("password", ""))
    if organiser is None:
        error = FieldError("password", N_("That name and password do not match."))
        return render_template("people/accounts/sign_in.html", error=error), 422
    identity.sign_in_organiser(organiser)
    back = request.args.get("next", "")
    return redirect(back if OWN_PATH.fullmatch(back) else url_for("contests.dashboard"), 303)


@bp.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    logout_user()
    return redirect(url_for(".sign_in"), 303)


@bp.get("/teacher/account")
@login_required
def account() -> str:
    return _account_page()


@bp.post("/teacher/account/password")
@login_required
def change_password() -> ResponseReturnValue:
    organiser = identity.organiser()
    try:
        if _authenticate(organiser.name, request.form.get("old_password", "")) is None:
            raise FieldError("old_password", N_("That is not your current password."))
        accounts.set_password(organiser, request.form.get("password", ""))
    except FieldError as error:
        return _account_page(error=error), 422
    identity.sign_in_organiser(organiser)
    flash(_("Your password is changed. Your other devices are signed out."))
    return redirect(url_for(".account"), 303)


@bp.post("/teacher/account/invite")
@login_required
def invite() -> str:
    if not identity.organiser().is_owner:
        abort(403)
    return _account_page(invitation=url_for(".welcome", token=accounts.invite(now())))


def _authenticate(name: str, password: str) -> Organiser | None:
    throttle.before_password(name_key(name))
    organiser = accounts.authenticate(name, password)
    if organiser is None:
        throttle.wrong_password(name_key(name))
    return organiser


def _account_page(**context: object) -> str:
    organiser = identity.organiser()
    return render_template(
        "people/accounts/account.html",
        organiser=organiser,
        everyone=accounts.organisers() if organiser.is_owner else [],
        invitation_days=accounts.INVITATION_DAYS,
        **context,
    )
