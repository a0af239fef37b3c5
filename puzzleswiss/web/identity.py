"""Who is asking: an organiser (through Flask-Login), a pupil, a player, or all in one browser."""

from dataclasses import dataclass

from flask import Flask, abort, flash, request, session, url_for
from flask_babel import gettext as _
from flask_babel import lazy_gettext as _l
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from werkzeug import Response

from puzzleswiss.models.base import db
from puzzleswiss.models.contest import Contest
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.models.player import Player
from puzzleswiss.models.school_class import Pupil
from puzzleswiss.services import access
from puzzleswiss.services.attempts.play import Turn
from puzzleswiss.services.contests import cards
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.contests.situation import Situation, situation_of
from puzzleswiss.services.people import accounts, pupil_sign_ins
from puzzleswiss.services.runtime import runtime
from puzzleswiss.services.typed_text import tidy
from puzzleswiss.web import throttle
from puzzleswiss.web.arrival import now
from puzzleswiss.web.forms import Form, Text, whole_number
from puzzleswiss.web.polling import go_to, is_htmx

MAX_REASON_LENGTH = 200


@dataclass(eq=False)
class SignedIn(UserMixin):
    organiser: Organiser
    id: str


class WithReason(Form):
    reason = Text(_l("Reason, for the log (optional)"))


def init_app(app: Flask) -> None:
    # Session protection ties a cookie to an address, which changes as a laptop roams.
    app.config["SESSION_PROTECTION"] = None
    manager = LoginManager(app, add_context_processor=False)
    manager.user_loader(_load_organiser)
    manager.unauthorized_handler(_ask_to_sign_in)
    app.add_template_global(current_user, "current_user")
    app.add_template_global(WithReason)
    app.add_template_global(pupil_if_any)
    app.add_template_global(gave_card)
    app.add_template_global(may)


def sign_in_organiser(who: Organiser) -> None:
    sign_out_organiser()
    session.permanent = True
    login_user(SignedIn(who, accounts.sign_in(who.id)))
    throttle.trust_browser(who.name_key)


def sign_out_organiser() -> None:
    if current_user.is_authenticated:
        accounts.sign_out(current_user.id)
    logout_user()


def organiser() -> Organiser:
    """The signed-in organiser. Anyone else is sent to sign in."""
    if not current_user.is_authenticated:
        abort(_ask_to_sign_in())
    who: Organiser = current_user.organiser
    return who


def owner() -> Organiser:
    """The signed-in organiser, if they look after the server and its accounts."""
    return organiser() if may("manage", organiser()) else abort(403)


def may(right: access.Right, row: access.Guarded) -> bool:
    return access.allows(organiser().id, right, row)


def own_contest(contest_id: int, right: access.Right = "run") -> Contest:
    """A contest to which the signed-in organiser has this right. Any other is not found."""
    return access.get(organiser().id, right, Contest, contest_id)


def act() -> Act:
    """The organiser's action in this request, with the reason that its form gave."""
    return Act(now(), organiser().name, tidy(WithReason().reason.data)[:MAX_REASON_LENGTH])


def sign_in_pupil(code: str) -> None:
    key = pupil_sign_ins.sign_in(code, session.get("pupil", ""), now())
    if key != session.get("pupil"):
        sign_out_player()
    session.permanent = True
    session["pupil"] = key


def sign_in_player(player: Player) -> None:
    """For a signed-in pupil, one of their own entries."""
    entry = [player.contest_id, player.id, cards.cookie_key(player)]
    if gave_card():
        pupil_sign_ins.note_contest(session["pupil"], player.contest_id)
    session.permanent = True
    session["player"] = entry


def sign_out_player() -> None:
    """A copy of a guest's cookie stops working too. A pupil's ends with their sign-in."""
    if "player" in session and not gave_card():
        contest_id, player_id, key = session["player"]
        cards.void_cookie(contest_id, player_id, key, now())
    session.pop("player", None)


def sign_out_pupil() -> None:
    """Leaves nothing of whoever was solving in this browser."""
    if gave_card():
        pupil_sign_ins.sign_out(session["pupil"])
    sign_out_player()
    session.pop("pupil", None)


def gave_card() -> bool:
    return "pupil" in session


def pupil_if_any() -> Pupil | None:
    """After a school day no new page opens, but one that is open can still be saved."""
    found = pupil_sign_ins.by_key(session["pupil"]) if gave_card() else None
    is_opening = request.method != "POST" and not is_htmx()
    if found is None or (is_opening and found.is_stale(now())):
        return None
    return pupil_sign_ins.pupil_of(found)


def is_card_stale() -> bool:
    found = pupil_sign_ins.by_key(session["pupil"]) if gave_card() else None
    return found is not None and found.is_stale(now())


def pupil() -> Pupil:
    """The signed-in pupil. Anyone else is sent to type a code."""
    found = pupil_if_any()
    if found is None and is_card_stale():
        flash(_("Type the code on your card"))
    return found or abort(_ask_for_code())


def situation_if_any() -> Situation | None:
    if not is_player():
        return None
    contest_id, player_id, session_key = session["player"]
    return situation_of(contest_id, player_id, session_key, now())


def situation() -> Situation:
    """The signed-in player's. Anyone else is sent to type a code."""
    found = situation_if_any()
    if found is None:
        abort(_ask_for_code())
    runtime().note_sighting(found.state.contest.id, found.player.id, now())
    return found


def explain_lost_place() -> bool:
    """If this browser has lost its place in a contest, or its card, say why, once."""
    lost_card = gave_card() and pupil_sign_ins.by_key(session["pupil"]) is None
    if not lost_card and ("player" not in session or situation_if_any()):
        return False
    entry = session.pop("player", None)
    if lost_card:
        del session["pupil"]
    if entry and db.session.get(Contest, entry[0]) is None:
        flash(_("The contest that you were in has been deleted."), "bad")
    else:
        flash(_("You were signed out. Type your code to carry on, or ask your teacher."), "bad")
    return True


def turn() -> Turn:
    """Who has pressed a button, by their cookie. The service checks that it is still good."""
    if not is_player():
        abort(_ask_for_code())
    contest_id, player_id, session_key = session["player"]
    runtime().note_sighting(contest_id, player_id, now())
    round_id = whole_number(request.form.get("round", ""))  # a Form would add a fifth to a Check
    return Turn(contest_id, player_id, round_id, now(), session_key)


def is_player() -> bool:
    """Whoever came in with a card is a player only while that sign-in lasts."""
    if "player" not in session:
        return False
    return not gave_card() or pupil_sign_ins.by_key(session["pupil"]) is not None


def _ask_for_code() -> Response:
    if request.path.endswith("/save"):  # the script would take a redirect for a cut network
        return Response(status=401)
    return go_to(url_for("join.home"), htmx_status=401)


def _load_organiser(session_key: str) -> SignedIn | None:
    found = accounts.by_session_key(session_key)
    return SignedIn(found, session_key) if found else None


def _ask_to_sign_in() -> Response:
    back = request.path if request.method == "GET" and not is_htmx() else None
    return go_to(url_for("accounts.sign_in", next=back), htmx_status=401)
