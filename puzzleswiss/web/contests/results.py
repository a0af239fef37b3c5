"""A contest's table: on screen, on paper, in files and behind a public link."""

from flask import Blueprint, Response, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext as _

from puzzleswiss.services.contests.honours import honours_of
from puzzleswiss.services.contests.record import record_of
from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.desk import publishing
from puzzleswiss.services.finals import finals
from puzzleswiss.services.privacy import retention
from puzzleswiss.web import downloads
from puzzleswiss.web.arrival import now
from puzzleswiss.web.contests.result_rows import HONOURS, awards, result_rows
from puzzleswiss.web.contests.tiebreaks import Tiebreaks
from puzzleswiss.web.forms import Id, posted
from puzzleswiss.web.identity import act, own_contest
from puzzleswiss.web.tables import page_of

bp = Blueprint("results", __name__, url_prefix="/teacher/contests/<int:contest_id>")
bp.add_app_template_global(honours_of)
bp.record_once(lambda setup: setup.app.jinja_env.globals.update(HONOURS=HONOURS))


@bp.get("/results")
def index(contest_id: int) -> str:
    contest, state = own_contest(contest_id), state_of(contest_id)
    return render_template(
        "contests/results/index.html",
        contest=contest,
        state=state,
        page=page_of(state.table, lambda row: state.players[row.player].name),
        tiebreaks=Tiebreaks(state),
        expires_at=retention.contest_expires_at(contest),
    )


@bp.get("/results/print")
def printable(contest_id: int) -> str:
    contest, state = own_contest(contest_id), state_of(contest_id)
    return render_template(
        "contests/results/printable.html", contest=contest, state=state, tiebreaks=Tiebreaks(state)
    )


@bp.get("/certificates")
def certificates(contest_id: int) -> str:
    contest, everyone = own_contest(contest_id), request.args.get("for") == "everyone"
    earned = awards(state_of(contest_id), everyone=everyone)
    return render_template(
        "contests/results/certificates.html",
        contest=contest,
        awards=earned,
        final=contest.final_id and finals.hosted(contest.organiser_id, contest.final_id),
        everyone=everyone,
    )


@bp.get(f"/results.{downloads.SPREADSHEET}")
def spreadsheet(contest_id: int, kind: str) -> Response:
    contest = own_contest(contest_id)
    return downloads.spreadsheet(kind, contest.name, result_rows(state_of(contest_id)))


@bp.get("/record.json")
def record(contest_id: int) -> Response:
    return downloads.json_file(own_contest(contest_id).name, record_of(state_of(contest_id)))


@bp.post("/results/hide")
def hide_table(contest_id: int) -> ResponseReturnValue:
    own_contest(contest_id)
    publishing.set_table_hidden(contest_id, bool(posted("hidden", Id())), act())
    return _to_results(contest_id)


@bp.post("/results/whole")
def whole_table(contest_id: int) -> ResponseReturnValue:
    own_contest(contest_id)
    publishing.set_table_whole(contest_id, bool(posted("whole", Id())), now())
    return _to_results(contest_id)


@bp.post("/results/link")
def make_link(contest_id: int) -> ResponseReturnValue:
    own_contest(contest_id)
    publishing.make_link(contest_id, now())
    return _to_results(contest_id)


@bp.route("/results/link/withdraw", methods=["GET", "POST"])
def withdraw_link(contest_id: int) -> ResponseReturnValue:
    contest = own_contest(contest_id)
    if request.method != "POST":
        return render_template("contests/results/withdraw_link.html", contest=contest)
    publishing.withdraw_link(contest_id, now())
    flash(_("The link no longer works."))
    return _to_results(contest_id)


def _to_results(contest_id: int) -> ResponseReturnValue:
    return redirect(url_for(".index", contest_id=contest_id), 303)
