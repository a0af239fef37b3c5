"""What only the host does to a school of a final."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from puzzleswiss.services.finals import excusals, schools
from puzzleswiss.services.finals.excusals import DivisionRound
from puzzleswiss.web.arrival import now
from puzzleswiss.web.finals.final_view import Visit
from puzzleswiss.web.finals.forms import Excusing, SchoolName
from puzzleswiss.web.forms import Text, posted
from puzzleswiss.web.identity import act
from puzzleswiss.web.language import say
from puzzleswiss.web.refusals import refusal_flashed

bp = Blueprint("school_hosting", __name__, url_prefix="/teacher/schools/<int:school_id>")


@bp.get("/manage")
def index(school_id: int) -> str:
    visit = Visit.to(school_id, as_host=True)
    return _page(visit, SchoolName(school=visit.school.name))


@bp.post("/invite")
def invite(school_id: int) -> Response:
    schools.invite(Visit.to(school_id, as_host=True).school, now(), posted("replacing", Text()))
    return _back(school_id)


@bp.post("/rename")
def rename(school_id: int) -> ResponseReturnValue:
    visit, form = Visit.to(school_id, as_host=True), SchoolName()
    with form.refusals():
        schools.rename(visit.school, form.school.data, now())
        return _back(school_id)
    return _page(visit, form), 422


@bp.post("/excuse")
def excuse(school_id: int) -> Response:
    school, form = Visit.to(school_id, as_host=True).school, Excusing()
    refusals = excusals.set_excused(school, form.division_rounds(), bool(form.on.data), act())
    for refusal in dict.fromkeys(map(say, refusals)):
        flash(refusal, "bad")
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
    with refusal_flashed():
        schools.remove(visit.school, now())
        return redirect(url_for("finals.setup", final_id=visit.final.id), 303)
    return _back(school_id)


def _page(visit: Visit, form: SchoolName) -> str:
    divisions, excused = visit.divisions(), visit.excuses()
    entered = {entrant.division.contest.id for entrant in visit.entrants()}
    opened, coming = (
        [
            DivisionRound(state.contest.id, number)
            for state in divisions
            if state.contest.id in entered
            and (number := number_of(state, now()))
            and (state.contest.id, number) not in {each[:2] for each in excused}
        ]
        for number_of in (excusals.opened_number, excusals.coming_number)
    )
    return visit.page(
        "finals/schools/manage.html",
        teacher=schools.teacher_names(visit.final.id).get(visit.school.id),
        divisions=divisions,
        division_names={state.contest.id: state.contest.name for state in divisions},
        has_played=any(state.latest for state in divisions if state.contest.id in entered),
        opened=opened,
        coming=coming,
        excused=[each for each in excused if each.is_current or each.can_be_undone],
        form=form,
    )


def _back(school_id: int) -> Response:
    return redirect(url_for(".index", school_id=school_id), 303)
