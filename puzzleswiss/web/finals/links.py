"""The secret links of a final: a school's invitation, and the public results."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user

from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.finals import finals, schools
from puzzleswiss.web import identity
from puzzleswiss.web.arrival import now
from puzzleswiss.web.finals.final_view import school_tables
from puzzleswiss.web.people.accounts import NewAccount
from puzzleswiss.web.servers.lanes import lane
from puzzleswiss.web.tables import page_of

bp = Blueprint("final_links", __name__)


@bp.route("/invitation/<token>", methods=["GET", "POST"])
@lane("leisure", post="password")
def invitation(token: str) -> ResponseReturnValue:
    try:
        final, school = schools.invited(token, now())
    except NotFound:
        return render_template("people/accounts/used_link.html"), 404
    form = NewAccount()
    if form.validate_on_submit():
        with form.refusals():
            _accept(token, form)
            return redirect(url_for("schools.pupils", school_id=school.id), 303)
    return form.render(
        "finals/invitation.html",
        final=final,
        school=school,
        makes_accounts=schools.makes_accounts(final),
    )


@bp.get("/final/<key>")
def results(key: str) -> str:
    final = finals.by_results_key(key)
    return render_template(
        "finals/public.html",
        final=final,
        divisions=finals.divisions(final.id),
        tables=school_tables(final, with_hidden=False),
    )


@bp.get("/final/<key>/<int:contest_id>")
def division(key: str, contest_id: int) -> str:
    final = finals.by_results_key(key)
    if contest_id not in finals.division_ids(final.id):
        raise NotFound
    state = state_of(contest_id).public
    is_shown = state.counted_rounds and not state.contest.hides_table
    rows = list(state.named_rows.values()) if is_shown else []
    page = page_of(rows, lambda row: state.players[row.player].shown_name)
    return render_template(
        "finals/public.html",
        final=final,
        divisions=finals.divisions(final.id),
        state=state,
        page=page if is_shown else None,
    )


def _accept(token: str, form: NewAccount) -> None:
    if current_user.is_authenticated:
        schools.accept(token, identity.organiser().id, now())
        return
    name, password = form.name.data, form.password.data
    identity.sign_in_organiser(schools.accept_with_new_account(token, name, password, now()))
