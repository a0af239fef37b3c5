"""What pupils and the projector see of a board tournament. It needs no sign-in.

A short code leads to an address with a long key, so only the first step can be guessed at.
"""

from typing import Any

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import lazy_gettext as _l
from flask_login import current_user
from werkzeug import Response

from puzzleswiss.models.board import BoardTournament
from puzzleswiss.services import access
from puzzleswiss.services.boards import tournaments
from puzzleswiss.services.boards.event import Event, load, load_public
from puzzleswiss.services.codes import UNKNOWN_CODE, read_code
from puzzleswiss.services.typed_text import name_key
from puzzleswiss.web import throttle
from puzzleswiss.web.arrival import now
from puzzleswiss.web.boards.board_forms import render
from puzzleswiss.web.forms import Form, Text
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.language import say
from puzzleswiss.web.polling import html_response, is_htmx, marked_as_seen
from puzzleswiss.web.tables import page_of

bp = Blueprint("board_hall", __name__, url_prefix="/boards")


class BoardCode(Form):
    code = Text(_l("Type your code"))


@bp.get("")
@bp.get("/<code>")
def enter(code: str = "") -> ResponseReturnValue:
    form = BoardCode(code=(code or request.args.get("code", ""))[:40])
    if not (typed := read_code(form.code.data)):
        return render_template("boards/hall/code.html", form=form)
    tournament = tournaments.by_code(typed)
    # Negative, so that the throttle does not take it for the contest with the same id.
    throttle.judge_code(-tournament.id if tournament else None)
    if tournament is None:
        form.code.errors = [say(UNKNOWN_CODE)]
        return render_template("boards/hall/code.html", form=form), 404
    return redirect(url_for(".boards", key=tournament.public_key), 303)


@bp.get("/<key>/players")
def boards(key: str) -> ResponseReturnValue:
    tournament, event = _find(key)
    players = sorted(event.swiss.players, key=lambda player: name_key(player.name))
    return _live("boards", tournament, event, page=page_of(players, lambda player: player.name))


@bp.get("/<key>/players/<int:entrant_id>")
def player(key: str, entrant_id: int) -> ResponseReturnValue:
    tournament, event = _find(key)
    row = event.standings.get(entrant_id) or abort(404)
    return _live("player", tournament, event, row=row)


@bp.get("/<key>/table")
def table(key: str) -> ResponseReturnValue:
    tournament, event = _find(key)
    return _live("table", tournament, event, page=page_of(event.table, lambda row: row.player.name))


@bp.get("/<key>/projector")
def projector(key: str) -> ResponseReturnValue:
    return _live("projector", *_find(key), layout="projector")


def _find(key: str) -> tuple[BoardTournament, Event]:
    """Answers a poll at once if its page is up to date."""
    tournament = tournaments.by_public_key(key)
    if is_htmx() and request.args.get("seen") == str(tournament.revision):
        abort(Response(status=204))
    # Anyone may have this address, so only the organiser's own screen can have full names.
    is_own = current_user.is_authenticated and access.allows(organiser().id, "run", tournament)
    if is_own and tournament.shows_full_names:
        return tournament, load(tournament, public=True, full_names=True)
    return tournament, load_public(tournament, now())


def _live(
    name: str, tournament: BoardTournament, event: Event, layout: str = "page", **context: Any
) -> ResponseReturnValue:
    html = render(f"hall/_{name}", tournament, event, **context)
    fragment = marked_as_seen(html, tournament.revision)
    if is_htmx():
        return html_response(fragment)
    return render(f"hall/{layout}", tournament, event, fragment=fragment, **context)
