"""What only the host does to a school of a final."""

import re

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from puzzleswiss.services.errors import FieldError
from puzzleswiss.services.finals import excusals, schools
from puzzleswiss.services.finals.excusals import DivisionRound
from puzzleswiss.services.finals.finals import MAX_DIVISIONS
from puzzleswiss.web.arrival import now
from puzzleswiss.web.finals.final_view import Visit
from puzzleswiss.web.identity import act

bp = Blueprint("school_hosting", __name__, url_prefix="/teacher/schools/<int:school_id>")

DIVISION_ROUND = re.compile(r"([0-9]{1,9}):([0-9]{1,4})")


@bp.get("/manage")
def index(school_id: int) -> str:
    return _page(Visit.to(school_id, as_host=True))


@bp.post("/invite")
def invite(school_id: int) -> str:
    visit = Visit.to(school_id, as_host=True)
    return _page(visit, token=schools.invite(visit.school, now()))


@bp.post("/rename")
def rename(school_id: int) -> ResponseReturnValue:
    visit = Visit.to(school_id, as_host=True)
    try:
        schools.rename(visit.school, request.form.get("school", ""))
    except FieldError as error:
        return _page(visit, error=error), 422
    return _back(school_id)


@bp.post("/excuse")
def excuse(school_id: int) -> Response:
    school = Visit.to(school_id, as_host=True).school
    posted = DIVISION_ROUND.findall(request.form.get("rounds", ""))
    if not 0 < len(posted) <= MAX_DIVISIONS:
        abort(400)
    rounds = [DivisionRound(int(contest_id), int(number)) for contest_id, number in posted]
    excusals.set_excused(school, rounds, request.form.get("on") == "1", act())
    return _back(school_id)


@bp.route("/withdraw", methods=["GET", "POST"])
def withdraw(school_id: int) -> ResponseReturnValue:
    visit = Visit.to(school_id, as_host=True)
    if request.method != "POST":
        return visit.page("finals/schools/withdraw.html")
    schools.withdraw(visit.school, act())
    return _back(school_id)


@bp.post("/readmit")
def readmit(school_id: int) -> Response:
    schools.readmit(Visit.to(school_id, as_host=True).school, act())
    return _back(school_id)


@bp.route("/delete", methods=["GET", "POST"])
def delete(school_id: int) -> ResponseReturnValue:
    visit = Visit.to(school_id, as_host=True)
    if request.method != "POST":
        return visit.page("finals/schools/delete.html")
    schools.remove(visit.school, now())
    return redirect(url_for("finals.setup", final_id=visit.final.id), 303)


def _page(visit: Visit, **context: object) -> str:
    divisions = visit.divisions()
    excused = excusals.in_force(visit.final.id, divisions, now()).get(visit.school.id, [])
    entered = {entrant.division.contest.id for entrant in visit.entrants()}
    opened, coming = (
        [
            DivisionRound(state.contest.id, number)
            for state in divisions
            if state.contest.id in entered
            and (number := number_of(state, now()))
            and (state.contest.id, number) not in excused
        ]
        for number_of in (excusals.opened_number, excusals.coming_number)
    )
    return visit.page(
        "finals/schools/manage.html",
        teacher=schools.teacher_names(visit.final.id).get(visit.school.id),
        makes_accounts=schools.makes_accounts(visit.final),
        days=schools.INVITATION_DAYS,
        division_names={state.contest.id: state.contest.name for state in divisions},
        opened=opened,
        coming=coming,
        excused=excused,
        **context,
    )


def _back(school_id: int) -> Response:
    return redirect(url_for(".index", school_id=school_id), 303)
