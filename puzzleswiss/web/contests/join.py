"""The front door: one box for any code, then a name or a login card."""

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_babel import lazy_gettext as _l

from puzzleswiss.models.player import Player
from puzzleswiss.services.boards import tournaments
from puzzleswiss.services.codes import UNKNOWN_CODE, new_key, read_code
from puzzleswiss.services.contests import browsers, cards, contests, enrolment
from puzzleswiss.services.contests.situation import Situation
from puzzleswiss.services.contests.state import state_of
from puzzleswiss.services.homework import sheets
from puzzleswiss.services.people.accounts import token_hash
from puzzleswiss.web import identity, throttle
from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import Form, Hidden, Id, Text
from puzzleswiss.web.language import say
from puzzleswiss.web.servers.lanes import lane

bp = Blueprint("join", __name__)


class Code(Form):
    code = Text(
        _l("Type your code"), description=_l("The code on the board, or your own code to carry on.")
    )
    #: The contest on whose page a card's code was typed.
    contest = Id(optional=True)


class Name(Form):
    name = Text(_l("What is your name?"))
    ticket = Hidden()


class Choice(Form):
    contest = Id(optional=True)
    #: Whom the page asked, since someone else may have signed in in another tab.
    player = Id(optional=True)
    pupil = Id(optional=True)


@bp.get("/")
def home() -> ResponseReturnValue:
    if identity.explain_lost_place() and identity.pupil_if_any():
        return redirect(url_for("own_page.show"), 303)
    return render_template("contests/join/home.html", form=Code())


@bp.post("/")
def enter_code() -> ResponseReturnValue:
    form = Code()
    code = read_code(form.code.data)
    if found := cards.by_code(code):
        _judge(found)
        return _use_card(code, found, form.contest.data)
    if tournament := tournaments.by_code(code):
        throttle.judge_code(-tournament.id)  # negative, so that it is no contest's id
        return redirect(url_for("board_hall.boards", key=tournament.public_key), 303)
    contest = contests.by_code(code)
    throttle.judge_code(contest.id if contest else None)
    if contest is None:
        return _unknown_code(), 422
    return redirect(url_for(".name", code=code), 303)


@bp.route("/card/<code>", methods=["GET", "POST"])
def card(code: str) -> ResponseReturnValue:
    """Where a login card's QR code leads. A scanner may fetch it unasked, so it only asks."""
    found = cards.by_code(read_code(code))
    _judge(found)
    if found is None:
        return _unknown_code(), 404
    if request.method == "POST":
        return _use_card(read_code(code), found)
    return render_template("contests/join/card.html", card=found)


@bp.post("/me/enter")
def enter() -> ResponseReturnValue:
    """From the pupil's own page."""
    pupil, form = identity.pupil(), Choice()
    for player, contest in cards.of_pupil(pupil).entries:
        if contest.id == form.contest.data and pupil.id == form.pupil.data:
            return _sign_in(player)
    return redirect(url_for("own_page.show"), 303)


@bp.route("/join/<code>", methods=["GET", "POST"])
@lane("other", post="join")
def name(code: str) -> ResponseReturnValue:
    contest = contests.by_code(read_code(code))
    throttle.judge_code(contest.id if contest else None)
    if contest is None:
        return _unknown_code(), 404
    already = identity.situation_if_any()
    if already and already.state.contest.id == contest.id:
        return redirect(url_for("play.page"), 303)
    # The ticket lasts until a sign-in, so that a pupil whose reply was lost can reload this form.
    form = Name(ticket=session.setdefault("ticket", new_key()))
    if form.validate_on_submit():
        with form.refusals():
            ticket, browser = form.ticket.data, _browser(contest.id)
            player = enrolment.join(contest.id, form.name.data, now(), ticket, browser)
            identity.sign_out_pupil()
            return _sign_in(player)
    is_too_late = contest.is_running and state_of(contest.id).is_too_late_to_play(now())
    return form.render("contests/join/name.html", contest=contest, is_too_late=is_too_late)


@bp.route("/not-me", methods=["GET", "POST"])
def sign_out() -> ResponseReturnValue:
    me = identity.situation_if_any()
    if me and not _has_confirmed(me):
        return render_template("contests/join/sign_out.html", me=me)
    if request.method != "POST" and identity.pupil_if_any():
        return render_template("contests/join/sign_out.html")
    if request.method == "POST":
        identity.sign_out_pupil()
    return redirect(url_for(".home"), 303)


@bp.route("/unregister", methods=["GET", "POST"])
def unregister() -> ResponseReturnValue:
    me = identity.situation()
    if not _has_confirmed(me):
        return render_template("contests/join/leave.html", me=me)
    enrolment.unregister(me.state.contest.id, me.player.id, now())
    identity.sign_out_player()
    return redirect(url_for("own_page.show" if identity.gave_card() else ".home"), 303)


def _has_confirmed(me: Situation) -> bool:
    return request.method == "POST" and Choice().player.data in (None, me.player.id)


def _judge(found: cards.Card | None) -> None:
    if found is None:
        throttle.judge_code(None)
    else:  # a right code that leads to no contest is not a wrong guess
        entries = found.open_entries or found.entries
        throttle.judge_code(entries[0][1].id if entries else 0)


def _use_card(code: str, found: cards.Card, asked_id: int | None = None) -> ResponseReturnValue:
    """Into the contest asked for or the only one open, or else to the pupil's own page.

    Entering counts as being present, so a pupil who may have come for homework chooses first.
    """
    if not found.is_lasting:
        player, _contest = (found.open_entries or found.entries)[0]
        identity.sign_out_pupil()
        return _sign_in(player)
    players = [player for player, _contest in found.open_entries]
    players = [player for player in players if player.contest_id == asked_id] or players
    identity.sign_in_pupil(code)
    if len(players) == 1 and not _may_want_homework(players[0], asked_id):
        return _sign_in(players[0])
    if players:  # or else the choice stands under a call back to last week's contest
        identity.sign_out_player()
    return redirect(url_for("own_page.show"), 303)


def _may_want_homework(player: Player, asked_id: int | None) -> bool:
    if player.status != "expected" or player.contest_id == asked_id:
        return False
    return any(sheet.unsolved for sheet in sheets.of_pupil(identity.pupil().id, now()))


def _sign_in(player: Player) -> ResponseReturnValue:
    contest_id, player_id = player.contest_id, player.id
    # Kept after a sign-out, so that the teacher learns who takes turns in one browser.
    last_contest_id, last_id = session.get("last_player", (None, None))
    if last_contest_id == contest_id and last_id != player_id:
        browsers.note_shared(contest_id, (last_id, player_id), _browser(contest_id), now())
    identity.sign_in_player(enrolment.arrive(contest_id, player_id, now()))
    session["last_player"] = [contest_id, player_id]
    session.pop("ticket", None)
    return redirect(url_for("play.page"), 303)


def _browser(contest_id: int) -> str:
    """Different in each contest, so that it follows nobody about."""
    return token_hash(f"{throttle.browser_id()} {contest_id}")[:16]


def _unknown_code() -> str:
    form = Code()
    form.code.errors = [say(UNKNOWN_CODE)]
    return render_template("contests/join/home.html", form=form)
