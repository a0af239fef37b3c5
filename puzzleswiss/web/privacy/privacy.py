"""The privacy notice, and exporting or erasing one person."""

from collections.abc import Callable

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _
from flask_login import current_user

from puzzleswiss.models.base import GRACE_DAYS
from puzzleswiss.models.organiser import USUAL_RETENTION_DAYS
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.privacy import erasure, personal_data, retention
from puzzleswiss.services.privacy.personal_data import Person
from puzzleswiss.storage import kept_backups, sqlite_files
from puzzleswiss.web import downloads
from puzzleswiss.web.forms import Form, Ids
from puzzleswiss.web.identity import act, organiser, own_contest, pupil_if_any, situation_if_any
from puzzleswiss.web.language import REMEMBERED_FOR
from puzzleswiss.web.refusals import flash_pupil_is_gone
from puzzleswiss.web.sessions import SIGNED_IN_FOR
from puzzleswiss.web.tables import page_of
from puzzleswiss.web.time_zones import own_time_zone

PLAYER = "/teacher/contests/<int:contest_id>/players/<int:player_id>"

bp = Blueprint("privacy", __name__)


class AlsoErased(Form):
    player = Ids()
    entrant = Ids()


@bp.get("/privacy")
def notice() -> str:
    own_days = None
    if me := situation_if_any():
        own_days = retention.days_of(me.state.contest.organiser_id)
    elif pupil := pupil_if_any():
        own_days = retention.days_of_pupil(pupil.id)
    elif current_user.is_authenticated:
        own_days = organiser().retention_days
    return render_template(
        "privacy/notice.html",
        me=me,
        usual_days=USUAL_RETENTION_DAYS,
        own_days=own_days,
        cookie_days=SIGNED_IN_FOR.days,
        language_days=REMEMBERED_FOR.days,
        copies=sqlite_files.COPIES_KEPT,
        daily_copies=kept_backups.KEPT,
        grace_days=GRACE_DAYS,
    )


@bp.get("/teacher/privacy/find")
def find() -> str:
    matches = personal_data.search(organiser().id, request.args.get("q", "")[:100])
    # The search is done already, so the pager must not narrow it again.
    page = page_of(matches, lambda match: request.args.get("q", ""))
    return render_template("privacy/find.html", page=page, time_zone=own_time_zone())


@bp.route("/teacher/contests/<int:contest_id>/sign-out", methods=["GET", "POST"])
def sign_everyone_out(contest_id: int) -> ResponseReturnValue:
    contest = own_contest(contest_id)
    if request.method != "POST":
        return render_template("privacy/sign_out.html", contest=contest)
    erasure.sign_everyone_out(contest_id, act())
    flash(_("Everyone is signed out."))
    return redirect(url_for("results.index", contest_id=contest_id), 303)


@bp.get("/teacher/pupils/<int:pupil_id>/data.json")
def export_pupil(pupil_id: int) -> Response:
    return _export(personal_data.as_pupil(organiser().id, pupil_id))


@bp.route("/teacher/pupils/<int:pupil_id>/erase", methods=["GET", "POST"])
def erase_pupil(pupil_id: int) -> ResponseReturnValue:
    return _erase(personal_data.as_pupil, pupil_id)


@bp.get(f"{PLAYER}/data.json")
def export_player(contest_id: int, player_id: int) -> Response:
    return _export(personal_data.as_player(organiser().id, contest_id, player_id))


@bp.route(f"{PLAYER}/erase", methods=["GET", "POST"])
def erase_player(contest_id: int, player_id: int) -> ResponseReturnValue:
    return _erase(personal_data.as_player, contest_id, player_id)


@bp.get("/teacher/entrants/<int:entrant_id>/data.json")
def export_entrant(entrant_id: int) -> Response:
    return _export(personal_data.as_entrant(organiser().id, entrant_id))


@bp.route("/teacher/entrants/<int:entrant_id>/erase", methods=["GET", "POST"])
def erase_entrant(entrant_id: int) -> ResponseReturnValue:
    return _erase(personal_data.as_entrant, entrant_id)


def _export(person: Person) -> Response:
    return downloads.json_file(person.name, personal_data.export(person), indent=2)


def _erase(look_up: Callable[..., Person], *ids: int) -> ResponseReturnValue:
    owner, form = organiser().id, AlsoErased()
    try:
        person = look_up(owner, *ids)
    except NotFound:  # if they were only deleted, a search still finds their results
        flash_pupil_is_gone()
        return find(), 404
    if not form.is_submitted():
        return render_template(
            "privacy/erase.html",
            person=person,
            lookalikes=personal_data.lookalikes(owner, person),
            colleagues=personal_data.other_teachers(owner, person),
            time_zone=own_time_zone(),
        )
    erasure.erase(
        personal_data.with_entries(owner, person, form.player.data, form.entrant.data), act()
    )
    # The message waits in the cookie, so it must not hold the name.
    flash(_("The pupil is erased."))
    return redirect(url_for("retention.settings"), 303)
