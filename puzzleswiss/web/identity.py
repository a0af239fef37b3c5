"""Who is asking: an organiser (through Flask-Login), a player, or both in one browser."""

from dataclasses import dataclass

from flask import Flask, abort, request, session, url_for
from flask_babel import lazy_gettext as _l
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from werkzeug import Response

from puzzleswiss.models.contest import Contest
from puzzleswiss.models.organiser import Organiser
from puzzleswiss.models.player import Player
from puzzleswiss.services.attempts.play import Turn
from puzzleswiss.services.contests import contests, presence
from puzzleswiss.services.contests.changes import Act
from puzzleswiss.services.contests.situation import Situation, situation_of
from puzzleswiss.services.people import accounts
from puzzleswiss.services.typed_text import tidy
from puzzleswiss.web import throttle
from puzzleswiss.web.arrival import now, posted_number
from puzzleswiss.web.forms import Form, Text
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


def own_contest(contest_id: int) -> Contest:
    """A contest of the signed-in organiser. Another's is not found."""
    return contests.owned(organiser().id, contest_id)


def act() -> Act:
    """The organiser's action in this request, with the reason that its form gave."""
    return Act(now(), organiser().name, tidy(WithReason().reason.data)[:MAX_REASON_LENGTH])


def sign_in_player(player: Player) -> None:
    session.permanent = True
    session["player"] = [player.contest_id, player.id, player.session_key]


def sign_out_player() -> None:
    session.pop("player", None)


def situation_if_any() -> Situation | None:
    if "player" not in session:
        return None
    contest_id, player_id, session_key = session["player"]
    return situation_of(contest_id, player_id, session_key, now())


def situation() -> Situation:
    """The signed-in player's. Anyone else is sent to type a code."""
    found = situation_if_any()
    if found is None:
        abort(_ask_for_code())
    presence.note(found.state.contest.id, found.player.id, now())
    return found


def turn() -> Turn:
    """Who has pressed a button, by their cookie. The service checks that it is still good."""
    if "player" not in session:
        abort(_ask_for_code())
    contest_id, player_id, session_key = session["player"]
    presence.note(contest_id, player_id, now())
    return Turn(contest_id, player_id, posted_number("round"), now(), session_key)


def _ask_for_code() -> Response:
    return go_to(url_for("join.home"), htmx_status=401)


def _load_organiser(session_key: str) -> SignedIn | None:
    found = accounts.by_session_key(session_key)
    return SignedIn(found, session_key) if found else None


def _ask_to_sign_in() -> Response:
    back = request.path if request.method == "GET" and not is_htmx() else None
    return go_to(url_for("accounts.sign_in", next=back), htmx_status=401)
