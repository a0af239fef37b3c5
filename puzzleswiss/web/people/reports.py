"""Reports on a class, a pupil, a contest and a player, and the class league."""

from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from flask import Blueprint, Response, abort, render_template
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l

from puzzleswiss.messages import N_
from puzzleswiss.services.attempts import levels
from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.errors import FieldError, NotFound
from puzzleswiss.services.people import classes, reports, sticking
from puzzleswiss.services.typed_text import plain_digits
from puzzleswiss.web import downloads
from puzzleswiss.web.arrival import now
from puzzleswiss.web.contests.result_rows import Cell
from puzzleswiss.web.forms import Number, Query, Text
from puzzleswiss.web.identity import organiser, own_contest
from puzzleswiss.web.tables import page_of
from puzzleswiss.web.time_zones import own_time_zone

bp = Blueprint("reports", __name__, url_prefix="/teacher")


class Term(Query):
    first = Text(_l("First day"))
    last = Text(_l("Last day"))
    best = Number(_l("Best contests to count"), least=1, most=999, optional=True)

    def days(self) -> tuple[date | None, date | None]:
        first, last = _typed_date(self.first), _typed_date(self.last)
        if first and last and last < first:
            raise FieldError("last", N_("The last day cannot come before the first."))
        return first, last

    def span(self, time_zone: str) -> tuple[int, int]:
        """Its first and last instants."""
        (first, last), zone = self.days(), ZoneInfo(time_zone)
        since = datetime.combine(first or date.min, time.min, zone)
        until = datetime.combine(last or date.max, time.max, zone)
        return int(1000 * since.timestamp()), int(1000 * until.timestamp())


@bp.get("/classes/<int:class_id>/report")
def school_class(class_id: int) -> tuple[str, int]:
    found = classes.owned(organiser().id, class_id)
    term, outings, trends, snags, table = Term(), [], {}, [], []
    pupils = classes.pupils_of(class_id)
    if term.validate():
        with term.refusals():
            outings = reports.outings_of_class(found, *term.days())
            table = reports.league(class_id, outings, term.best.data)
            since, until = term.span(_time_zone(outings))
            until = min(until, found.archived_at or until)
            growth = levels.growth_of([pupil.id for pupil in pupils])
            trends = {id_: t for id_, each in growth.items() if (t := each.trend(since, until))}
            snags = sticking.snags(list(growth), since, until)
    page = render_template(
        "people/reports/class.html",
        school_class=found,
        term=term,
        contests=len({outing.contest.id for outing in outings}),
        tallies=reports.by_kind(outings),
        league=table,
        pupils=pupils,
        trends=trends,
        snags=snags,
    )
    return page, term.status


@bp.get(f"/classes/<int:class_id>/league.{downloads.SPREADSHEET}")
def league(class_id: int, kind: str) -> Response:
    found = classes.owned(organiser().id, class_id)
    term = Term()
    if not term.validate():
        abort(400)
    outings = reports.outings_of_class(found, *term.days())
    titles = {
        each.id: f"{each.name} ({reports.local_day(each.started_at, each.time_zone)})"
        for each in (outing.contest for outing in outings)
    }
    headings = [_("Place"), _("Name"), _("Points"), _("Contests"), _("Puzzles"), _("Solved")]
    rows: list[list[Cell]] = [[*headings, *titles.values()]]
    for row in reports.league(class_id, outings, term.best.data):
        totals = [row.points, len(row.points_in), row.tally.puzzles, row.tally.solved]
        place = row.place if row.points else None
        rows.append([place, row.pupil.name, *totals, *map(row.points_in.get, titles)])
    return downloads.spreadsheet(kind, f"{found.name} {_('League')}", rows)


@bp.get("/pupils/<int:pupil_id>/report")
def pupil(pupil_id: int) -> str:
    their_class, found = classes.owned_pupil(organiser().id, pupil_id)
    everyone = reports.outings_of_class(their_class, whole_record=True)
    own = [outing for outing in everyone if outing.player.pupil_id == pupil_id]
    return render_template(
        "people/reports/pupil.html",
        pupil=found,
        school_class=their_class,
        outings=own,
        growth=levels.growth_of([pupil_id])[pupil_id],
        snags=sticking.snags([pupil_id], 0, now()),
        time_zone=_time_zone(everyone),
        tallies=reports.by_kind(own),
        usual=reports.by_kind(everyone),
    )


@bp.get("/contests/<int:contest_id>/report")
def contest(contest_id: int) -> str:
    found, outings = own_contest(contest_id), reports.outings_in(state_of(contest_id))
    return render_template(
        "people/reports/contest.html",
        contest=found,
        tallies=reports.by_kind(outings),
        page=page_of(outings, lambda outing: outing.player.name),
    )


@bp.get("/contests/<int:contest_id>/players/<int:player_id>/report")
def player(contest_id: int, player_id: int) -> str:
    found, state = own_contest(contest_id), state_of(contest_id)
    if player_id not in state.players:
        raise NotFound
    everyone = reports.outings_in(state)
    return render_template(
        "people/reports/player.html",
        contest=found,
        state=state,
        player=state.players[player_id],
        tallies=reports.by_kind(each for each in everyone if each.player.id == player_id),
        usual=reports.by_kind(everyone),
    )


def _time_zone(outings: list[reports.Outing]) -> str:
    return str(outings[-1].contest.time_zone) if outings else own_time_zone()


def _typed_date(field: Text) -> date | None:
    if not (typed := plain_digits(field.data[:40])):
        return None
    try:
        year, month, day = map(int, typed.replace("/", "-").replace(".", "-").split("-"))
        if year >= 1000:  # or else the day may have been typed first
            return date(year, month, day)
    except (ValueError, OverflowError):
        pass
    raise FieldError(field.name, N_("Type a date like this: 2027-01-31."))
