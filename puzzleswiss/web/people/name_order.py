"""Swapping the ends of names that public pages show."""

from flask import Blueprint, flash, redirect, url_for
from flask_babel import gettext as _
from werkzeug import Response

from puzzleswiss.services.people import name_order
from puzzleswiss.web.arrival import accepts_upload, now
from puzzleswiss.web.boards.board_forms import own_tournament
from puzzleswiss.web.forms import Form, Hidden, whole_number
from puzzleswiss.web.identity import own_contest

bp = Blueprint("name_order", __name__, url_prefix="/teacher")
bp.add_app_template_global(name_order.in_contest, "names_in_contest")
bp.add_app_template_global(name_order.in_tournament, "names_in_tournament")
#: Room to swap every name of the largest field.
SWAP_BYTES = 500_000


class Swap(Form):
    #: Each id with its new given name, and a slash.
    swap = Hidden()

    def given(self) -> dict[int, str]:
        pairs = (each.partition(" ") for each in self.swap.data.split("/") if each)
        return {whole_number(id_): given for id_, _gap, given in pairs}


@bp.post("/contests/<int:contest_id>/names")
@accepts_upload(SWAP_BYTES)
def contest(contest_id: int) -> Response:
    final_id = own_contest(contest_id).final_id
    name_order.swap_in_contest(contest_id, Swap().given(), now())
    if final_id:
        return _saved(url_for("finals.results", final_id=final_id))
    return _saved(url_for("results.index", contest_id=contest_id))


@bp.post("/boards/<int:tournament_id>/names")
@accepts_upload(SWAP_BYTES)
def tournament(tournament_id: int) -> Response:
    own_tournament(tournament_id)
    name_order.swap_in_tournament(tournament_id, Swap().given(), now())
    return _saved(url_for("board_rounds.show", tournament_id=tournament_id))


def _saved(back: str) -> Response:
    flash(_("Your changes are saved."))
    return redirect(back, 303)
