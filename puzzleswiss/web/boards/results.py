"""A board tournament's table, cross table, downloads and certificates."""

from flask import Blueprint, Response
from flask_babel import gettext as _

from puzzleswiss import fide
from puzzleswiss.rules.short_names import without_number
from puzzleswiss.services.boards.event import Event, entrants_of, load
from puzzleswiss.web import downloads
from puzzleswiss.web.boards.board_forms import OUTCOME_NAMES, own_tournament, render
from puzzleswiss.web.formatting import day
from puzzleswiss.web.language import say
from puzzleswiss.web.time_zones import own_time_zone

bp = Blueprint("board_results", __name__, url_prefix="/teacher/boards/<int:tournament_id>")


@bp.get("/table")
def table(tournament_id: int) -> str:
    return render("table", own_tournament(tournament_id))


@bp.get("/cross-table")
def cross_table(tournament_id: int) -> str:
    tournament = own_tournament(tournament_id)
    event = load(tournament)
    lines = {row.player.id: line for line, row in enumerate(event.table, 1)}
    return render("cross_table", tournament, event, lines=lines)


@bp.get("/tournament.trf")
def trf(tournament_id: int) -> Response:
    tournament = own_tournament(tournament_id)
    return downloads.attachment(
        load(tournament).trf().encode(), tournament.name, "trf", "text/plain"
    )


@bp.get(f"/results.{downloads.SPREADSHEET}")
def spreadsheet(tournament_id: int, kind: str) -> Response:
    tournament = own_tournament(tournament_id)
    return downloads.spreadsheet(kind, tournament.name, _rows(load(tournament)))


@bp.get("/certificates")
def certificates(tournament_id: int) -> str:
    tournament = own_tournament(tournament_id)
    event = load(tournament)
    erased = {entrant.id for entrant in entrants_of(tournament_id) if entrant.is_erased}
    awards = [
        {
            "name": without_number(row.player.name),
            "place": row.place if row.points and event.is_over else None,
            "detail": _("Points: %(points)s", points=fide.format_points(row.points)),
        }
        for row in event.table
        if row.player.id not in erased and (row.points or any(each.played for each in row.rounds))
    ]
    date = event.swiss.details.get("end_date") or day(tournament.changed_at, own_time_zone())
    return render("certificates", tournament, event, awards=awards, date=date)


def _rows(event: Event) -> downloads.Rows:
    headings = [_("Place"), _("Name"), _("Rating"), _("Points")]
    headings += [say(tiebreak.label) for tiebreak in event.tiebreaks]
    rounds = range(1, event.swiss.rounds_finished + 1)
    yield headings + [_("Round %(number)d", number=number) for number in rounds]
    for row in event.table:
        sums = [total.value for total in row.tiebreaks.values()]
        games = [_game(event, entry) for entry in row.rounds]
        yield [row.place, row.player.name, row.player.rating, row.points, *sums, *games]


def _game(event: Event, entry: fide.Entry) -> str:
    outcome = say(OUTCOME_NAMES[entry.outcome])
    return outcome if entry.opponent is None else f"{outcome} ({event.name(entry.opponent)})"
