"""The page that a pupil's card opens. The cookie says whose it is, never the address."""

from flask import Blueprint, render_template, request, url_for
from markupsafe import Markup
from werkzeug import Response

from puzzleswiss.models.school_class import Pupil
from puzzleswiss.services.attempts import levels
from puzzleswiss.services.contests import cards
from puzzleswiss.services.people import bests
from puzzleswiss.web import identity
from puzzleswiss.web.polling import answer_poll, go_to, live_fragment
from puzzleswiss.web.servers.lanes import lane

bp = Blueprint("own_page", __name__, url_prefix="/me")


@bp.get("")
def show() -> str:
    pupil = identity.pupil()
    return render_template(
        "people/own_page/show.html",
        pupil=pupil,
        contests=_contests(pupil),
        growth=levels.growth_of([pupil.id])[pupil.id],
        bests=bests.of_pupil(pupil.id),
    )


@bp.get("/poll")
@lane("poll")
def poll() -> Response:
    pupil = identity.pupil()
    if request.args.get("pupil", pupil.id, type=int) != pupil.id:  # a tab left open by another
        return go_to(url_for(".show"))
    return answer_poll(_contests(pupil))


def _contests(pupil: Pupil) -> Markup:
    return live_fragment("people/own_page/_contests.html", pupil=pupil, card=cards.of_pupil(pupil))
