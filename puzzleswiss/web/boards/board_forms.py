"""What the pages of board tournaments share: ownership, wording, and reading their forms."""

import re
from collections.abc import Collection, Iterable
from typing import Any

import wtforms
from flask import abort, flash, render_template
from flask_babel import lazy_gettext as _
from flask_babel import ngettext
from wtforms.fields import SelectChoice

from puzzleswiss import fide
from puzzleswiss.fide import Outcome, Result
from puzzleswiss.fide.cards import MAX_ROUNDS
from puzzleswiss.messages import N_, Message, UserError
from puzzleswiss.models.board import BoardTournament
from puzzleswiss.services.boards import entering, tournaments
from puzzleswiss.services.boards.entry_list import Newcomer
from puzzleswiss.services.boards.event import Event, load
from puzzleswiss.services.errors import NotFound
from puzzleswiss.services.typed_text import tidy_name
from puzzleswiss.web.forms import CHOICE_IS_GONE, Form, Id, LongText, Number, Text
from puzzleswiss.web.identity import organiser
from puzzleswiss.web.language import say

UPLOAD_BYTES = 5_200_000
MAX_NOTICES = 4  # they travel in a cookie

#: Each result's keys, its score, and its words. The first key starts the option's text, so that
#: it also works without script.
GAME_RESULTS = {
    Result.WHITE_WINS: ("1", "1–0", N_("%(first)s won")),
    Result.DRAW: ("=5½", "½–½", N_("Draw")),
    Result.BLACK_WINS: ("0", "0–1", N_("%(second)s won")),
    Result.WHITE_WINS_BY_FORFEIT: ("+", "+ −", N_("Forfeit: %(second)s absent")),
    Result.BLACK_WINS_BY_FORFEIT: ("-", "− +", N_("Forfeit: %(first)s absent")),
    Result.BOTH_FORFEIT: ("x", "− −", N_("Forfeit: both absent")),
    Result.ONLY_WHITE_DRAWS: ("", "½–0", N_("Penalty")),
    Result.ONLY_BLACK_DRAWS: ("", "0–½", N_("Penalty")),
    Result.BOTH_LOSE: ("", "0–0", N_("Penalty")),
}
OUTCOME_NAMES = {
    Outcome.WIN: N_("Won"),
    Outcome.DRAW: N_("Draw"),
    Outcome.LOSS: N_("Lost"),
    Outcome.FORFEIT_WIN: N_("Won by forfeit"),
    Outcome.FORFEIT_LOSS: N_("Lost by forfeit"),
    Outcome.BYE: N_("Bye"),
    Outcome.FULL_BYE: N_("Full-point bye"),
    Outcome.HALF_BYE: N_("Half-point bye"),
    Outcome.ABSENT: N_("Absent"),
    Outcome.NOT_ENTERED: N_("Not yet entered"),
    Outcome.WITHDRAWN: N_("Withdrawn"),
    Outcome.PENDING: N_("No result yet"),
}
AWAY_NAMES = {
    result: OUTCOME_NAMES[Outcome[result.name]]
    for result in (Result.BYE, Result.FULL_BYE, Result.HALF_BYE, Result.ABSENT)
}
#: For ``templates/boards/_parts.html``, whose macros are imported with context.
WORDING = {
    "GAME_RESULTS": GAME_RESULTS,
    "OUTCOME_NAMES": OUTCOME_NAMES,
    "AWAY_NAMES": AWAY_NAMES,
    "score": fide.format_points,
    "Message": Message,
}


def own_tournament(tournament_id: int) -> BoardTournament:
    return tournaments.owned(organiser().id, tournament_id)


def render(
    template: str, tournament: BoardTournament, event: Event | None = None, **context: Any
) -> str:
    event = event or load(tournament)
    return render_template(
        f"boards/{template}.html", tournament=tournament, event=event, **WORDING, **context
    )


def rounds_warning(event: Event) -> Message | None:
    """Before the first round, whether the field may run out of opponents."""
    players = sum(player.last_round is None for player in event.swiss.players)
    if event.swiss.rounds_paired or players < 2:
        return None
    return fide.too_many_rounds(players, event.rounds)


def flash_added(added: int, notices: Iterable[Message]) -> None:
    flash(ngettext("%(num)d player was added.", "%(num)d players were added.", added))
    flash_notices(notices)


def flash_notices(notices: Iterable[Message]) -> None:
    # The last is kept, since it is the one that counts any others.
    every = list(notices)
    for notice in every[:-1][: MAX_NOTICES - 1] + every[-1:]:
        flash(say(notice)[:400], "bad")


class Settings(Form):
    name = Text(_("Name of the tournament"), default=lambda: str(_("Club tournament")))
    game = wtforms.SelectField(
        _("Game"),
        choices=[
            SelectChoice("chess", _("Chess: White moves first")),
            SelectChoice("go", _("Go: Black moves first")),
        ],
        default="chess",
    )
    rounds = Number(_("Rounds"), least=1, most=MAX_ROUNDS, default=5)
    naming = wtforms.SelectField(
        _("Names on shared screens"),
        choices=[
            SelectChoice("short", _("First name and initial")),
            SelectChoice("full", _("Full name, only on a screen where I am signed in")),
        ],
        default="short",
    )

    def settings(self) -> tournaments.Settings:
        name, full_names = tidy_name(self.name.data), self.naming.data == "full"
        return tournaments.Settings(name, self.game.data, self.rounds.data, full_names)


class PlayerList(Form):
    players = LongText(
        _("Names, one on each line"),
        description=_("A rating and a title may follow a name: Ana Silva 1850 WCM"),
    )
    file = wtforms.FileField(_("Or a file: Excel, CSV or TRF"))


class NewTournament(Settings, PlayerList):
    class_id = Id(optional=True)

    def chosen_class(self) -> list[Newcomer]:
        chosen = self.class_id.data
        try:
            return entering.from_class(organiser().id, chosen) if chosen else []
        except NotFound:
            raise UserError(CHOICE_IS_GONE) from None


class ResultLists(wtforms.Field):
    """The page's lists named by this field and a number. ``data`` has those that were changed.

    The hidden ``NAME_shown`` says what each held, so that a stale page undoes nothing.
    """

    data: dict[int, Result | None]
    shown: dict[int, Result | None]

    def __init__(self, allowed: Collection[Result], **arguments: Any) -> None:
        super().__init__(**arguments)
        self.allowed = allowed

    def process(self, formdata: Any, *_arguments: Any, **_more: Any) -> None:
        posted = formdata or {}
        shown = posted.get(f"{self.name}_shown", "").split()
        self.shown = self._read(item.partition(":")[::2] for item in shown)
        chosen = self._read((name, posted.get(name, "")) for name in posted)
        self.data = {key: result for key, result in chosen.items() if result != self.shown.get(key)}

    def _read(self, fields: Iterable[tuple[str, str]]) -> dict[int, Result | None]:
        found = {}
        for name, value in fields:
            if number := re.fullmatch(self.name + "([0-9]{1,9})", name):
                if value and value not in self.allowed:
                    abort(400)
                found[int(number[1])] = Result(value) if value else None
        return found
