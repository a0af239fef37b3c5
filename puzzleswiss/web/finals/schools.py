"""One school in a final, as its own teacher sees it: checking in, cards and results."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug import Response

from puzzleswiss.messages import N_, UserError
from puzzleswiss.rules.table import Standing
from puzzleswiss.services.contests.state import ContestState
from puzzleswiss.services.finals import entries
from puzzleswiss.web.contests.result_rows import awards
from puzzleswiss.web.downloads import SPREADSHEET, spreadsheet
from puzzleswiss.web.finals.final_view import (
    Visit,
    online_by_player,
    pupil_may_be_gone,
    rows_by_school,
    school_tables,
)
from puzzleswiss.web.forms import Id, Text, posted
from puzzleswiss.web.identity import act
from puzzleswiss.web.polling import answer_poll, live_fragment
from puzzleswiss.web.refusals import refusal_flashed
from puzzleswiss.web.tables import page_of

bp = Blueprint("schools", __name__, url_prefix="/teacher/schools/<int:school_id>")


@bp.get("")
def pupils(school_id: int) -> str:
    visit = Visit.to(school_id)
    page = page_of(visit.entrants(), lambda entrant: entrant.player.name)
    return visit.page("finals/schools/pupils.html", page=page, fragment=_fragment(visit))


@bp.get("/poll")
def poll(school_id: int) -> Response:
    return answer_poll(_fragment(Visit.to(school_id)))


@bp.post("/check-in")
def check_in(school_id: int) -> Response:
    visit, who = Visit.to(school_id), posted("who", Text())
    if who in ("all", "signed_in"):
        # Someone who was taken out after playing comes back only by their own button.
        wanted = {player.id for player, _ in visit.entrants() if player.status == "expected"}
        if who == "signed_in":
            wanted &= online_by_player(visit.divisions()).keys()
    else:
        wanted = {posted("who", Id())}
        with pupil_may_be_gone():
            entries.own_player(visit.school, *wanted)
    with refusal_flashed():
        entries.check_in(visit.school, wanted, act())
    return _back(school_id)


@bp.post("/check-out")
def check_out(school_id: int) -> Response:
    school, player_id = Visit.to(school_id).school, posted("who", Id())
    with refusal_flashed(), pupil_may_be_gone():
        entries.check_out(school, player_id, act())
    return _back(school_id)


@bp.get("/cards")
def cards(school_id: int) -> str:
    visit, only = Visit.to(school_id), request.args.get("player", type=int)
    people = [
        (player.name, player.code)
        for player, _ in visit.entrants()
        if player.status != "removed" and only in (None, player.id)
    ]
    return visit.page("finals/schools/cards.html", people=people)


@bp.get("/results")
def results(school_id: int) -> str:
    visit = Visit.to(school_id)
    rows = [
        (state, row)
        for state in visit.divisions()
        if state.counted_rounds
        # The table's own order would give away a hidden ranking.
        for row in (state.table if visit.sees_table(state) else _by_entry(state))
        if state.players[row.player].school_id == school_id
    ]
    return visit.page(
        "finals/schools/results.html",
        page=page_of(rows, lambda each: each[0].players[each[1].player].name),
        tables=school_tables(visit.final, with_hidden=visit.is_host),
        is_secret=not all(map(visit.sees_table, visit.divisions())),
    )


@bp.get(f"/results.{SPREADSHEET}")
def export(school_id: int, kind: str) -> ResponseReturnValue:
    visit = Visit.to(school_id)
    rows = rows_by_school([visit.school], _open_divisions(visit))
    return spreadsheet(kind, f"{visit.final.name} {visit.school.name}", rows)


@bp.get("/certificates")
def certificates(school_id: int) -> str:
    visit = Visit.to(school_id)
    own = {player.id for player, _ in visit.entrants()}
    piles = [
        (state.contest, pile)
        for state in _open_divisions(visit)
        if (pile := awards(state, own, everyone=True))
    ]
    return visit.page("finals/schools/certificates.html", piles=piles)


def _fragment(visit: Visit) -> Markup:
    divisions, entrants = visit.divisions(), visit.entrants()
    return live_fragment(
        "finals/schools/_pupils.html",
        school=visit.school,
        divisions=divisions,
        entrants=entrants,
        excused=visit.excuses(),
        page=page_of(entrants, lambda entrant: entrant.player.name),
        online=online_by_player(divisions),
    )


def _by_entry(state: ContestState) -> list[Standing[int]]:
    return sorted(state.table, key=lambda row: row.player)


def _open_divisions(visit: Visit) -> list[ContestState]:
    divisions = visit.divisions()
    if not all(map(visit.sees_table, divisions)):
        raise UserError(N_("The table is a secret until the prizes are given."))
    return divisions


def _back(school_id: int) -> Response:
    """To the same page of the same search."""
    query, page = request.args.get("q") or None, request.args.get("page", type=int)
    return redirect(url_for(".pupils", school_id=school_id, q=query, page=page), 303)
